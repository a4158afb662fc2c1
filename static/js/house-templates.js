// A menu of house templates fills the field that it names.

document.addEventListener("change", ({ target: menu }) => {
  if (!menu.dataset.into || !menu.value) return;
  const field = document.getElementById(menu.dataset.into);
  field.value = menu.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("focusout", ({ target: menu }) => {
  if (menu.dataset?.into) menu.value = "";
});
