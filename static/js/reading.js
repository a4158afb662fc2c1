// A finding aid: forms that open in place, and are saved without losing the reader's place.

const editors = () => [...document.querySelectorAll("#document .editor")];
const editorAt = (host) => editors().find((form) => form.dataset.host === host);
const openerOf = (host) => document.querySelector(`[data-opens="${host}"]`);
const parsed = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function showEditor(form, host) {
  form.dataset.host = host;
  form.elements.back.value = location.pathname + location.search;
  editorAt(host)?.remove();
  document.getElementById(host).append(form);
  form.elements.text.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

async function openEditor(link) {
  const host = link.dataset.opens;
  if (editorAt(host)) return editorAt(host).elements.text.focus();
  const page = await fetch(link.href).then(parsed).catch(() => null);
  const form = page?.querySelector(".editor");
  // The form's own page says what is wrong, or asks the reader to sign in.
  if (!form) return location.assign(link.href);
  if (!editorAt(host)) showEditor(form, host);
}

function closeEditor(form) {
  if (form.dataset.typed && !confirm("Discard what you have typed?")) return;
  form.remove();
  openerOf(form.dataset.host).focus();
}

function showSaved(form, page) {
  const section = form.closest("section");
  const host = form.dataset.host;
  const fresh = page.getElementById(section.id);
  form.remove();
  // The note has pushed its unit on to the next page.
  if (!fresh) return location.assign(section.querySelector("h3 a").href);
  const others = editors().filter((other) => section.contains(other));
  for (const fold of section.querySelectorAll(".fold[open]")) {
    fresh.querySelector(`#${fold.id}`)?.setAttribute("open", "");
  }
  section.replaceWith(fresh);
  for (const other of others) (document.getElementById(other.dataset.host) ?? fresh).append(other);
  for (const id of ["summary", "receipt"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  const contents = document.querySelector(".outline");
  const { scrollTop } = contents;
  contents.replaceChildren(...page.querySelector(".outline").childNodes);
  contents.scrollTop = scrollTop;
  document.title = page.title;
  openerOf(host)?.focus();
}

function showFailure(form, reply) {
  const cause = reply ? "You may need to sign in again, in another tab." : "The server could not be reached.";
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  notice.textContent = `This may not have been saved. ${cause} Your wording is still here.`;
  form.querySelector("[role=alert]")?.remove();
  form.prepend(notice);
}

async function saveEditor(form) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const body = new FormData(form);
  // Signing in again changes the token that the form was given.
  const current = await fetch(form.action).then(parsed).catch(() => null);
  const token = current?.querySelector(".editor [name=csrfmiddlewaretoken]");
  if (token) body.set(token.name, token.value);
  const reply = await fetch(form.action, { method: "POST", body }).catch(() => null);
  const page = reply && (await parsed(reply).catch(() => null));
  form.ariaBusy = null;
  const refused = page?.querySelector(".editor");
  if (refused) {
    refused.dataset.typed = "yes";
    showEditor(refused, form.dataset.host);
  } else if (reply?.ok && page?.getElementById("document")) showSaved(form, page);
  else showFailure(form, reply);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#document :is([data-opens], [data-cancel])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.opens) openEditor(link);
  else closeEditor(link.closest("form"));
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.host) return;
  event.preventDefault();
  saveEditor(event.target);
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.dataset.host) target.form.dataset.typed = "yes";
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest("#document .editor");
  if (form && event.key === "Escape") closeEditor(form);
  if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

addEventListener("beforeunload", (event) => {
  if (editors().some((form) => form.dataset.typed)) event.preventDefault();
});

const folds = () => [...document.querySelectorAll(".fold")];
const unfold = document.getElementById("unfold");
if (folds().length) {
  unfold.hidden = false;
  unfold.addEventListener("click", () => {
    const open = unfold.classList.toggle("unfolded");
    for (const fold of folds()) fold.open = open;
    unfold.textContent = open ? "Fold long text" : "Unfold all the text";
  });
}

const place = document.querySelector(".outline [aria-current]");
if (place) {
  const outline = place.closest(".outline");
  const offset = place.getBoundingClientRect().top - outline.getBoundingClientRect().top;
  outline.scrollTop = offset - outline.clientHeight / 3;
}
