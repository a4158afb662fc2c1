// The review page: panels, drafts, and verdicts that are saved in the background. Needs review.js.

const workbench = () => one("#workbench");
const openedPanel = () => one(".panel[id]:not([hidden])");

// Panels

let opener = null;

function closePanels(refocus) {
  for (const panel of all(".panel[id]")) panel.hidden = true;
  for (const button of all("[data-panel]")) button.setAttribute("aria-expanded", "false");
  if (refocus) (opener && !opener.closest("details:not([open])") ? opener : one("#in-hand")).focus();
}

function openPanel(button) {
  const panel = one(`#panel-${button.dataset.panel}`);
  closePanels();
  opener = button;
  panel.hidden = false;
  button.setAttribute("aria-expanded", "true");
  const first = one("textarea, select, input:not([type=hidden])", panel);
  first.focus({ preventScroll: true });
  if (panel.id === "panel-revise") startRevising(panel, button);
  // Typing replaces a template, but never a draft.
  else if (isTemplate(first)) first.select();
  panel.scrollIntoView({ block: "nearest" });
}

function startRevising(panel, button) {
  const { text, note } = panel.elements;
  const original = one("#wording").textContent;
  const suggestions = all("[data-suggested]").map((each) => each.dataset);
  // One suggestion takes the place of another, but never of what was typed.
  const isUntouched = [original, ...suggestions.map((each) => each.suggested)].includes(text.value);
  const { suggested, because } = button.dataset;
  if (isUntouched && (suggested || !hasDraft(panel))) {
    text.value = suggested ?? original;
    const isUsual = [note.defaultValue, ...suggestions.map((each) => each.because)].includes(note.value);
    if (isUsual) note.value = because || note.defaultValue;
  }
  showFlaggedWords(text, text.value === original);
  if (suggested === text.value) {
    note.focus({ preventScroll: true });
    note.select();
  }
  showChanges();
}

function showFlaggedWords(editor, select) {
  const { place } = one("#wording").dataset;
  if (!place) return;
  const text = editor.value;
  // The server counts code points, where a string's length counts UTF-16 units.
  const [start, end] = place.split(" ").map((at) => [...text].slice(0, at).join("").length);
  // A browser does not scroll to a selection, so measure the text before it.
  editor.value = text.slice(0, start);
  const above = editor.scrollHeight;
  editor.value = text;
  editor.setSelectionRange(start, select ? end : start);
  editor.scrollTop = above - editor.clientHeight / 2;
}

function showChanges() {
  for (const line of all("[data-changes-of]")) {
    line.hidden = one(`[data-choice=${line.dataset.changesOf}]`).dataset.suggested !== one("#revise-text").value;
  }
}

function textBefore(node, offset) {
  const range = new Range();
  range.setStart(one("#wording"), 0);
  range.setEnd(node, offset);
  return range.toString();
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
  form.elements.start.value = [...before].length;
}

// Whose words

const isTemplate = (field) => all(`[data-into=${field.id}] option`).some((option) => option.value === field.value);

function leadFor(voice) {
  const { order, ours, theirs } = one("#quick").dataset;
  const choices = (names) => names.split(" ").map((name) => one(`[data-choice=${name}]`));
  one("#other-verdicts .choices").append(...choices(order));
  one("#quick .leading").append(...choices(voice === "archivist" ? ours : theirs));
  one(".their-words").hidden = voice === "archivist";
  one("#whose-words").open = true;
  for (const menu of all(".verdicts [data-into]")) {
    const field = one(`#${menu.dataset.into}`);
    const usual = one(`[data-scope="voice:${voice}"]`, menu) ?? one("[data-scope]:not([data-scope^=voice])", menu);
    if (isTemplate(field) && !hasDraft(field.form)) field.value = usual?.value ?? "";
  }
}

// Drafts

const typedIn = (panel) => all("textarea, input:not([type=hidden])", panel);
const hasDraft = (panel) => !one("[data-discard]", panel).hidden;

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
  for (const details of all("[data-remember]")) {
    details.open = sessionStorage.getItem(`open:${details.id}`) === "true";
  }
  one(".panel[id]:not([hidden]) :is(textarea, input:not([type=hidden]))")?.focus();
  showKeys();
  preload();
}

function onPanelKey(event) {
  const panel = openedPanel();
  if (panel && event.key === "Enter" && (event.ctrlKey || event.metaKey)) panel.requestSubmit();
  if (panel && event.key === "Escape") closePanels(true);
  // Enter on a tick box would press the form's first button, which is a verdict.
  if (event.key === "Enter" && event.target.matches("#quick input")) event.preventDefault();
}

function unfold(button) {
  button.setAttribute("aria-expanded", one("#wording").classList.toggle("whole"));
  (one("#wording .hl-active") ?? button).scrollIntoView({ block: "center" });
}

function onToggle({ target }) {
  if ("remember" in target.dataset) sessionStorage.setItem(`open:${target.id}`, target.open);
  if (target.id === "other-verdicts" && target.open) target.scrollIntoView({ block: "nearest" });
}

// A key that is pressed before the next flag shows must decide nothing unseen.
shortcuts.isPaused = () => moving || openedPanel();
// An undo is for the last verdict, whose receipt may still be on its way.
shortcuts.beforeUndo = () => saving;

document.addEventListener("keydown", onPanelKey);
document.addEventListener("selectionchange", noteSelection);
document.addEventListener("formdata", addShared, true);

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  const { dataset } = control ?? { dataset: {} };
  // The second half of a double click would land on the next flag.
  if (dataset.choice && event.detail > 1) return event.preventDefault();
  if (dataset.panel) openPanel(control);
  if ("close" in dataset) closePanels(true);
  if ("discard" in dataset) discardDraft(control.form);
  if ("unfold" in dataset) unfold(control);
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
  if (target.name === "voice") leadFor(target.value);
  if (target.id === "revise-text") showChanges();
});

document.addEventListener("toggle", onToggle, true);

// A page that comes back from the browser's history would offer verdicts that are out of date.
addEventListener("popstate", () => location.hash || location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

setUpWorkbench();
