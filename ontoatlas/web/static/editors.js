// The editors of Cypher and SPARQL.
"use strict";

for (const editor of document.querySelectorAll("textarea")) {
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.form.requestSubmit();
  });
}

// A named query's fields are submitted as one JSON object.
for (const form of document.querySelectorAll("form:has([data-parameter])")) {
  form.addEventListener("formdata", ({ formData }) => {
    const fields = [...form.querySelectorAll("[data-parameter]")].filter((field) => field.value);
    // A field that shows the label of a suggested term submits its IRI.
    const pairs = fields.map(({ dataset, value }) => [dataset.parameter, value === dataset.termLabel ? dataset.termId : value]);
    formData.set("parameters", JSON.stringify(Object.fromEntries(pairs)));
  });
}

// In a query graph, dim the nodes that the query no longer names, and highlight those of the caret's line.
for (const editor of document.querySelectorAll("[data-highlights-query]")) {
  const extractNames = (text) => new Set(text.match(/\?[\p{L}\p{N}_]+|<[^<>\s]*>/gu));
  const highlightNodes = () => {
    const { value, selectionStart } = editor;
    const line = value.split("\n")[value.slice(0, selectionStart).split("\n").length - 1];
    const [inQuery, inLine] = [extractNames(value), extractNames(line)];
    for (const node of document.querySelectorAll(".graph .node")) {
      const name = node.dataset.id.split(" ")[0];
      node.classList.toggle("dimmed", !inQuery.has(name));
      node.classList.toggle("highlighted", inLine.has(name));
    }
  };
  for (const type of ["input", "keyup", "click"]) editor.addEventListener(type, highlightNodes);
  highlightNodes();
}
