// Deletes what the browser keeps, once the person has confirmed it.

import { cancelButton, dialog } from "../shared/dialog.js";
import { button, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { notice } from "../shared/notices.js";
import { answerCount, answersOf, clearAnswers } from "./work/answers.js";
import { changed } from "./work/redraw.js";
import { resetChoices } from "./work/choices.js";
import { activeLedger, clearSources, sources } from "./work/sources.js";
import { eraseOldWork } from "./work/storage.js";

export async function offerToClear() {
  const filed = sources.filter((source) => answersWrittenIn(source) > 0);
  const all = filed.reduce((sum, source) => sum + answersWrittenIn(source), answerCount());
  const kept = `${count(sources.length, "file")} and ${count(all, "answer")}`;
  const what = await dialog("Clear your work?", (close) =>
    h(
      "div.stack",
      h("p", `This browser holds ${kept}.`),
      answerCount() > 0 &&
        notice(
          "caution",
          `${count(answerCount(), "answer")} given on this page will be lost, unless you have downloaded the workbook since.`,
        ),
      filed.map((source) =>
        h(
          "p.muted",
          `${source.name} has ${count(answersWrittenIn(source), "answer")} written in it, which apply for as long as it is open. Your own copy of it is not changed.`,
        ),
      ),
      h(
        "div.actions",
        button(".danger", "Clear everything", () => close("everything")),
        answerCount() > 0 &&
          sources.length > 0 &&
          button("", filed.length ? "Clear only the new answers" : "Clear only the answers", () =>
            close("answers"),
          ),
        Object.assign(cancelButton(close), { autofocus: true }),
      ),
    ),
  );
  if (!what) return;
  await clearAnswers();
  if (what === "everything") {
    await clearSources();
    resetChoices();
    eraseOldWork();
  }
  changed();
}

function answersWrittenIn(source) {
  if (!source.isOurs) return 0;
  if (source.isEarlier) return activeLedger().labelling.value?.file.carried ?? 0;
  const { answered = 0, carried = 0 } = source.labelling.value?.file ?? {};
  return Math.max(0, answered - carried - answersOf(source).length);
}
