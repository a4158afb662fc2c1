// What the review pages share: shortcuts, receipts, and deciding together.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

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

// The review page puts its own in their place. Until its script has loaded, a key must do nothing.
const shortcuts = { isPaused: () => Boolean(one("#workbench")), beforeUndo: () => null };

async function pressKey(key) {
  if (key === "u") await shortcuts.beforeUndo();
  all("[data-key]")
    .find((control) => control.dataset.key === key && (control.offsetParent || control.closest("#workbench")))
    ?.click();
}

function onKey(event) {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !keysOn()) return;
  const key = event.key.toLowerCase();
  if (key === "u" || all("[data-key]").some((control) => control.dataset.key === key)) {
    event.preventDefault();
    // A key that is held down must decide nothing unseen.
    if (!event.repeat && !shortcuts.isPaused()) pressKey(key);
  }
}

// Deciding together

function showFieldsForVerdict() {
  for (const part of all("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").includes(one("#verdict").value);
    one("textarea, select", part).disabled = part.hidden;
  }
}

// As on the review page, the first house template is filled in. What was typed is kept.
function fillForVerdict() {
  const menus = all(".together [data-into]");
  for (const id of new Set(menus.map((menu) => menu.dataset.into))) {
    const field = document.getElementById(id);
    const own = menus.filter((menu) => menu.dataset.into === id);
    if (own.some((menu) => [...menu.options].some(({ value }) => value === field.value))) {
      field.value = own.find((menu) => !menu.disabled)?.options[1].value ?? "";
    }
  }
}

function tickAll() {
  const boxes = all("[name=chosen]");
  const ticked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = ticked;
}

document.addEventListener("keydown", onKey);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-tick-all]")) tickAll();
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "verdict") {
    showFieldsForVerdict();
    fillForVerdict();
  }
  if (target.id === "keys-on") {
    localStorage.setItem("review-keys", target.checked ? "on" : "off");
    showKeys();
  }
});

const receipt = one("#receipt");
if (receipt?.dataset.saved) localStorage.removeItem(receipt.dataset.saved);
if (receipt && !receipt.children.length) {
  receipt.innerHTML = sessionStorage.getItem("review-receipt") ?? "";
}
sessionStorage.removeItem("review-receipt");
showFieldsForVerdict();
// Only once every script is listening.
document.addEventListener("DOMContentLoaded", showKeys);
