// The lines worth checking, one at a time, beside the totals that their answers move.

import { button, byId, fill, h, outdated } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { AnswerForm } from "./answer-form.js";
import { answersOf, giveAnswer, withdrawAnswer } from "./answers.js";
import { changed } from "./changes.js";
import { Chart } from "./chart.js";

const card = byId("review-line");
const chart = new Chart(byId("review-chart"), { rowsAtFirst: 8 });
const skipped = new Set();
// It stays put while new results arrive, so that Enter accepts exactly what was read.
let current;
let results = {};

/** Brings the whole line into view, ready for the keyboard. */
export function enterReview() {
  card.querySelector("[aria-expanded=true]")?.focus({ preventScroll: true });
  if (card.getBoundingClientRect().bottom > innerHeight) byId("views").scrollIntoView();
}

export function drawReview(source, label) {
  const { value: result, pending } = source.labelling;
  if (outdated(byId("review"), source, source.options)) {
    skipped.clear();
    current = undefined;
    results = {};
  }
  if (result !== results.latest) results = { latest: result, before: results.latest };

  const answers = answersOf(source);
  const answered = new Set(answers.map(({ line }) => line));
  const waiting = result.review.filter(({ line }) => !answered.has(line) && !skipped.has(line));
  if (!current || answered.has(current.line) || skipped.has(current.line)) [current] = waiting;
  if (outdated(card, current, answers.length, !current && pending)) {
    drawLine(source, label, answers.at(-1));
  }
  drawTotals(label, pending);
}

function drawLine(source, label, lastAnswer) {
  const hadFocus = card.contains(document.activeElement);
  const undo = () => {
    if (!lastAnswer) return;
    // Its cells are those of the columns that were chosen then.
    const sameColumns = String(lastAnswer.columns) === String(source.summary.columns.text);
    current = sameColumns ? lastAnswer.shown : undefined;
    withdrawAnswer(lastAnswer);
  };
  const undoButton = button(".quiet", ["Undo", h("kbd", "U")], undo, { disabled: !lastAnswer });
  if (!current) {
    fill(card, nothingLeft(source, undoButton));
    card.firstChild.onkeydown = ({ key }) => key === "u" && undo();
    if (hadFocus) card.firstChild.focus();
    return;
  }

  const line = current;
  const skip = () => {
    skipped.add(line.line);
    changed();
  };
  const form = new AnswerForm(source, line, {
    label,
    save: (labels) => giveAnswer(source, line, labels),
    saveText: "Accept",
    actions: [button("", ["Skip", h("kbd", "S")], skip), undoButton],
    shortcuts: { s: skip, u: undo },
  });
  const keys = h("p.keys.muted", h("kbd", "↑"), h("kbd", "↓"), "move between labels");
  fill(card, h("header.card-head", h("h2", "Are these labels right?"), keys), form.element);
  if (!hadFocus) return;
  form.focus();
  const { top, bottom } = card.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight)
    card.scrollIntoView({ block: top < 0 ? "start" : "nearest" });
}

function nothingLeft(source, undoButton) {
  const again = () => {
    skipped.clear();
    changed();
  };
  const [title, words] = source.labelling.pending
    ? ["Choosing the next lines…", "The model is learning from your answers."]
    : skipped.size
      ? ["You skipped the rest", "Answer one of them, and more lines follow."]
      : ["Every wording has an answer", "Download the workbook to keep them."];
  return h(
    "div.stack",
    { tabIndex: -1 },
    h("h2", title),
    h("p.muted", words),
    h("div.actions", skipped.size > 0 && button("", "Show the skipped lines", again), undoButton),
  );
}

function drawTotals(label, pending) {
  const { latest, before } = results;
  const was = new Map(before?.totals[label].map((total) => [total.class, total.amount]));
  const bar = ({ class: key, amount, low, high }) => {
    const change = Math.round(amount - (was.get(key) ?? amount));
    return { key, amount, low, high, change };
  };
  chart.draw(latest.totals[label].map((total) => ({ class: total.class, bars: [bar(total)] })));
  byId("review-totals").ariaBusy = pending;
  byId("review-count").textContent = latest.file.answered
    ? `${count(latest.file.answered, "line")} answered. Each one teaches the lines like it.`
    : "Each answer teaches the lines like it. Those that settle the most come first.";
}
