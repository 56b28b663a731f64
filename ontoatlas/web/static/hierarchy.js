// Expands and collapses a hierarchy of <details> elements.
"use strict";

{
  const setExpanded = (isExpanded) => {
    for (const branch of document.querySelectorAll(".tree details")) branch.open = isExpanded;
  };
  for (const button of document.querySelectorAll("button[data-expand]")) {
    button.addEventListener("click", () => setExpanded(button.dataset.expand === "true"));
  }
  // A match must not be hidden in a collapsed branch.
  document.querySelector("input[data-filter]")?.addEventListener("input", () => setExpanded(true));
}
