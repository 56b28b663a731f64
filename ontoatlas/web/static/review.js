// Accepting and rejecting candidates, by key or by button. `outbox` stores the decisions.
"use strict";

if (document.getElementById("review")) {
  const STATUS_OF_KEY = { a: "accepted", r: "rejected", x: "proposed" };
  const AUTHOR_KEY = "ontoatlas-author";
  const UNDO_KEY = `ontoatlas-undo:${document.getElementById("review").dataset.atlas}`;
  const MAX_UNDO_LENGTH = 1000;

  const authorInput = document.getElementById("author");
  authorInput.value = outbox.storage[AUTHOR_KEY] ?? "";
  authorInput.addEventListener("input", () => (outbox.storage[AUTHOR_KEY] = authorInput.value));

  const getFields = (element) => ["predicate", "comment"].map((name) => element.querySelector(`[name=${name}]`));
  const readState = (element, status) => {
    const [predicate, comment] = getFields(element).map((field) => field.value.trim().replace(/\s+/g, " "));
    return { status, predicate, comment, author: authorInput.value.trim() };
  };

  const rows = [...document.querySelectorAll(".pair")].map((element) => {
    const { subject, object, status, predicate, comment, author } = element.dataset;
    const title = [...element.querySelectorAll(".subject, .object")].map((link) => link.textContent).join(" – ");
    const shownState = { status, predicate, comment, author };
    outbox.setStoredState({ subject, object }, shownState);
    return { element, subject, object, title, shownState };
  });

  const renderRow = (row, changes) => {
    const state = outbox.getState(row, changes);
    const { element } = row;
    // Otherwise the fields keep their values, so that accepting again restores them.
    if (state.status !== "proposed" && !outbox.isSameState(state, row.shownState)) {
      const [predicateField, commentField] = getFields(element);
      if (state.status === "accepted") {
        if (![...predicateField.options].some(({ value }) => value === state.predicate)) predicateField.add(new Option(state.predicate));
        predicateField.value = state.predicate;
      }
      if (document.activeElement !== commentField) commentField.value = state.comment;
    }
    row.shownState = state;
    const change = changes.findLast((each) => outbox.getPairKey(each) === outbox.getPairKey(row));
    Object.assign(element.dataset, { status: state.status, predicate: state.predicate, comment: state.comment });
    element.toggleAttribute("data-unsaved", Boolean(change));
    for (const button of element.querySelectorAll("button[aria-pressed]")) button.ariaPressed = String(button.value === state.status);
    const details = state.status === "proposed" ? [] : [state.status === "accepted" && state.predicate, state.author, state.comment];
    const text = [change && (change.conflict ? "Not saved: conflict" : "Not saved yet"), ...details].filter(Boolean).join(" · ");
    const stateElement = element.querySelector(".state");
    if (stateElement.textContent !== text) stateElement.textContent = text;
  };
  outbox.addListener(({ changes, decidedCount }) => {
    for (const row of rows) renderRow(row, changes);
    if (decidedCount !== null) document.querySelector(".tabs a[href*='show=decided']").textContent = `Decided ${decidedCount.toLocaleString("en")}`;
  });

  // The stack belongs to the tab, so it survives a page turn or a reload.
  const tabStorage = outbox.openStorage("sessionStorage");
  const readUndoStack = () => JSON.parse(tabStorage[UNDO_KEY] ?? "[]");
  const writeUndoStack = (stack) => (tabStorage[UNDO_KEY] = JSON.stringify(stack.slice(-MAX_UNDO_LENGTH)));
  const findRow = ({ subject, object }) => rows.find((row) => row.subject === subject && row.object === object);
  let hasUndone = false;

  const decideRow = (row, status) => {
    const { subject, object, shownState: before } = row;
    const after = readState(row.element, status);
    if (outbox.isSameState(before, after)) return;
    outbox.enqueueChange(row, before, after);
    writeUndoStack([...readUndoStack(), { subject, object, before, after }]);
  };
  // Undoes the last change to a row of this page. If there is none, only the first call clears
  // `focusedRow`, so that undoing too often cannot delete an older decision.
  const undoChange = (focusedRow) => {
    const stack = readUndoStack();
    const index = stack.findLastIndex(findRow);
    if (index >= 0) {
      const [entry] = stack.splice(index, 1);
      const row = findRow(entry);
      writeUndoStack(stack);
      if (outbox.isSameState(row.shownState, entry.before)) outbox.dismissConflicts(row);
      else outbox.enqueueChange(row, entry.after, entry.before, true);
      row.element.focus();
    } else if (!hasUndone) {
      decideRow(focusedRow, "proposed");
    }
    hasUndone = true;
  };

  const loadComparison = async (details) => {
    const placeholder = details.querySelector(".comparison");
    const response = await fetch(details.dataset.url).catch(() => null);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    placeholder.replaceWith(page.querySelector(".comparison"));
  };

  for (const [index, row] of rows.entries()) {
    const details = row.element.querySelector("details");
    details.addEventListener("toggle", () => details.open && loadComparison(details));
    row.element.addEventListener("click", ({ target }) => {
      if (target.matches("button")) decideRow(row, target.value);
    });
    row.element.addEventListener("change", () => {
      if (row.shownState.status !== "proposed") decideRow(row, row.shownState.status);
    });
    row.element.addEventListener("keydown", (event) => {
      if (event.target.matches("input, select")) {
        event.stopPropagation();
        if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) row.element.focus();
      } else if (event.ctrlKey || event.metaKey || event.altKey) {
        return;
      } else if (event.key === "u") {
        undoChange(row);
      } else if (event.key === "e") {
        details.open = !details.open;
      } else if (Object.hasOwn(STATUS_OF_KEY, event.key)) {
        decideRow(row, STATUS_OF_KEY[event.key]);
        rows[index + 1]?.element.focus();
      }
    });
  }

  // A changed pair may leave a list that is filtered by status, so the next page would skip pairs.
  const listedStatuses = document.getElementById("review").dataset.statuses.split(" ");
  document.querySelector("a[rel=next]")?.addEventListener("click", (event) => {
    if (rows.some((row) => !listedStatuses.includes(row.shownState.status))) {
      event.preventDefault();
      outbox.addListener(({ changes }) => changes.every((change) => change.conflict) && location.reload());
    }
  });

  const form = document.querySelector("#new-pair form");
  const resolveTerm = async (name) => {
    const { isOk, body } = await outbox.requestJson(`api/term?size=1&id=${encodeURIComponent(new FormData(form).get(name))}`);
    if (!isOk) throw new Error(body.error);
    return { id: body.subject.id, label: body.title };
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const output = form.querySelector("output");
    try {
      const [left, right] = await Promise.all(["subject", "object"].map(resolveTerm));
      const pair = { subject: left.id, object: right.id, title: `${left.label} – ${right.label}` };
      outbox.enqueueChange(pair, outbox.UNDECIDED, readState(form, "accepted"));
      form.reset();
      output.value = `${pair.title} will be listed under Decided.`;
    } catch (error) {
      output.value = `Not added: ${error.message}`;
    }
  });
}
