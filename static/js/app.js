// What every page shares: menus, copying, trees that open in place, and parts that refresh.

async function fetchDocument(address) {
  const response = await fetch(address);
  if (!response.ok || response.redirected) throw new Error(`${address}: ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function toggleBranch(button) {
  const item = button.parentElement;
  const open = button.getAttribute("aria-expanded") !== "true";
  button.setAttribute("aria-expanded", open);
  if (!button.dataset.loaded) {
    button.dataset.loaded = "yes";
    try {
      item.append((await fetchDocument(button.dataset.branch)).querySelector("ul"));
    } catch {
      location.href = item.querySelector("a").href;
    }
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

// An element with an id and data-refresh="seconds" is replaced until it comes back without it.
function keepFresh(part) {
  setTimeout(async () => {
    const fresh = await fetchDocument(location.href)
      .then((page) => page.getElementById(part.id))
      .catch(() => null);
    const inUse = part.contains(document.activeElement);
    if (!fresh || inUse) return keepFresh(part);
    part.replaceWith(fresh);
    if (fresh.dataset.refresh) keepFresh(fresh);
  }, part.dataset.refresh * 1000);
}

document.addEventListener("click", async ({ target }) => {
  closeMenus(target);
  if (target.dataset.branch) toggleBranch(target);
  if (target.dataset.copy) {
    const input = document.getElementById(target.dataset.copy);
    input.select();
    await navigator.clipboard.writeText(input.value);
    target.textContent = "Copied";
  }
  if ("print" in target.dataset) print();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") closeMenus(null);
});

document.querySelectorAll("[data-refresh]").forEach(keepFresh);
