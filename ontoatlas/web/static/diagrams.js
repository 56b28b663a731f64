// Pan, zoom and filter. A diagram is an SVG in a scrollable container, so touch and arrow keys pan it.
"use strict";

for (const figure of document.querySelectorAll(".diagram")) {
  const canvas = figure.querySelector(".canvas");
  const getAvailableWidth = () => canvas.clientWidth - 22;
  // A template holds a narrower layout, for when the labels of this one would be too small.
  const narrow = canvas.querySelector("template");
  if (narrow && getAvailableWidth() < Math.min(700, 0.8 * canvas.querySelector("svg").viewBox.baseVal.width)) {
    canvas.replaceChildren(narrow.content);
  }
  const svg = canvas.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  const nodes = [...svg.querySelectorAll(".node")];
  const endpointsOf = new Map(
    [...svg.querySelectorAll(".edge")].map((edge) => [
      edge,
      edge.dataset.ends.split(" ").map((index) => nodes[index]),
    ]),
  );
  let scale = 1;

  const setScale = (requestedScale, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) => {
    const factor = Math.min(4, Math.max(0.05, requestedScale)) / scale;
    const [left, top] = [(canvas.scrollLeft + x) * factor - x, (canvas.scrollTop + y) * factor - y];
    scale *= factor;
    svg.setAttribute("width", width * scale);
    svg.setAttribute("height", height * scale);
    canvas.scrollTo(left, top);
  };
  const getFitScale = () => Math.min(1, getAvailableWidth() / width);
  const actions = [
    ["−", "Zoom out", "-", () => setScale(scale / 1.25)],
    ["+", "Zoom in", "+=", () => setScale(scale * 1.25)],
    ["Fit", "Fit to the width", "0", () => setScale(getFitScale())],
  ];
  // The whole width is visible at first, and again when the figure is revealed or resized.
  let fittedWidth;
  const fitToFigure = () => {
    if (figure.clientWidth === fittedWidth) return;
    fittedWidth = figure.clientWidth;
    setScale(getFitScale(), 0, 0);
  };
  fitToFigure();
  new ResizeObserver(() => requestAnimationFrame(fitToFigure)).observe(figure);

  // Set the class `name` on the `selected` nodes and their edges; with `invert`, on all that are not adjacent.
  const toggleClass = (name, selected, invert = false) => {
    const adjacent = new Set(selected);
    for (const [edge, endpoints] of endpointsOf) {
      const isIncident = endpoints.some((end) => selected.includes(end));
      edge.classList.toggle(name, isIncident !== invert);
      if (isIncident && invert) endpoints.forEach((end) => adjacent.add(end));
    }
    nodes.forEach((node) => node.classList.toggle(name, adjacent.has(node) !== invert));
  };
  for (const node of nodes) {
    for (const type of ["pointerenter", "focusin"]) node.addEventListener(type, () => toggleClass("highlighted", [node]));
    for (const type of ["pointerleave", "focusout"]) node.addEventListener(type, () => toggleClass("highlighted", []));
  }

  for (const edge of endpointsOf.keys()) {
    edge.addEventListener("pointerenter", () => edge.classList.add("highlighted"));
    edge.addEventListener("pointerleave", () => edge.classList.remove("highlighted"));
  }

  // Hovering over a question highlights its predicates.
  for (const cell of document.querySelectorAll("[data-highlights]")) {
    const predicates = nodes.filter((node) => cell.dataset.highlights.split(" ").includes(node.dataset.id));
    for (const type of ["pointerenter", "focusin"]) cell.addEventListener(type, () => toggleClass("dimmed", predicates, true));
    for (const type of ["pointerleave", "focusout"]) cell.addEventListener(type, () => toggleClass("dimmed", nodes, true));
  }

  const controls = Object.assign(document.createElement("div"), { className: "controls" });
  if (!figure.classList.contains("unfiltered")) {
    const filter = Object.assign(document.createElement("input"), {
      type: "search",
      placeholder: "Filter",
      ariaLabel: "Filter the diagram",
    });
    filter.addEventListener("input", () => {
      const text = filter.value.trim().toLowerCase();
      const matches = nodes.filter((node) => node.querySelector("title").textContent.toLowerCase().includes(text));
      toggleClass("dimmed", matches, true);
      if (text) matches[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    controls.append(filter);
  }
  for (const [textContent, ariaLabel, , action] of actions) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent, ariaLabel, tabIndex: -1 });
    button.addEventListener("click", action);
    controls.append(button);
  }
  figure.prepend(controls);

  canvas.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) actions.find(([, , keys]) => keys.includes(event.key))?.[3]();
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = canvas.getBoundingClientRect();
    setScale(scale * Math.exp(-event.deltaY / 300), event.clientX - box.left, event.clientY - box.top);
  }, { passive: false });
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" && svg.contains(event.target) && !event.target.closest("a")) {
      canvas.setPointerCapture(event.pointerId);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) canvas.scrollBy(-event.movementX, -event.movementY);
  });
}
