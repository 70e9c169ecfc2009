// Deletes what the browser keeps, once the person has confirmed it.

import { cancelButton, dialog } from "../shared/dialog.js";
import { button, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { answerCount, clearAnswers } from "./answers.js";
import { changed } from "./changes.js";
import { resetChoices } from "./choices.js";
import { clearSources, sources } from "./sources.js";

export async function offerToClear() {
  const kept = `${count(sources.length, "file")} and ${count(answerCount(), "answer")}`;
  const what = await dialog("Clear your work?", (close) =>
    h(
      "div.stack",
      h(
        "p",
        `This browser holds ${kept}. Answers that are not in a downloaded workbook will be lost.`,
      ),
      h(
        "div.actions",
        button(".danger", "Clear everything", () => close("everything")),
        answerCount() > 0 &&
          sources.length > 0 &&
          button("", "Clear only the answers", () => close("answers")),
        Object.assign(cancelButton(close), { autofocus: true }),
      ),
    ),
  );
  if (!what) return;
  await clearAnswers();
  if (what === "everything") {
    await clearSources();
    resetChoices();
  }
  // A file may have been kept for answers that are now gone.
  for (const source of sources) {
    source.update({ role: undefined, summary: undefined });
    source.readWith({ ...source.options });
  }
  changed();
}
