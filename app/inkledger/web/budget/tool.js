// The budget tool: takes files in, and draws whichever view is chosen whenever anything changes.

import { begin } from "../shared/activity.js";
import { request } from "../shared/api.js";
import { byId, offer } from "../shared/dom.js";
import { SPREADSHEETS, chooseFiles, download } from "../shared/files.js";
import { count, useCurrency } from "../shared/format.js";
import { patiently, raiseAlert } from "../shared/notices.js";
import { tabs } from "../shared/tabs.js";
import { offerToClear } from "./clearing.js";
import { drawChanges } from "./compare/changes.js";
import { drawCompare } from "./compare/compare.js";
import { startQuestion } from "./compare/question.js";
import { drawFileBar } from "./file-bar.js";
import { askForModel } from "./model.js";
import { labelName } from "./names.js";
import { drawOneLine, startOneLine } from "./one-line.js";
import { drawPlan } from "./plan/plan.js";
import { drawReview, enterReview } from "./review/review.js";
import { drawSpending } from "./spending.js";
import { drawState } from "./states.js";
import { drawSummary } from "./summary.js";
import { answerCount, restoreAnswers } from "./work/answers.js";
import { choices, choose, restoreChoices, unfiltered } from "./work/choices.js";
import { keepLabelled } from "./work/labelling.js";
import { changed, onChange } from "./work/redraw.js";
import { fileFrom } from "./work/requests.js";
import { activeLedger, addSource, readyLedgers, restoreSources } from "./work/sources.js";

const BY_LABEL = {
  spending: drawSpending,
  compare: drawCompare,
  changes: drawChanges,
  review: drawReview,
};

const restored = Promise.all([restoreChoices(), restoreAnswers(), restoreSources()]);
const markView = tabs(byId("views"), (view) => choose({ view }));

export async function startBudget() {
  byId("choose-ledgers").onclick = byId("add-ledgers").onclick = () =>
    chooseFiles({ accept: SPREADSHEETS, multiple: true }, addLedgers);
  byId("try-example").onclick = patiently(openExample);
  byId("clear").onclick = byId("clear-kept").onclick = offerToClear;
  byId("download-workbook").onclick = patiently(() => save("xlsx"));
  byId("download-csv").onclick = patiently(() => save("csv"));
  byId("label").onchange = ({ target }) => choose({ label: target.value, subject: "" });
  // Only a real click, since the arrow keys must be free to pass over this tab.
  byId("review-tab").addEventListener("click", ({ isTrusted }) => isTrusted && enterReview());
  startQuestion();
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
      raiseAlert(new Error(`${file.name} could not be opened. Choose it again.`));
    }
  }
  task.end();
  if (opened.length) choose({ ...unfiltered(), source: opened[0].id, view: "spending" });
}

async function openExample() {
  const example = async (name) =>
    new File([await request(`static/examples/${name}`, { as: "blob" })], name);
  const [ledger, pupils] = await Promise.all(["ledger.csv", "pupils.csv"].map(example));
  await addLedgers([ledger]);
  activeLedger().update({ pupilsFrom: pupils });
  choose({ perPupil: true });
}

async function save(format) {
  const source = activeLedger();
  const stem = source.name.replace(/(-labelled)?(\.\w+)?$/, "");
  const call = { query: { format, file: source.name }, doing: "Writing the labelled file" };
  download(
    await fileFrom("classify", [...new Set([...readyLedgers(), source])], call),
    `${stem}-labelled.${format}`,
  );
}

function draw() {
  keepLabelled();
  const source = activeLedger();
  const result = !source?.needsHelp && source?.labelling.value;
  const view = viewOf(source, result);
  const focused = document.activeElement;
  useCurrency(source?.labelling.value?.file.currency ?? "$");

  byId("welcome").hidden = Boolean(source);
  byId("ledger").hidden = !source;
  byId("labelled").hidden = !result;
  byId("label-field").hidden = !(view in BY_LABEL);
  byId("question").hidden = view !== "compare" && view !== "changes";
  byId("clear-kept").hidden = !answerCount();
  byId("clear-kept").textContent = `Clear ${count(answerCount(), "answer")}`;
  for (const name of [...Object.keys(BY_LABEL), "plan", "one-line"]) {
    byId(name).hidden = name !== view;
  }
  markView(view);
  drawFileBar();
  drawState(source, { alone: !view });

  if (view === "one-line") drawOneLine({ alone: !source });
  if (view === "plan") drawPlan(source);
  if (result) {
    drawSummary(source);
    BY_LABEL[view]?.(source, drawLabels(Object.keys(result.classes)));
  }
  const now = document.activeElement;
  if (focused !== document.body && (now === document.body || !now.checkVisibility())) rescueFocus();
}

/** A file that cannot be read as it stands shows its plan, whichever view was chosen. */
function viewOf(source, result) {
  if (!source) return "one-line";
  if (result) return choices.view;
  return source.preview && (source.needsHelp || choices.view === "plan") ? "plan" : null;
}

/** Returns the label to show, which the served model is sure to have. */
function drawLabels(labels) {
  const options = labels.map((label) => [label, labelName(label)]);
  return offer(byId("label"), options, labels.includes(choices.label) ? choices.label : labels[0])
    .value;
}

/** When the focused control goes away, the keyboard carries on from the top of what replaced it. */
function rescueFocus() {
  const places = document.querySelectorAll(
    "#ledger-state > *, #questions > *, #views [tabindex='0'], #choose-ledgers",
  );
  [...places].find((place) => place.checkVisibility())?.focus({ preventScroll: true });
}
