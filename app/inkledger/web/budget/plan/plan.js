// How the file on show is read: its open questions, its sums, what can be changed, and its rows.

import { button, byId, fill, h, outdated } from "../../shared/dom.js";
import { chooseTable } from "../../shared/files.js";
import { notice, wordsOf } from "../../shared/notices.js";
import { UNTOLD } from "../work/sources.js";
import { filtersOf } from "./filters.js";
import { openForm, settledForm } from "./forms.js";
import { openQuestions, settledQuestions } from "./questions.js";
import { drawSums } from "./sums.js";
import { previewTable } from "./table.js";

// For each file, the last choices with which it could be read.
const lastSound = new WeakMap();

export function drawPlan(source) {
  const { preview, reading, options, asked, chartFile } = source;
  byId("plan").ariaBusy = reading.pending;
  if (reading.pending) return;
  if (!reading.problem) lastSound.set(source, { options, asked, chartFile });
  const hasSums = Boolean(preview.reconciliation) && !reading.problem && source.hasAmounts;
  byId("plan-sums").hidden = !hasSums;
  if (hasSums) drawSums(byId("sums"), source);
  if (!outdated(byId("plan"), preview, reading.problem)) return;

  const open = openQuestions(source);
  fill(
    byId("questions"),
    reading.problem && refusal(source),
    open.length > 0 && openForm(source, open),
  );
  fill(
    byId("settings"),
    settledForm(source, settledQuestions(source)),
    filtersOf(source),
    extras(source),
  );
  fill(byId("preview"), previewTable(source));
}

function refusal(source) {
  const { problem, retry } = source.reading;
  const undo = () => source.update(lastSound.get(source) ?? UNTOLD);
  const action = problem.passing ? ["Try again", retry] : ["Undo that change", undo];
  return Object.assign(notice("bad", wordsOf(problem), button(".link", ...action)), {
    tabIndex: -1,
  });
}

function extras(source) {
  const { chartFile, options } = source;
  const addChart = () => chooseTable((file) => source.update({ chartFile: file }));
  const isTold = chartFile || Object.values(options).flat().some(Boolean);
  return h(
    "div.actions.links",
    chartFile
      ? button(".link", `Stop using ${chartFile.name}`, () =>
          source.update({ chartFile: undefined }),
        )
      : button(".link", "Add your own list of codes and titles", addChart),
    isTold && button(".link", "Undo all my choices", () => source.update(UNTOLD)),
  );
}
