// Waives and restores findings, and downloads their repairs as a patch.
"use strict";

{
  const ROBOT_COMMAND =
    "robot unmerge -i FILE -i remove.ofn merge -i add.ofn --collapse-import-closure false -o FIXED_FILE";
  const main = document.querySelector("main");
  const status = document.getElementById("status");
  let reloadCount = 0;

  const showStatus = (text, isError = false) => {
    status.classList.toggle("failed", isError);
    status.replaceChildren(text);
    addStatusButton("Close", () => status.replaceChildren());
  };
  const addStatusButton = (textContent, onclick) =>
    status.append(Object.assign(document.createElement("button"), { textContent, onclick }));

  const sendRequest = async (method, url, body) => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    const content = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(content.error ?? `the server returned status ${response.status}`);
    return content;
  };

  // Replace the findings and their counts with the server's, keeping each reason that is being typed.
  const reloadFindings = async (savedId) => {
    const reloadNumber = ++reloadCount;
    const response = await fetch(location.href, { cache: "no-store" });
    if (!response.ok) throw new Error(`the page was not updated: status ${response.status}`);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (reloadNumber !== reloadCount) return;
    const focusedElement = document.activeElement;
    const focusIndex = [...main.querySelectorAll(".finding")].indexOf(focusedElement.closest(".finding"));
    for (const editor of main.querySelectorAll(".finding details[open]")) {
      const id = editor.closest(".finding").dataset.finding;
      if (id !== savedId) page.querySelector(`[data-finding="${CSS.escape(id)}"] details`)?.replaceWith(editor);
    }
    // On a term's page, the tree and the diagram keep their state.
    const section = main.querySelector(".details #findings");
    if (section) section.replaceChildren(...(page.getElementById("findings")?.childNodes ?? []));
    else main.replaceChildren(...page.querySelector("main").childNodes);
    const findings = main.querySelectorAll(".finding");
    if (focusedElement.isConnected) focusedElement.focus();
    else findings[Math.min(focusIndex, findings.length - 1)]?.querySelector("summary, button").focus();
  };

  const actionOf = {
    async waive({ finding }, form) {
      const { path } = await sendRequest("POST", "api/waivers", { finding, reason: form.elements.reason.value });
      showStatus(`Waived, in ${path}.`);
      addStatusButton("Undo", ({ target }) => runAction("restore", { finding }, target));
      await reloadFindings(finding);
    },
    async restore({ finding }) {
      await sendRequest("DELETE", `api/waivers?${new URLSearchParams({ finding })}`);
      showStatus("Restored.");
      await reloadFindings(finding);
    },
    async patch({ finding = "", ontology, rule = "" }) {
      showStatus("Reading the source files…");
      const result = await sendRequest("POST", "api/patch", { finding, ontology, rule });
      const link = Object.assign(document.createElement("a"), { download: `${ontology.replaceAll(/[^\w.-]/g, "_")}.patch` });
      let summary;
      if (result.patch) {
        link.href = URL.createObjectURL(new Blob([result.patch], { type: "text/x-diff" }));
        summary = `The patch repairs ${result.applied} of ${result.selected}. In ${result.directory}, run: git apply ${link.download}`;
      } else {
        Object.assign(link, { href: `api/fixes.zip?${new URLSearchParams({ finding, ontology, rule })}`, download: "" });
        summary = `No patch can be made, so fixes.zip has the repairs for ROBOT, which does not remove annotated axioms:\n${ROBOT_COMMAND}`;
      }
      link.click();
      showStatus([summary, ...result.notes].join("\n"));
    },
  };

  const runAction = async (name, selection, element) => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await actionOf[name](selection, element);
    } catch (error) {
      showStatus(`Failed: ${error.message}`, true);
    } finally {
      element.ariaBusy = null;
    }
  };
  const handleEvent = (selector) => (event) => {
    const element = event.target.closest(selector);
    if (!element || !Object.hasOwn(actionOf, element.dataset.action)) return;
    event.preventDefault();
    runAction(element.dataset.action, element.closest("[data-ontology]").dataset, element);
  };
  main.addEventListener("click", handleEvent("button[data-action]"));
  main.addEventListener("submit", handleEvent("form[data-action]"));
  main.addEventListener(
    "toggle",
    ({ target }) => target.matches(".actions details[open]") && target.contains(document.activeElement) && target.querySelector("input").focus(),
    true,
  );

  // Back and Forward show a cached page, which may be older than a waiver.
  addEventListener("pageshow", ({ persisted }) => {
    const isFromHistory = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
    if (isFromHistory && main.querySelector(".finding .actions, [aria-label=Waived]")) {
      reloadFindings().catch((error) => showStatus(`Failed: ${error.message}`, true));
    }
  });
}
