// The console's highlighting, completion and history.
"use strict";

{
  const HISTORY_KEY = "ontoatlas-history";
  const MAX_HISTORY_LENGTH = 50;
  const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const highlightCypher = (text) =>
    cypher.tokenize(text).map((token) => createElement("span", { className: `cypher-${token.kind}`, textContent: token.text }));

  for (const element of document.querySelectorAll("pre[data-cypher]")) element.replaceChildren(...highlightCypher(element.textContent));

  // The textarea's text is transparent, and `overlay` shows a highlighted copy behind it.
  const initializeEditor = (editor) => {
    const wrapper = createElement("div", { className: "cypher-editor" });
    const overlay = createElement("pre", { ariaHidden: "true" });
    const list = createElement("div", { className: "suggestions", id: "completions", role: "listbox", ariaLabel: "Completions", hidden: true, tabIndex: -1 });
    editor.replaceWith(wrapper);
    wrapper.append(overlay, editor, list);
    editor.ariaAutoComplete = "list";
    editor.setAttribute("aria-controls", list.id);
    let [schema, completion, selectedIndex] = [null, null, -1];

    const alignOverlay = () => overlay.scrollTo(editor.scrollLeft, editor.scrollTop);
    const renderOverlay = () => {
      overlay.replaceChildren(...highlightCypher(editor.value), "\n\n");
      alignOverlay();
    };
    const findTokenElement = (offset) => [...overlay.children].find((span) => (offset -= span.textContent.length) < 0);

    const selectOption = (index) => {
      selectedIndex = index;
      [...list.children].forEach((option, optionIndex) => (option.ariaSelected = String(optionIndex === index)));
      list.children[index]?.scrollIntoView({ block: "nearest" });
      editor.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
    };
    const closeCompletions = () => {
      list.hidden = true;
      list.replaceChildren();
      selectOption(-1);
    };
    const acceptOption = (index) => {
      const { prefix, options } = completion;
      const suffix = /^[\p{L}\p{N}_]*/u.exec(editor.value.slice(editor.selectionEnd))[0];
      editor.setSelectionRange(editor.selectionEnd - prefix.length, editor.selectionEnd + suffix.length);
      // Unlike `setRangeText`, this can be undone.
      document.execCommand("insertText", false, options[index][0]);
      closeCompletions();
    };
    const showCompletions = (isRequested) => {
      closeCompletions();
      if (!schema || document.activeElement !== editor) return;
      completion = cypher.listCompletions(editor.value, editor.selectionEnd, schema);
      const { prefix, options, isSchemaName } = completion;
      const isComplete = options.length === 1 && options[0][0] === prefix;
      if (!options.length || isComplete || !(isRequested || isSchemaName || prefix.length > 1)) return;
      for (const [index, [name, detail]] of options.entries()) {
        const option = createElement("div", { role: "option", id: `completion-${index}`, onclick: () => acceptOption(index) });
        option.append(name, " ", createElement("span", { className: "detail", textContent: detail }));
        list.append(option);
      }
      list.hidden = false;
      const frame = wrapper.getBoundingClientRect();
      const box = [...(findTokenElement(editor.selectionEnd - 1)?.getClientRects() ?? [frame])].at(-1);
      list.style.left = `${Math.max(0, Math.min(box.left - frame.left, frame.width - list.offsetWidth))}px`;
      list.style.top = `${box.bottom - frame.top + 2}px`;
    };

    editor.addEventListener("input", () => {
      renderOverlay();
      showCompletions(false);
    });
    editor.addEventListener("keydown", (event) => {
      const { key, ctrlKey, metaKey, shiftKey } = event;
      if (key === " " && ctrlKey) showCompletions(true);
      else if (list.hidden || ctrlKey || metaKey || shiftKey) return;
      else if (key === "ArrowDown") selectOption((selectedIndex + 1) % list.children.length);
      else if (key === "ArrowUp") selectOption((selectedIndex > 0 ? selectedIndex : list.children.length) - 1);
      else if (key === "Tab" || (key === "Enter" && selectedIndex >= 0)) acceptOption(Math.max(0, selectedIndex));
      else if (key === "Escape") closeCompletions();
      else return;
      event.preventDefault();
    });
    editor.addEventListener("keyup", ({ key }) => /^(ArrowLeft|ArrowRight|Home|End|Page)/.test(key) && closeCompletions());
    for (const type of ["blur", "click"]) editor.addEventListener(type, closeCompletions);
    editor.addEventListener("scroll", alignOverlay);
    list.addEventListener("mousedown", (event) => event.preventDefault());

    // On Back, the browser restores the textarea's value without an input event.
    addEventListener("pageshow", () => setTimeout(() => overlay.textContent === `${editor.value}\n\n` || renderOverlay()));
    renderOverlay();
    const { errorLine, errorPrefix, errorToken } = editor.dataset;
    if (errorLine) {
      const offset = [...editor.value.split("\n").slice(0, errorLine - 1), errorPrefix].join("\n").length;
      findTokenElement(offset)?.classList.add("cypher-error");
      editor.setSelectionRange(offset + errorToken.length, offset + errorToken.length);
      editor.focus();
    }

    // Without the schema, the editor still works, but offers no completions.
    fetch("api/schema")
      .then((response) => response.json())
      .then(({ subject, lists }) => {
        schema = { nodes: lists.nodes.rows, edges: lists.edges.rows, functions: subject.functions };
        if (editor.value !== editor.defaultValue) showCompletions(false);
      })
      .catch(() => {});
  };
  document.querySelectorAll("textarea[data-cypher]").forEach(initializeEditor);

  const panel = document.getElementById("history");
  const renderHistory = (entries) => {
    outbox.storage[HISTORY_KEY] = JSON.stringify(entries);
    panel.hidden = !entries.length;
    panel.querySelector("summary").textContent = `History: the last ${entries.length === 1 ? "query" : `${entries.length} queries`}`;
    const items = entries.map((entry) => {
      const item = createElement("li");
      const link = item.appendChild(createElement("a", { href: `console?${new URLSearchParams(entry)}` }));
      link.appendChild(createElement("code")).append(...highlightCypher(entry.q), entry.parameters && ` ${entry.parameters}`);
      return item;
    });
    panel.querySelector("ul").replaceChildren(...items);
  };
  const search = new URLSearchParams(location.search);
  const current = { q: search.get("q")?.replaceAll("\r\n", "\n").trim(), parameters: search.get("parameters") ?? "" };
  const entries = JSON.parse(outbox.storage[HISTORY_KEY] ?? "[]");
  const isOther = ({ q, parameters }) => q !== current.q || parameters !== current.parameters;
  renderHistory(document.getElementById("answer") ? [current, ...entries.filter(isOther)].slice(0, MAX_HISTORY_LENGTH) : entries);
  panel.querySelector("button").addEventListener("click", () => renderHistory([]));
}
