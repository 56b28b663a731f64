// Term autocompletion, and filters for long lists.
"use strict";

document.querySelectorAll("input[data-suggest]").forEach((input, inputIndex) => {
  const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const wrapper = createElement("span", { className: "suggesting" });
  const list = createElement("div", {
    className: "suggestions",
    id: `suggestions-${inputIndex}`,
    role: "listbox",
    hidden: true,
    tabIndex: -1,
  });
  input.replaceWith(wrapper);
  wrapper.append(input, list);
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  let [terms, selectedIndex, request] = [[], -1, null];

  const selectOption = (index) => {
    selectedIndex = index;
    [...list.children].forEach((option, optionIndex) => (option.ariaSelected = String(optionIndex === index)));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  };
  const acceptSuggestion = (term) => {
    if (input.dataset.suggest === "open") location.href = `term?${new URLSearchParams({ id: term.id })}`;
    else {
      input.value = term.label ?? term.curie;
      Object.assign(input.dataset, { termId: term.id, termLabel: input.value });
    }
    closeSuggestions();
  };
  const showSuggestions = (rows) => {
    terms = rows;
    list.replaceChildren(
      ...rows.map((term, index) => {
        const option = createElement("div", { role: "option", id: `${list.id}-${index}` });
        const alias = ["label", "curie"].includes(term.field) ? "" : `“${term.matched}”`;
        const detail = [alias, term.curie, term.obsolete ? "obsolete" : ""].filter(Boolean).join(" · ");
        option.append(term.label ?? term.curie, createElement("div", { className: "detail", textContent: detail }));
        option.addEventListener("click", () => acceptSuggestion(term));
        return option;
      }),
    );
    list.hidden = !rows.length;
    input.ariaExpanded = String(!list.hidden);
    selectOption(-1);
  };
  const closeSuggestions = () => {
    request?.abort();
    showSuggestions([]);
  };

  input.addEventListener("input", async () => {
    if (!input.value.trim()) return closeSuggestions();
    request?.abort();
    const { signal } = (request = new AbortController());
    try {
      const response = await fetch(`api/search?${new URLSearchParams({ q: input.value, size: 8 })}`, { signal });
      showSuggestions(response.ok ? (await response.json()).lists.terms.rows : []);
    } catch {
      if (!signal.aborted) showSuggestions([]);
    }
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown") selectOption(Math.min(selectedIndex + 1, terms.length - 1));
    else if (event.key === "ArrowUp") selectOption(Math.max(selectedIndex - 1, -1));
    else if (event.key === "Enter" && selectedIndex >= 0) acceptSuggestion(terms[selectedIndex]);
    else if (event.key === "Escape") list.hidden ? input.blur() : closeSuggestions();
    else return;
    event.preventDefault();
  });
  // The field shows a label, which may be ambiguous, so the form submits the IRI.
  input.form?.addEventListener("formdata", ({ formData }) => {
    if (!input.dataset.termId || input.value !== input.dataset.termLabel) return;
    // Several fields may have this name.
    const values = formData.getAll(input.name);
    values[[...input.form.querySelectorAll(`input[name="${input.name}"]`)].indexOf(input)] = input.dataset.termId;
    formData.delete(input.name);
    for (const value of values) formData.append(input.name, value);
  });
  input.addEventListener("blur", closeSuggestions);
  // The input keeps the focus, or the list would close before the click arrives.
  list.addEventListener("mousedown", (event) => event.preventDefault());
});

for (const input of document.querySelectorAll("input[data-filter]")) {
  input.addEventListener("input", () => {
    const text = input.value.trim().toLowerCase();
    for (const item of document.querySelectorAll(input.dataset.filter)) {
      item.hidden = !item.textContent.toLowerCase().includes(text);
    }
  });
}
