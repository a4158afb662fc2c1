// The review pages: shortcuts, panels, drafts, and verdicts that are saved in the background.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const workbench = () => one("#workbench");

// Shortcuts

const keysOn = () => localStorage.getItem("review-keys") !== "off";

function showKeys() {
  document.body.classList.toggle("keys-off", !keysOn());
  if (one("#keys-on")) one("#keys-on").checked = keysOn();
  for (const control of all("[data-key]:not([aria-keyshortcuts])")) {
    const key = Object.assign(document.createElement("kbd"), { className: "key" });
    key.textContent = control.dataset.key;
    key.setAttribute("aria-hidden", "true");
    control.setAttribute("aria-keyshortcuts", control.dataset.key);
    (control.closest("label") ?? control).append(key);
  }
}

async function pressKey(key) {
  // An undo is for the last verdict, whose receipt may still be on its way.
  if (key === "u") await saving;
  all("[data-key]")
    .find((control) => control.dataset.key === key && control.offsetParent)
    ?.click();
}

function onKey(event) {
  const panel = one(".panel[id]:not([hidden])");
  if (panel && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    return panel.requestSubmit();
  }
  if (panel && event.key === "Escape") return closePanels(true);
  // Enter on a tick box would press the form's first button, which is a verdict.
  if (event.key === "Enter" && event.target.matches("#quick input")) return event.preventDefault();
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing || panel || event.ctrlKey || event.metaKey || event.altKey || !keysOn()) return;
  const key = event.key.toLowerCase();
  if (key === "u" || all("[data-key]").some((control) => control.dataset.key === key)) {
    event.preventDefault();
    // A key that is held down, or pressed before the next flag shows, must decide nothing unseen.
    if (!event.repeat && !moving) pressKey(key);
  }
}

// Panels

let opener = null;

function closePanels(refocus) {
  for (const panel of all(".panel[id]")) panel.hidden = true;
  for (const button of all("[data-panel]")) button.setAttribute("aria-expanded", "false");
  if (refocus) (opener ?? one("#in-hand")).focus();
}

function openPanel(button) {
  const panel = one(`#panel-${button.dataset.panel}`);
  closePanels();
  opener = button;
  panel.hidden = false;
  button.setAttribute("aria-expanded", "true");
  const first = one("textarea, select, input:not([type=hidden])", panel);
  first.focus();
  if (button.dataset.suggested) {
    // One suggestion takes the place of another, but never of what was typed.
    const tried = all("[data-suggested]").find((other) => other.dataset.suggested === first.value);
    if (tried || first.value === first.defaultValue) first.value = button.dataset.suggested;
    if (panel.elements.note.value === tried?.dataset.because) panel.elements.note.value = "";
    panel.elements.note.value ||= button.dataset.because;
    panel.elements.note.focus();
  } else if (panel.id === "panel-revise" && first.value === one("#wording").textContent) {
    selectFlaggedWords(first);
  }
  panel.scrollIntoView({ block: "nearest" });
}

function textBefore(node, offset) {
  const range = new Range();
  range.setStart(one("#wording"), 0);
  range.setEnd(node, offset);
  return range.toString();
}

function selectFlaggedWords(editor) {
  const first = one("#wording .hl-active");
  let last = first;
  while (last?.nextSibling?.classList?.contains("hl-active")) last = last.nextSibling;
  if (!first) return;
  const start = textBefore(first, 0).length;
  // A browser scrolls to the caret when an editor gains focus, but not to a selection.
  editor.setSelectionRange(start, start);
  editor.blur();
  editor.focus();
  editor.setSelectionRange(start, textBefore(last, 1).length);
}

function noteSelection() {
  const selection = getSelection();
  const form = one("#panel-missed");
  if (!form || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  if (!one("#wording").contains(range.commonAncestorContainer)) return;
  const words = range.toString();
  const before = textBefore(range.startContainer, range.startOffset) + words.match(/^\s*/)[0];
  form.elements.words.value = words.trim();
  // The server counts code points, where a string's length counts UTF-16 units.
  form.elements.start.value = [...before].length;
}

// Drafts

const typedIn = (panel) => all("textarea, input:not([type=hidden])", panel);

function draftName(panel) {
  const ofFlag = !["panel-revise", "panel-comment"].includes(panel.id);
  return `draft:${workbench().dataset.drafts}:${panel.id}:${ofFlag ? panel.elements.flag.value : ""}`;
}

function markDraft(panel, kept) {
  one("[data-discard]", panel).hidden = !kept;
  const buttons = all(`[data-panel=${panel.elements.panel.value}]:not([data-suggested])`);
  for (const button of buttons) button.classList.toggle("has-draft", kept);
}

function keepDraft(panel) {
  const values = typedIn(panel).map((input) => input.value);
  const basedOn = panel.elements.based_on.value;
  localStorage.setItem(draftName(panel), JSON.stringify({ values, basedOn }));
  markDraft(panel, true);
}

function restoreDraft(panel) {
  if (!panel.hidden) return keepDraft(panel);
  const draft = JSON.parse(localStorage.getItem(draftName(panel)));
  if (!draft) return;
  typedIn(panel).forEach((input, index) => (input.value = draft.values[index]));
  // If the wording has changed since, saving shows both texts instead of replacing theirs.
  panel.dataset.current = panel.elements.based_on.value;
  panel.elements.based_on.value = draft.basedOn;
  markDraft(panel, true);
}

function discardDraft(panel) {
  localStorage.removeItem(draftName(panel));
  panel.reset();
  if (panel.id === "panel-revise") panel.elements.text.value = one("#wording").textContent;
  panel.elements.based_on.value = panel.dataset.current ?? panel.elements.based_on.value;
  markDraft(panel, false);
  closePanels(true);
}

// Moving through the queue

let saving = Promise.resolve();
let lastSent = null;
let upcoming = null;
let moving = false;
let unreadRefusal = false;
let shownAt = 0;
const statuses = new Map();

const alsoTicked = () => all("#quick [name=also]:checked").flatMap((box) => box.value.split(" "));

function nextAddress() {
  const address = new URL(workbench().dataset.next, location.href);
  address.searchParams.set("also", alsoTicked().join(" "));
  return address;
}

function preload() {
  const address = nextAddress();
  upcoming = saving
    .then(() => fetch(address))
    .then(async (response) => ({
      address: response.url,
      page: new DOMParser().parseFromString(await response.text(), "text/html"),
    }))
    .catch(() => null);
}

async function moveOn() {
  moving = true;
  const next = await upcoming;
  const fresh = next?.page.getElementById("workbench");
  if (fresh) {
    workbench().replaceWith(fresh);
    for (const notice of all("main > p.notice")) notice.remove();
    document.title = next.page.title;
    history.pushState(null, "", next.address);
    scrollTo(0, 0);
    setUpWorkbench();
    one("#in-hand").focus({ preventScroll: true });
  } else {
    await saving;
    // Leaving for the end of the queue would sweep away a refusal before it had been read.
    if (!unreadRefusal) return leaveFor(nextAddress());
    unreadRefusal = false;
  }
  moving = false;
}

function leaveFor(address) {
  sessionStorage.setItem("review-receipt", one("#receipt").innerHTML);
  location.href = address;
}

function reportUnsaved(words, address, cause) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  const link = Object.assign(document.createElement("a"), { href: address });
  link.textContent = "Go back to it";
  notice.append(`Your verdict on “${words}” was not saved. ${cause} `, link);
  one("#unsaved").append(notice);
  one("#receipt").replaceChildren();
  unreadRefusal = true;
}

async function save(form, button) {
  const body = new FormData(form, button);
  const flags = [form.dataset.flag, ...alsoTicked()];
  const here = location.href;
  lastSent = body;
  for (const flag of flags) statuses.set(flag, button.dataset.done);
  const options = { method: "POST", body, headers: { "X-Requested-With": "fetch" } };
  const response = await fetch(form.action, { ...options, keepalive: true }).catch(() => null);
  const answer = await response?.text().catch(() => "");
  if (response?.ok && !response.redirected) {
    if (body !== lastSent) return;
    one("#receipt").innerHTML = answer;
    one("#receipt span")?.prepend(`“${form.dataset.words}” · `);
    return showKeys();
  }
  for (const flag of flags) statuses.delete(flag);
  const explained = response?.headers.get("Content-Type").startsWith("text/plain");
  const refusal = response?.status === 503 ? "The server's disk is full or read-only." : "You may need to sign in again.";
  const cause = response ? refusal : "The server could not be reached.";
  reportUnsaved(form.dataset.words, here, explained ? answer : cause);
}

function decideQuickly(form, button) {
  if (moving) return;
  saving = Promise.all([saving, save(form, button)]);
  moveOn();
}

function addShared({ target: form, formData }) {
  if (!form.closest("#workbench")) return;
  formData.set("seconds", (performance.now() - shownAt) / 1000);
  if ("draft" in form.dataset) formData.set("draft", draftName(form));
  formData.set("also", alsoTicked().join(" "));
  formData.set("voice", one("#quick")?.elements.voice.value ?? "");
}

function centre(part, box) {
  if (part) box.scrollTop = part.offsetTop - box.clientHeight / 2 + 20;
}

function setUpWorkbench() {
  shownAt = performance.now();
  opener = null;
  for (const label of all("[data-status-of]")) {
    label.textContent = statuses.get(label.dataset.statusOf) ?? label.textContent;
  }
  // This page was fetched before the last verdict was given.
  for (const box of all("#quick [name=also]")) {
    box.value = box.value.split(" ").filter((flag) => !statuses.has(flag)).join(" ");
    if (!box.value) box.closest("p").remove();
  }
  for (const button of all("[data-panel]")) {
    button.setAttribute("aria-expanded", !one(`#panel-${button.dataset.panel}`).hidden);
  }
  all("[data-draft]").forEach(restoreDraft);
  centre(one("#wording .hl-active"), one("#wording"));
  centre(one(".flag-list [aria-current]"), one(".flag-list"));
  one(".panel[id]:not([hidden]) :is(textarea, input:not([type=hidden]))")?.focus();
  showKeys();
  preload();
}

// Deciding together

function showFieldsForVerdict() {
  for (const part of all("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").includes(one("#verdict").value);
    one("textarea, select", part).disabled = part.hidden;
  }
}

function tickAll() {
  const boxes = all("[name=chosen]");
  const ticked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = ticked;
}

document.addEventListener("keydown", onKey);
document.addEventListener("selectionchange", noteSelection);
document.addEventListener("formdata", addShared, true);

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  const { dataset } = control ?? { dataset: {} };
  if (dataset.panel) openPanel(control);
  if ("close" in dataset) closePanels(true);
  if ("discard" in dataset) discardDraft(control.form);
  if ("tickAll" in dataset) tickAll();
  if ("skip" in dataset && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    if (!moving) moveOn();
  }
});

document.addEventListener("submit", (event) => {
  if (!event.submitter?.dataset.done) return;
  event.preventDefault();
  decideQuickly(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (target.form && "draft" in target.form.dataset) keepDraft(target.form);
  if (target.name === "also") preload();
  if (target.id === "verdict") showFieldsForVerdict();
  if (target.id === "keys-on") {
    localStorage.setItem("review-keys", target.checked ? "on" : "off");
    showKeys();
  }
});

// A page that comes back from the browser's history would offer verdicts that are out of date.
addEventListener("popstate", () => location.hash || location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && workbench() && location.reload());

const receipt = one("#receipt");
if (receipt?.dataset.saved) localStorage.removeItem(receipt.dataset.saved);
if (receipt && !receipt.children.length) {
  receipt.innerHTML = sessionStorage.getItem("review-receipt") ?? "";
}
sessionStorage.removeItem("review-receipt");
showFieldsForVerdict();
if (workbench()) setUpWorkbench();
else showKeys();
