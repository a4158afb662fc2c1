// Checks a draft as it is typed, and warns before an unsaved page is left.

const CHECK_PAUSE_MS = 250;

function checkWhileTyping(form) {
  const results = document.getElementById("check");
  const status = document.getElementById("check-status");
  let timer;
  let running = false;
  let changedMeanwhile = false;

  function announce(words) {
    if (status.textContent !== words) status.textContent = words;
  }

  function fail(words) {
    const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: words });
    results.replaceChildren(notice);
    announce(words);
  }

  async function fetchResults() {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.action, { method: "POST", body, headers: { "X-Results-Only": "1" } });
    if (response.redirected || response.status === 403) {
      return fail("Your sign-in has ended. Copy your draft, then load this page again.");
    }
    if (response.status === 429) return fail("That is too many checks for one minute. Wait a little, then choose Check.");
    if (!response.ok) return fail("This text could not be checked. Try a shorter part of it.");
    results.innerHTML = await response.text();
    announce([...results.querySelectorAll("[data-summary]")].map((part) => part.textContent).join(" "));
  }

  // One request at a time, so that a slow answer can never replace a newer one.
  async function check() {
    changedMeanwhile = running;
    if (running) return;
    running = true;
    await fetchResults().catch(() => fail("The server did not answer. Your draft is still here: choose Check to try again."));
    running = false;
    if (changedMeanwhile) check();
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(check, CHECK_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  // The server loads the model on first use, so let it do that while the person starts to type.
  if (!form.elements.text.value) check();
}

function guardUnsavedText(form) {
  let unsaved = form.dataset.guard === "changed";
  form.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}

document.querySelectorAll("form#draft").forEach(checkWhileTyping);
document.querySelectorAll("form[data-guard]").forEach(guardUnsavedText);
