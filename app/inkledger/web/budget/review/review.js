// The lines worth checking, one at a time, beside the totals that their answers move.

import { button, byId, fill, h, outdated } from "../../shared/dom.js";
import { count } from "../../shared/format.js";
import { AnswerForm } from "./answer-form.js";
import { answersOf, giveAnswer, undoAnswer } from "../work/answers.js";
import { changed } from "../work/redraw.js";
import { Chart } from "../bars/chart.js";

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
  const { value: result, pending, problem } = source.labelling;
  if (outdated(byId("review"), source, JSON.stringify(source.options))) {
    skipped.clear();
    current = undefined;
    results = {};
  }
  if (result !== results.latest) results = { latest: result, before: results.latest };

  const answers = answersOf(source);
  const passed = new Set([...answers.map(({ place }) => place), ...skipped]);
  if (!current || passed.has(current.place)) {
    current = result.review.find(({ place }) => !passed.has(place));
  }
  if (outdated(card, current, answers.at(-1), !current && (problem ?? pending))) {
    drawLine(source, label, answers.at(-1));
  }
  drawTotals(label, pending);
}

function drawLine(source, label, lastAnswer) {
  const hadFocus = card.contains(document.activeElement);
  const undo = () => {
    if (!lastAnswer) return;
    // Its cells are those of the columns that were chosen then.
    const sameColumns = JSON.stringify(lastAnswer.options) === JSON.stringify(source.options);
    current = sameColumns ? lastAnswer.shown : undefined;
    undoAnswer(lastAnswer);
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
    skipped.add(line.place);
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
  const [title, words] = whyNoneIsLeft(source.labelling);
  return h(
    "div.stack",
    { tabIndex: -1 },
    h("h2", title),
    h("p.muted", words),
    h("div.actions", skipped.size > 0 && button("", "Show the skipped lines", again), undoButton),
  );
}

function whyNoneIsLeft({ pending, problem }) {
  if (pending) return ["Choosing the next lines…", "The model is learning from your answers."];
  if (problem) return ["The next lines have not come", "Your answers are kept in this browser."];
  if (skipped.size) return ["You skipped the rest", "Answer one of them, and more lines follow."];
  return ["Nothing is left to check", "Download the workbook to keep your answers."];
}

function drawTotals(label, pending) {
  const { latest, before } = results;
  const was = new Map(before?.totals[label].map((total) => [total.class, total.amount]));
  const bar = ({ class: key, amount, low, high }) => {
    const change = before && Math.round(amount - (was.get(key) ?? 0));
    return { key, amount, low, high, change };
  };
  chart.draw(latest.totals[label].map((total) => ({ class: total.class, bars: [bar(total)] })));
  byId("review-totals").ariaBusy = pending;
  byId("review-count").textContent = latest.file.answered
    ? `${count(latest.file.answered, "line")} answered. Each one teaches the lines like it.`
    : "Each answer teaches the lines like it. Those that settle the most come first.";
}
