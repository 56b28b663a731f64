// Downloads from a button's `formaction` with its form's current fields, and shows a failure on the page.
"use strict";

for (const button of document.querySelectorAll("button[data-download]")) {
  const alert = Object.assign(document.createElement("div"), { className: "error", role: "alert", hidden: true });
  const message = alert.appendChild(document.createElement("p"));
  button.form.after(alert);

  button.addEventListener("click", async (event) => {
    event.preventDefault();
    [alert.hidden, button.disabled] = [true, true];
    try {
      const response = await fetch(`${button.formAction}?${new URLSearchParams(new FormData(button.form))}`);
      if (!response.ok) {
        const { error } = await response.json().catch(() => ({}));
        throw new Error(error ?? `the server returned ${response.status}`);
      }
      const download = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))?.[1] ?? "";
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      message.textContent = `The download failed: ${error.message}`;
      alert.hidden = false;
    } finally {
      button.disabled = false;
    }
  });
}
