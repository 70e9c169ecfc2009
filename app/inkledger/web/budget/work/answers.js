// The classes that a person has given to lines. They outlive their file, until they are cleared.

import { changed } from "./redraw.js";
import * as storage from "./storage.js";

const answers = new Map();

const keyOf = ({ file, place }) => `${file} ${place}`;

storage.watch("answers", (key, answer) => {
  if (answer) answers.set(key, answer);
  else answers.delete(key);
  changed();
});

export const answerCount = () => answers.size;

/** Oldest first. */
export const answersOf = (source) =>
  [...answers.values()].filter(({ file }) => file === source.id).sort((a, b) => a.at - b.at);

export function giveAnswer(source, line, labels) {
  const answer = { file: source.id, place: line.place, labels, at: Date.now() };
  const forUndo = { replaced: answers.get(keyOf(answer)), shown: line, options: source.options };
  keep({ ...answer, ...forUndo });
  changed();
}

/** Goes back to the answer that this one replaced, if there was one. */
export function undoAnswer(answer) {
  if (answer.replaced) keep(answer.replaced);
  else erase(keyOf(answer));
  changed();
}

export const clearAnswers = () => Promise.all([...answers.keys()].map(erase));

export async function restoreAnswers() {
  for (const answer of await storage.readAll("answers")) answers.set(keyOf(answer), answer);
}

function keep(answer) {
  answers.set(keyOf(answer), answer);
  storage.write("answers", keyOf(answer), answer);
}

function erase(key) {
  answers.delete(key);
  return storage.erase("answers", key);
}
