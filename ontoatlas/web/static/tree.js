// The lazy class tree. A node's children are the items of the page `tree` for that node.
"use strict";

for (const tree of document.querySelectorAll(".term-tree")) {
  const getItems = (list) => [...list.querySelectorAll(":scope > [data-id]")];
  const getToggle = (item) => item.querySelector(":scope > div > button");
  const createLink = (textContent, href) => Object.assign(document.createElement("a"), { textContent, href });

  // An item that is its own ancestor would expand without end.
  const markCycle = (item, list) => {
    for (let ancestor = list.closest("li"); ancestor; ancestor = ancestor.parentElement.closest("li")) {
      if (ancestor.dataset.id !== item.dataset.id) continue;
      getToggle(item)?.remove();
      const tag = Object.assign(document.createElement("span"), { className: "tag warn", textContent: "cycle" });
      return item.firstElementChild.append(" ", tag);
    }
  };

  // Replace the item `more` with the page that it links to, and return the first new item.
  const loadItems = async (more) => {
    if (more.ariaBusy) return null;
    const [list, link] = [more.parentElement, more.firstElementChild];
    more.ariaBusy = "true";
    try {
      const response = await fetch(link.href);
      if (!response.ok) throw new Error(`status ${response.status}`);
      const section = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("children");
      const knownIds = new Set(getItems(list).map((item) => item.dataset.id));
      const items = [...section.querySelectorAll("[data-id]")].filter((item) => !knownIds.has(item.dataset.id));
      for (const item of items) markCycle(item, list);
      more.before(...items);
      const nextUrl = section.querySelector("a[rel=next]")?.getAttribute("href");
      const total = Number(section.querySelector("h2 .count").textContent.replaceAll(",", ""));
      const remainingCount = total - getItems(list).length;
      if (nextUrl && remainingCount > 0) {
        const firstUrl = more.children[1]?.href ?? link.href;
        more.replaceChildren(
          createLink(`${remainingCount.toLocaleString("en")} more`, nextUrl),
          createLink(`Filter all ${total.toLocaleString("en")}`, firstUrl),
        );
      } else more.remove();
      return items[0];
    } catch (error) {
      link.textContent = `Not loaded (${error.message}); retry`;
      return null;
    } finally {
      more.ariaBusy = null;
    }
  };

  const setExpanded = (item, isExpanded) => {
    const toggle = getToggle(item);
    if (!toggle) return;
    toggle.ariaExpanded = String(isExpanded);
    if (!item.querySelector(":scope > ul")) {
      const more = Object.assign(document.createElement("li"), { className: "more" });
      more.append(createLink("Loading…", toggle.dataset.url));
      item.appendChild(document.createElement("ul")).append(more);
      loadItems(more);
    }
    item.querySelector(":scope > ul").hidden = !isExpanded;
  };

  tree.addEventListener("click", async (event) => {
    const item = event.target.closest("li");
    if (event.target.matches("button")) setExpanded(item, event.target.ariaExpanded === "false");
    else if (event.target.matches(".more > :first-child")) {
      event.preventDefault();
      (await loadItems(item))?.querySelector("a").focus();
    }
  });
  tree.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const item = event.target.closest("li");
    const isExpanded = getToggle(item)?.ariaExpanded === "true";
    let target;
    if (event.key === "ArrowLeft") {
      if (isExpanded) setExpanded(item, false);
      else target = item.parentElement.closest("li");
    } else if (event.key === "ArrowRight") {
      if (isExpanded) target = item.querySelector("li");
      else setExpanded(item, true);
    } else {
      const items = [...tree.querySelectorAll("li")].filter((each) => each.offsetParent);
      target = items[items.indexOf(item) + (event.key === "ArrowDown" ? 1 : -1)];
    }
    target?.querySelector("a").focus();
  });

  // Scroll only the tree's own pane to the current term.
  const [current, pane] = [tree.querySelector("[aria-current]"), tree.parentElement];
  if (current) {
    const [box, paneBox] = [current.getBoundingClientRect(), pane.getBoundingClientRect()];
    pane.scrollTop = box.top - paneBox.top - paneBox.height / 2;
  }
}
