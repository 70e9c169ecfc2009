// Files on their way in (chosen, dropped or pasted) and out (downloaded).

import { byId, fill, h } from "./dom.js";
import { byName } from "./format.js";

export const SPREADSHEETS = ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.xlsb,.ods";

/** Opens the browser's file chooser. `properties` are those of a file input. */
export function chooseFiles(properties, receive) {
  const input = h("input", { type: "file", ...properties });
  input.onchange = () => input.files.length && receive([...input.files]);
  fill(byId("chooser"), input);
  input.click();
}

/** Receives a copy of one table, since the original may be edited or deleted later. */
export const chooseTable = (receive) =>
  chooseFiles({ accept: SPREADSHEETS }, async ([file]) =>
    receive(new File([await file.arrayBuffer()], file.name)),
  );

/** Calls `receive(files, { fromFolder })`. A folder stands for all the files in it. */
export function onFilesGiven(receive) {
  const cover = byId("drop-cover");
  function welcome(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    cover.hidden = false;
  }
  addEventListener("dragenter", welcome);
  addEventListener("dragover", welcome);
  cover.addEventListener("dragleave", () => (cover.hidden = true));
  cover.addEventListener("pointermove", () => (cover.hidden = true));

  async function take(event, transfer) {
    cover.hidden = true;
    if (!transfer.files.length) return;
    event.preventDefault();
    const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    const fromFolder = entries.some((entry) => entry.isDirectory);
    receive(fromFolder ? await filesIn(entries) : [...transfer.files], { fromFolder });
  }
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => {
    // A cell copied from Excel comes with a picture of itself, but in a field the text is meant.
    const typing =
      document.activeElement.matches("input") && event.clipboardData.getData("text/plain");
    if (!typing) take(event, event.clipboardData);
  });
}

async function filesIn(entries) {
  const files = [];
  const shown = entries.filter(({ name }) => !/^(\.|~\$|thumbs\.db$|desktop\.ini$)/i.test(name));
  for (const entry of shown.sort((a, b) => byName(a.name, b.name))) {
    if (entry.isFile) files.push(await new Promise((...ends) => entry.file(...ends)));
    else files.push(...(await filesIn(await childrenOf(entry))));
  }
  return files;
}

async function childrenOf(folder) {
  const [reader, children] = [folder.createReader(), []];
  for (;;) {
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return children;
    children.push(...some);
  }
}

export function download(content, name = content.name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  release(href);
}

/** Opens the browser's print dialog on a whole HTML document. */
export function print(content) {
  const src = URL.createObjectURL(content);
  const frame = h("iframe", { sandbox: "allow-same-origin allow-modals", src });
  frame.onload = () => frame.contentWindow.print();
  fill(byId("printer"), frame);
  release(src);
}

/** Frees an object URL, once whatever has begun to load it has had time to. */
export const release = (url) => setTimeout(() => URL.revokeObjectURL(url), 60_000);
