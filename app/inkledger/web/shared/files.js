// Files on their way in (chosen, dropped or pasted) and out (downloaded).

import { byId, h } from "./dom.js";

export function onFilesChosen(inputId, buttonIds, receive) {
  const input = byId(inputId);
  for (const id of buttonIds) byId(id).onclick = () => input.click();
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // Or choosing the same file again would do nothing.
    if (files.length) receive(files);
  };
}

export function onFilesGiven(receive) {
  const cover = byId("drop-cover");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    cover.hidden = false;
  });
  cover.addEventListener("dragleave", () => (cover.hidden = true));
  cover.addEventListener("pointermove", () => (cover.hidden = true));

  function take(event, transfer) {
    cover.hidden = true;
    if (!transfer.files.length) return;
    event.preventDefault();
    receive([...transfer.files]);
  }
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => {
    // A cell copied from Excel comes with a picture of itself, but in a field the text is meant.
    const typing =
      document.activeElement.matches("input") && event.clipboardData.getData("text/plain");
    if (!typing) take(event, event.clipboardData);
  });
}

export function download(content, name = content.name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  release(href);
}

/** Frees an object URL, once whatever has begun to load it has had time to. */
export const release = (url) => setTimeout(() => URL.revokeObjectURL(url), 60_000);
