// Starts both tools, shows the one that the address names, and hands each its files.

import { addLedgers, startBudget } from "./budget/tool.js";
import { addPictures, startDigits } from "./digits/tool.js";
import { byId } from "./shared/dom.js";
import { onFilesGiven } from "./shared/files.js";

const TOOLS = { budget: addLedgers, digits: addPictures };

const currentTool = () => (location.hash === "#digits" ? "digits" : "budget");

function showTool() {
  for (const name of Object.keys(TOOLS)) {
    const current = name === currentTool();
    byId(`${name}-tool`).hidden = !current;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = current ? "page" : null;
  }
}

function toolFor(file) {
  if (file.type.startsWith("image/")) return "digits";
  return /\.(csv|tsv|xls[xmb]?|ods)$/i.test(file.name) ? "budget" : currentTool();
}

function openFiles(files) {
  for (const [name, given] of Map.groupBy(files, toolFor)) {
    location.hash = name;
    TOOLS[name](given);
  }
}

addEventListener("hashchange", showTool);
onFilesGiven(openFiles);
showTool();
startDigits();
startBudget();
