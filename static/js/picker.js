// Choose fonds by typing: a WAI-ARIA combobox, drawn by catalog/_fonds_picker.html.

(() => {
  const PAUSE_MS = 120;
  const pickers = new WeakMap();

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const named = ({ title, code }) => [element("bdi", {}, title), " ", element("small", {}, code)];

  class Picker {
    constructor(root) {
      this.root = root;
      this.many = "many" in root.dataset;
      this.input = root.querySelector("[role=combobox]");
      this.value = root.querySelector("[type=hidden]");
      this.popup = root.querySelector(".picker-popup");
      this.list = root.querySelector("[role=listbox]");
      this.status = root.querySelector("[role=status]");
      // For each option on show, the fonds that choosing it gives.
      this.options = [];
      this.active = -1;
      // Counts questions, so that a late answer to an earlier one is dropped.
      this.asked = 0;
      this.input.addEventListener("input", () => this.onInput());
      this.input.addEventListener("keydown", (event) => this.onKey(event));
      this.input.addEventListener("click", () => this.popup.hidden && this.browse());
      this.input.addEventListener("blur", () => this.close());
      // Keeps the focus in the box.
      this.popup.addEventListener("mousedown", (event) => event.preventDefault());
      this.list.addEventListener("click", ({ target }) => {
        this.choose([...this.list.children].indexOf(target.closest("li")));
      });
    }

    get typed() {
      return this.value?.value ? "" : this.input.value.trim();
    }

    // Words that name no fonds must not pass for "all of them".
    validate() {
      this.input.setCustomValidity(this.typed ? "Choose from the list, or empty this box." : "");
    }

    onInput() {
      if (this.value) this.value.value = "";
      this.validate();
      if (this.typed) this.ask(PAUSE_MS);
      else this.close();
    }

    browse() {
      if (!this.typed) this.input.select();
      this.ask(0);
    }

    ask(pause) {
      const number = ++this.asked;
      this.waiting = (async () => {
        await new Promise((resolve) => setTimeout(resolve, pause));
        if (number !== this.asked) return;
        const query = new URLSearchParams({ q: this.typed, ...(this.many && { many: 1 }) });
        const found = await fetch(`${this.root.dataset.picker}?${query}`)
          .then((response) => response.json())
          .catch(() => null);
        if (number !== this.asked) return;
        this.waiting = null;
        this.show(found);
      })();
    }

    show(found) {
      const { count, shown, fonds } = found ?? { count: 0, shown: 0, fonds: [] };
      const labels = fonds.slice(0, shown).map(named);
      this.options = fonds.slice(0, shown).map((one) => [one]);
      if (this.many && this.typed && count > 1 && count === fonds.length) {
        labels.push([element("strong", {}, `Add all ${count} that match`)]);
        this.options.push(fonds);
      }
      this.list.replaceChildren(
        ...labels.map((label, index) => {
          const option = element("li", { id: `${this.list.id}-${index}` }, ...label);
          option.setAttribute("role", "option");
          return option;
        }),
      );
      const total = count.toLocaleString("en-GB");
      let note = count > shown ? `The first ${shown} of ${total}. Type to narrow them.` : "";
      if (!count) note = "No collection has those words in its title or code.";
      if (!found) note = "The list could not be fetched. Reload the page and try again.";
      this.popup.lastElementChild.textContent = note;
      this.status.textContent = note || `${total} found.`;
      this.list.hidden = !count;
      this.popup.hidden = false;
      this.input.setAttribute("aria-expanded", count > 0);
      this.activate(this.typed && count ? 0 : -1);
    }

    activate(index) {
      this.active = index;
      const options = [...this.list.children];
      options.forEach((option, each) => option.setAttribute("aria-selected", each === index));
      if (index < 0) return this.input.removeAttribute("aria-activedescendant");
      this.input.setAttribute("aria-activedescendant", options[index].id);
      options[index].scrollIntoView({ block: "nearest" });
    }

    close() {
      this.asked++;
      this.waiting = null;
      this.popup.hidden = true;
      this.input.setAttribute("aria-expanded", "false");
      this.activate(-1);
    }

    choose(index) {
      const chosen = this.options[index];
      if (!chosen) return;
      if (this.many) {
        chosen.forEach((fonds) => this.tick(fonds));
        this.input.value = "";
        this.status.textContent = `Added ${chosen.length > 1 ? `${chosen.length} collections` : chosen[0].title}.`;
      } else {
        this.value.value = chosen[0].id;
        this.input.value = chosen[0].title;
        this.input.setSelectionRange(0, 0);
      }
      this.validate();
      this.close();
      this.input.dispatchEvent(new Event("change", { bubbles: true }));
    }

    tick(fonds) {
      const chosen = this.root.querySelector(".picker-chosen");
      const { name } = this.root.dataset;
      chosen.querySelector(`[value="${fonds.id}"]`)?.closest("li").remove();
      const box = element("input", { type: "checkbox", name, value: fonds.id, checked: true });
      chosen.prepend(element("li", {}, element("label", {}, box, " ", ...named(fonds))));
    }

    async onKey(event) {
      if (event.isComposing) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const total = this.options.length;
      if (step) {
        event.preventDefault();
        if (this.popup.hidden) this.browse();
        else if (total) this.activate((Math.max(this.active, step < 0 ? 0 : -1) + step + total) % total);
      } else if (event.key === "Enter" && (this.typed || this.active >= 0 || this.many)) {
        event.preventDefault();
        // A quick typist presses Enter before the matches have come.
        if (this.waiting) await this.waiting;
        if (this.popup.hidden && this.typed) this.ask(0);
        else this.choose(this.active);
      } else if (event.key === "Tab" && !event.shiftKey && !this.waiting && total === 1) {
        this.choose(this.active);
      } else if (event.key === "Escape" && !this.popup.hidden) {
        event.stopPropagation();
        this.close();
      }
    }
  }

  function attach(input) {
    const root = input?.closest?.("[data-picker]");
    if (root && !pickers.has(root)) pickers.set(root, new Picker(root));
  }

  document.addEventListener("focusin", ({ target }) => attach(target));
  attach(document.activeElement);
})();
