// Says what went wrong, or what is worth knowing.

import { button, byId, fill, h } from "./dom.js";

// The server's advice about a command-line flag is of no use here: the page has a control for it.
const FLAG_ADVICE = /[;.] [^;.]* with --[a-z]+\b[^;]*$/;

export const wordsOf = (problem) => problem.message.replace(FLAG_ADVICE, ".");

export const notice = (kind, words, ...actions) =>
  h(`div.notice.${kind}`, { role: kind === "bad" ? "alert" : "note" }, h("p", words), actions);

/** The problem of a Query, if it has one. */
export const problemNotice = ({ problem, retry }) =>
  problem &&
  notice("bad", wordsOf(problem), problem.passing && button(".link", "Try again", retry));

/** For a failure that has no place of its own on the page. */
export function raiseAlert(problem) {
  const alerts = byId("alerts");
  fill(
    alerts,
    notice(
      "bad",
      wordsOf(problem),
      button(".link", "Dismiss", () => fill(alerts)),
    ),
  );
}

/** A click handler that takes no second click until `action` ends, and reports its failure. */
export function patiently(action) {
  return async ({ currentTarget: control }) => {
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    await action().catch(raiseAlert);
    control.ariaBusy = null;
  };
}
