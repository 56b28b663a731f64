// Keyboard shortcuts for every page.
"use strict";

{
  const ROWS = ".rows tbody tr, .lines li, .terms li, .tree li, .term-tree li, .matrix tbody tr, main article";
  const FOCUSABLE = "a[href]:not([tabindex='-1']), summary";

  const moveFocus = (offset) => {
    const getFocusTarget = (row) => (row.hasAttribute("tabindex") ? row : row.querySelector(FOCUSABLE));
    const rows = [...document.querySelectorAll(ROWS)].filter((row) => row.offsetParent && getFocusTarget(row));
    const currentIndex = rows.indexOf(document.activeElement.closest(ROWS));
    const next = rows[currentIndex < 0 ? 0 : currentIndex + offset];
    if (next) getFocusTarget(next).focus();
  };
  const changePage = (relation) => {
    const section = document.activeElement.closest("section") ?? document.querySelector("section:target");
    (section?.querySelector(`a[rel=${relation}]`) ?? document.querySelector(`a[rel=${relation}]`))?.click();
  };
  const actionOf = {
    "/": () => document.getElementById("search")?.focus(),
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    "[": () => changePage("prev"),
    "]": () => changePage("next"),
  };

  document.addEventListener("keydown", (event) => {
    const menu = event.target.closest(".menu[open]");
    if (event.key === "Escape" && menu) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
    if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey) return;
    if (Object.hasOwn(actionOf, event.key)) {
      event.preventDefault();
      actionOf[event.key]();
    }
  });
  document.addEventListener("click", (event) => {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  });
  for (const current of document.querySelectorAll(".top [aria-current], .tabs [aria-current]")) {
    current.parentElement.scrollLeft = current.offsetLeft - current.parentElement.clientWidth / 2;
  }
}
