// Uploading with a progress bar, and a preview that follows a box list's mapping.

function refusalOf(files, { mostBytes, mostFiles }) {
  if (files.length > Number(mostFiles)) return `That is more than ${mostFiles} files. Put them in a zip.`;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  return bytes > Number(mostBytes) ? "That is more than can be uploaded at once. Send fewer files, or a zip." : "";
}

function enhanceUpload(form) {
  const input = form.elements.files;
  const zone = form.querySelector(".drop");
  const button = form.querySelector("button");
  const problem = document.getElementById("upload-problem");
  const progress = document.getElementById("upload-progress");
  const [label, bar] = progress.children;

  function show(failure, busy) {
    problem.textContent = failure;
    problem.hidden = !failure;
    progress.hidden = !busy;
    button.disabled = busy;
  }

  for (const name of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name === "drop") input.files = event.dataTransfer.files;
    });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const refusal = refusalOf([...input.files], form.dataset);
    show(refusal, !refusal);
    if (refusal) return;
    label.textContent = "Uploading…";
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
    request.upload.onload = () => {
      label.textContent = "Uploaded. Storing the files…";
      bar.removeAttribute("value");
    };
    request.onloadend = () => {
      if (request.getResponseHeader("Content-Type") === "application/json") {
        location.href = JSON.parse(request.responseText).next;
        return;
      }
      const page = new DOMParser().parseFromString(request.responseText, "text/html");
      const cause = page.querySelector("main .notice:not([hidden]), main h1")?.textContent;
      show(`The upload did not go through. ${cause ?? "Check the connection and try again."}`, false);
    };
    request.open("POST", location.href);
    request.setRequestHeader("Accept", "application/json");
    request.send(new FormData(form));
  });
  // The Back button can bring the page back as it was left.
  addEventListener("pageshow", () => show("", false));
}

function enhanceMapping(form) {
  let latest = 0;
  form.elements.refresh.hidden = true;
  form.addEventListener("change", async () => {
    const mine = ++latest;
    try {
      const response = await fetch(location.href, { method: "POST", body: new FormData(form) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (mine !== latest) return;
      // Another header has other columns. Otherwise they stay, with the focus that one has.
      const sameHeader = page.getElementById("id_shown_header").value === form.elements.shown_header.value;
      const following = sameHeader ? "[data-follows]" : "[data-follows-header], #preview";
      for (const part of form.querySelectorAll(following)) {
        part.replaceChildren(...page.getElementById(part.id).childNodes);
      }
    } catch {
      form.elements.refresh.hidden = false;
    }
  });
}

document.querySelectorAll("form#upload").forEach(enhanceUpload);
document.querySelectorAll("form#mapping").forEach(enhanceMapping);
