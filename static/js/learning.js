// A question about one description: digits tick its codes, and selected words are copied in.

const answer = document.getElementById("answer");
const description = document.querySelector(".description");

// Only while a box has the focus, so the keys never get in the way of typing or a screen reader.
answer.querySelector("fieldset").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const box = [...answer.elements.codes].find(({ dataset }) => dataset.digit === event.key);
  if (box) box.checked = !box.checked;
});

description.addEventListener("pointerup", () => {
  const selection = getSelection();
  if (selection.isCollapsed || !description.contains(selection.anchorNode)) return;
  answer.elements.words.value = selection.toString().replace(/\s+/g, " ").trim();
});

// Not the autofocus attribute, which on a phone would scroll past the description.
answer.elements.codes[0].focus({ preventScroll: true });
