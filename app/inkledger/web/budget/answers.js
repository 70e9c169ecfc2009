// The classes that a person has given to lines. They outlive their file, until they are cleared.

import { changed } from "./changes.js";
import * as storage from "./storage.js";

const answers = new Map();

// A line's number means something only in the same bytes, read from the same sheets.
const tableOf = (source) => [source.id, ...(source.options.sheet ?? [])].join("/");
const keyOf = ({ table, line }) => `${line} ${table}`;

export const answerCount = () => answers.size;

/** Oldest first. */
export const answersOf = (source) =>
  [...answers.values()].filter((answer) => answer.table === tableOf(source));

export function giveAnswer(source, line, labels) {
  const forUndo = { shown: line, columns: source.summary.columns.text };
  const answer = { table: tableOf(source), line: line.line, labels, at: Date.now(), ...forUndo };
  answers.delete(keyOf(answer));
  answers.set(keyOf(answer), answer);
  storage.write("answers", keyOf(answer), answer);
  changed();
}

export function withdrawAnswer(answer) {
  answers.delete(keyOf(answer));
  storage.erase("answers", keyOf(answer));
  changed();
}

export async function restoreAnswers() {
  const kept = await storage.readAll("answers");
  for (const answer of kept.sort((a, b) => a.at - b.at)) answers.set(keyOf(answer), answer);
}

export function clearAnswers() {
  answers.clear();
  return storage.eraseAll("answers");
}
