// The budget tool: takes files in, and draws whichever view is chosen whenever anything changes.

import { begin } from "../shared/activity.js";
import { request } from "../shared/api.js";
import { byId, fill, option, outdated } from "../shared/dom.js";
import { download, onFilesChosen } from "../shared/files.js";
import { count } from "../shared/format.js";
import { patiently, raiseAlert } from "../shared/notices.js";
import { tabs } from "../shared/tabs.js";
import { answerCount, restoreAnswers } from "./answers.js";
import { changed, onChange } from "./changes.js";
import { choices, choose, restoreChoices, unfiltered } from "./choices.js";
import { offerToClear } from "./clearing.js";
import { drawCompare, loadPupilsLater, startCompare } from "./compare.js";
import { drawFileBar } from "./file-bar.js";
import { keepLabelled } from "./labelling.js";
import { askForModel } from "./model.js";
import { labelName } from "./names.js";
import { drawOneLine, startOneLine } from "./one-line.js";
import { fileFrom } from "./requests.js";
import { drawReview, enterReview } from "./review.js";
import { activeLedger, addSource, restoreSources } from "./sources.js";
import { drawSpending } from "./spending.js";
import { drawState } from "./states.js";
import { drawSummary } from "./summary.js";

const VIEWS = { spending: drawSpending, compare: drawCompare, review: drawReview };

const restored = Promise.all([restoreChoices(), restoreAnswers(), restoreSources()]);
const markView = tabs(byId("views"), (view) => choose({ view }));

export async function startBudget() {
  onFilesChosen("ledger-input", ["choose-ledgers", "add-ledgers"], addLedgers);
  byId("try-example").onclick = patiently(openExample);
  byId("clear").onclick = byId("clear-kept").onclick = offerToClear;
  byId("download-workbook").onclick = patiently(() => save("xlsx"));
  byId("download-csv").onclick = patiently(() => save("csv"));
  byId("label").onchange = ({ target }) => choose({ label: target.value });
  // Only a real click, since the arrow keys must be free to pass over this tab.
  byId("review-tab").addEventListener("click", ({ isTrusted }) => isTrusted && enterReview());
  startCompare();
  startOneLine();
  askForModel();
  await restored;
  onChange(draw);
  changed();
}

export async function addLedgers(files) {
  await restored;
  const [added, task, opened] = [Date.now(), begin("Opening"), []];
  for (const file of files) {
    try {
      opened.push(await addSource(file, added));
    } catch {
      raiseAlert(new Error(`${file.name} could not be opened. If it is a folder, drop its files.`));
    }
  }
  task.end();
  if (opened.length) choose({ ...unfiltered(), source: opened[0].id, view: "spending" });
}

async function openExample() {
  const example = async (name) => new File([await request(`static/examples/${name}`)], name);
  const [ledger, pupils] = await Promise.all(["ledger.csv", "pupils.csv"].map(example));
  await addLedgers([ledger]);
  loadPupilsLater(activeLedger(), pupils);
}

async function save(format) {
  const source = activeLedger();
  const stem = source.name.replace(/(-labelled)?(\.\w+)?$/, "");
  const call = { query: { format }, doing: "Writing the labelled file" };
  download(await fileFrom("classify", [source], call), `${stem}-labelled.${format}`);
}

function draw() {
  keepLabelled();
  const source = activeLedger();
  const result = source?.labelling.value;
  const view = source ? result && choices.view : "one-line";
  const focused = document.activeElement;

  byId("welcome").hidden = Boolean(source);
  byId("ledger").hidden = !source;
  byId("labelled").hidden = !result;
  byId("label-field").hidden = view === "one-line";
  byId("clear-kept").hidden = !answerCount();
  byId("clear-kept").textContent = `Clear ${count(answerCount(), "answer")}`;
  for (const name of [...Object.keys(VIEWS), "one-line"]) byId(name).hidden = name !== view;
  markView(view);
  drawFileBar();

  drawState(source);

  if (view === "one-line") drawOneLine({ alone: !source });
  if (result) {
    drawSummary(source);
    VIEWS[view]?.(source, drawLabels(Object.keys(result.classes)));
  }
  const now = document.activeElement;
  if (focused !== document.body && (now === document.body || !now.checkVisibility())) rescueFocus();
}

/** Returns the label to show, which the served model is sure to have. */
function drawLabels(labels) {
  const select = byId("label");
  if (outdated(select, ...labels))
    fill(
      select,
      labels.map((label) => option(label, labelName(label))),
    );
  select.value = labels.includes(choices.label) ? choices.label : labels[0];
  return select.value;
}

/** When the focused control goes away, the keyboard carries on from the top of what replaced it. */
function rescueFocus() {
  const places = document.querySelectorAll(
    "#ledger-state > *, #views [tabindex='0'], #choose-ledgers",
  );
  [...places].find((place) => place.checkVisibility())?.focus({ preventScroll: true });
}
