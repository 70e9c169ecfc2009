// Says what went wrong, or what is worth knowing.

import { button, byId, fill, h } from "./dom.js";

const OPTION = /(?<=^|\s)--([a-z][a-z-]*)/g;
const SETTING = / \(INKLEDGER_\w+\)\.?/g;
const CONTROLS = { matching: "the search", where: "the filter", from: "From", to: "To" };

/** The server's words, less its advice about options and settings: the page has controls. */
export function plainly(message) {
  const [first, ...rest] = message.split(/(?<=[.;])\s+(?=[A-Za-z])/);
  const words = [first, ...rest.filter((clause) => !clause.match(OPTION))]
    .join(" ")
    .replace(/;$/, ".")
    .replace(OPTION, (_, name) => CONTROLS[name] ?? `the ${name} setting`)
    .replace(SETTING, ". Whoever runs Inkledger can raise that limit.");
  return first.startsWith("--") ? words[0].toUpperCase() + words.slice(1) : words;
}

export const wordsOf = (problem) => plainly(problem.message);

export const notice = (kind, words, ...actions) =>
  h(`div.notice.${kind}`, { role: kind === "bad" ? "alert" : "note" }, h("p", words), actions);

/** The problem of a Query, if it has one. */
export const problemNotice = ({ problem, retry }) =>
  problem &&
  notice("bad", wordsOf(problem), problem.passing && button(".link", "Try again", retry));

/** For a failure that has no place of its own on the page. It stays until the next attempt. */
export function raiseAlert(problem, ...actions) {
  const dismiss = button(".link", "Dismiss", clearAlert);
  fill(byId("alerts"), notice("bad", wordsOf(problem), actions, dismiss));
}

export const clearAlert = () => fill(byId("alerts"));

/** A click handler that takes no second click until `action` ends, and reports its failure. */
export function patiently(action) {
  return async ({ currentTarget: control }) => {
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    clearAlert();
    await action().catch(raiseAlert);
    control.ariaBusy = null;
  };
}
