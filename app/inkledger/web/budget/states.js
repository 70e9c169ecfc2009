// What is shown while a ledger has no fresh results: a wait or a failure.

import { button, byId, fill, h, outdated } from "../shared/dom.js";
import { problemNotice, wordsOf } from "../shared/notices.js";
import { settledForm } from "./plan/forms.js";
import { encodingQuestion } from "./plan/questions.js";
import { changed } from "./work/redraw.js";
import { UNTOLD, earlierSources, removeSource } from "./work/sources.js";

/** With something else on show, a failure is only a banner. */
export function drawState(source, { alone }) {
  const query = source?.preview && !source.reading.problem ? source.labelling : source?.reading;
  const { problem } = query ?? {};
  if (!outdated(byId("ledger-state"), source, alone, problem)) return;
  const card = alone && (problem ? failureCard(source, query) : waitingCard(source));
  fill(byId("ledger-state"), card && Object.assign(card, { tabIndex: -1 }));
  fill(byId("ledger-problem"), !alone && query === source?.labelling && problemNotice(query ?? {}));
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

function failureCard(source, { problem, retry }) {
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
    problem.option === "--encoding" && settledForm(source, [encodingQuestion(source)]),
    h(
      "div.actions",
      problem.passing && button(".primary", "Try again", retry),
      chosen &&
        !problem.passing &&
        button(".primary", "Undo my choices", () => source.update(UNTOLD)),
      button("", "Close this file", close(source)),
      earlierSources().map((file) => button("", `Close ${file.name}`, close(file))),
    ),
  );
}
