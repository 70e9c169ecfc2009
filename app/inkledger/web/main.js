// Starts the tools, shows the one that the address names, and hands each its files.

import { addLedgers, startBudget } from "./budget/tool.js";
import { Desk } from "./ink/desk.js";
import { DIGITS } from "./ink/digits.js";
import { NUMBERS } from "./ink/numbers.js";
import { button, byId } from "./shared/dom.js";
import { onFilesGiven } from "./shared/files.js";
import { clearAlert, raiseAlert } from "./shared/notices.js";

const digits = new Desk(byId("digits-tool"), DIGITS);
const numbers = new Desk(byId("numbers-tool"), NUMBERS);
const TOOLS = { budget: addLedgers, digits: digits.add, numbers: numbers.add };

const currentTool = () =>
  Object.keys(TOOLS).find((name) => location.hash === `#${name}`) ?? "budget";
const isPicture = (file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);
const isSpreadsheet = (file) => /\.(csv|tsv|xls[xmb]?|ods)$/i.test(file.name);

function showTool() {
  for (const name of Object.keys(TOOLS)) {
    const current = name === currentTool();
    byId(`${name}-tool`).hidden = !current;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = current ? "page" : null;
  }
}

function openIn(name, files) {
  clearAlert();
  location.hash = name;
  TOOLS[name](files);
}

/** A folder of pictures often holds a list of them too, which is no ledger. */
function openFiles(files, { fromFolder }) {
  const [tool, pictures] = [currentTool(), files.filter(isPicture)];
  const others = files.filter((file) => !isPicture(file));
  if (!files.length) raiseAlert(new Error("That folder has no files in it."));
  else if (tool !== "budget") {
    const own =
      fromFolder && pictures.length ? pictures : files.filter((file) => !isSpreadsheet(file));
    openIn(own.length ? tool : "budget", own.length ? own : files);
  } else if (fromFolder && pictures.length > others.length) openIn("digits", pictures);
  else {
    if (others.length) openIn("budget", others);
    if (pictures.length) refuse(pictures);
  }
}

function refuse(pictures) {
  const what = pictures.length > 1 ? "These are pictures" : "This is a picture";
  raiseAlert(
    new Error(
      `${what}, and a ledger must be a CSV or Excel file. Export one from your finance system.`,
    ),
    button(".link", "Read as handwritten digits", () => openIn("digits", pictures)),
    button(".link", "Read as handwritten numbers", () => openIn("numbers", pictures)),
  );
}

addEventListener("hashchange", showTool);
byId("expected").onchange = numbers.readAgain;
onFilesGiven(openFiles);
showTool();
startBudget();
