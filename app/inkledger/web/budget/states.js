// What is shown while a ledger has no fresh results: a wait, a question or a failure.

import { button, byId, fill, h, outdated } from "../shared/dom.js";
import { problemNotice, wordsOf } from "../shared/notices.js";
import { changed } from "./changes.js";
import { isQuestion, questionCard } from "./columns.js";
import { earlierSources, removeSource } from "./sources.js";

export function drawState(source) {
  const { value, problem } = source?.labelling ?? {};
  if (!outdated(byId("ledger-state"), source, Boolean(value), problem)) return;
  fill(byId("ledger-state"), source && !value && stateCard(source));
  fill(byId("ledger-problem"), value && problemNotice(source.labelling));
}

function stateCard(source) {
  const { problem } = source.labelling;
  const card = !problem ? waitingCard : isQuestion(problem) ? questionCard : failureCard;
  return Object.assign(card(source, problem), { tabIndex: -1 });
}

const waitingCard = (source) =>
  h(
    "div.card.state.stack",
    h("h1", `Reading ${source.name}`),
    h("p.muted", "Finding its columns, then labelling every line."),
    h(
      "div.skeleton.waiting",
      Array.from({ length: 6 }, () => h("span")),
    ),
  );

function failureCard(source, problem) {
  const close = (file) => () => {
    removeSource(file);
    changed();
  };
  const chosen = Object.keys(source.options).length > 0;
  return h(
    "div.card.state.stack",
    { role: "alert" },
    h("h1", problem.passing ? "That did not go through" : "This file could not be labelled"),
    h("p", wordsOf(problem)),
    h(
      "p.muted",
      problem.passing
        ? "Your files and answers are still here."
        : "Mend the file and drop it again, or drop another.",
    ),
    h(
      "div.actions",
      problem.passing && button(".primary", "Try again", source.labelling.retry),
      chosen &&
        !problem.passing &&
        button(".primary", "Choose the columns again", () => source.readWith({})),
      button("", "Close this file", close(source)),
      earlierSources().map((file) => button("", `Close ${file.name}`, close(file))),
    ),
  );
}
