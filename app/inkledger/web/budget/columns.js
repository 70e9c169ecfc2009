// Asks how a file should be read: when the person wants a change, or when the server cannot tell.

import { cancelButton, dialog, form } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { wordsOf } from "../shared/notices.js";

const QUESTIONS = {
  amount: [
    "Which column holds the amount?",
    "Tick more than one to add them, as with salary and benefits.",
  ],
  text: [
    "Which columns describe each line?",
    "Their words decide the labels. Leave out names of people.",
  ],
  sheet: ["Which sheets hold the ledger?"],
  decimal: ["Which mark comes before the cents?"],
};
const MARKS = { ".": "A point, as in 1,234.50", ",": "A comma, as in 1.234,50" };

function ticks(name, offered, chosen = []) {
  const type = name === "decimal" ? "radio" : "checkbox";
  const boxes = offered.map((value) =>
    h("input", { type, name, value, checked: chosen.includes(value) }),
  );
  const requireOne = () =>
    boxes[0]?.setCustomValidity(boxes.some((box) => box.checked) ? "" : "Tick at least one.");
  requireOne();
  const words = (box) => (name === "decimal" ? MARKS[box.value] : box.value);
  return h(
    "div.ticks",
    { onchange: requireOne },
    boxes.map((box) => h("label", box, words(box))),
  );
}

export async function changeColumns(source, columns) {
  const amounts = [...new Set([...columns.amount_candidates, ...columns.amount])];
  const group = (name, offered) => {
    const [question, hint] = QUESTIONS[name];
    return h(
      "fieldset",
      h("legend", question),
      h("p.muted", hint),
      ticks(name, offered, columns[name]),
    );
  };
  const ticked = await dialog(`Columns of ${source.name}`, (close) =>
    form(
      close,
      amounts.length > 0 && group("amount", amounts),
      group(
        "text",
        columns.all.filter((column) => !columns.amount.includes(column)),
      ),
      h("div.actions", h("button.primary", "Apply"), cancelButton(close)),
    ),
  );
  if (!ticked) return;
  source.readWith({
    ...source.options,
    amount: ticked.getAll("amount"),
    text: ticked.getAll("text"),
  });
}

export const isQuestion = (problem) => problem.option in QUESTIONS && problem.choices.length > 0;

export function questionCard(source, problem) {
  const { option, choices } = problem;
  const [question, hint = wordsOf(problem)] = QUESTIONS[option];
  const answer = (ticked) =>
    source.readWith({ ...source.options, [option]: ticked.getAll(option) });
  return h(
    "div.card.state",
    form(
      answer,
      h("fieldset", h("legend", h("h1", question)), h("p.muted", hint), ticks(option, choices)),
      h("div.actions", h("button.primary", "Continue")),
    ),
  );
}
