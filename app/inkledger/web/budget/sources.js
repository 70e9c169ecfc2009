// The open files, and the part each plays: a ledger to label, or earlier answers to carry over.

import { Query } from "../shared/query.js";
import { changed } from "./changes.js";
import { choices } from "./choices.js";
import * as storage from "./storage.js";

export const sources = [];

class Source {
  options = {}; // How to read it: amount, text, sheet and decimal.
  summary; // What the server last said of it.
  role; // "ledger" or "earlier", once the person has said.
  labelling = new Query(changed);
  glance = new Query(changed);

  constructor(record, content) {
    Object.assign(this, record, { content });
  }

  update(fields) {
    Object.assign(this, fields);
    if (!sources.includes(this)) return;
    const { id, name, added, options, summary, role } = this;
    storage.write("sources", id, { id, name, added, options, summary, role });
  }

  readWith(options) {
    this.update({ options });
    this.labelling.forget();
    changed();
  }

  get hasOwnAnswers() {
    return this.summary?.answered > this.summary?.carried;
  }

  /** A workbook of ours beside a plain export is there for its answers, unless it resumes it. */
  get isEarlier() {
    const others = sources.filter((other) => other !== this && other.role !== "earlier");
    if (this.role) return this.role === "earlier" && others.length > 0;
    const exports = others.filter((other) => other.summary?.classified === false);
    const reviewed = this.summary?.classified && this.hasOwnAnswers;
    return Boolean(reviewed) && exports.length > 0 && !exports.some((one) => this.#resumes(one));
  }

  #resumes({ added, summary }) {
    const { lines, total } = this.summary;
    return added < this.added && summary.lines === lines && summary.total === total;
  }
}

export const ledgers = () => sources.filter((source) => !source.isEarlier);
export const earlierSources = () => sources.filter((source) => source.isEarlier);
export const activeLedger = () => ledgers().find(({ id }) => id === choices.source) ?? ledgers()[0];

/** Opens a copy, since the original may be edited or deleted while the work goes on. */
export async function addSource(file, added) {
  const content = new Blob([await file.arrayBuffer()]);
  const id = await fingerprint(content);
  const same = sources.find((source) => source.id === id);
  if (same) return same;
  // A mended file takes the place of the one that failed.
  const failed = sources.find(
    (one) => one.name === file.name && one.labelling.problem && !one.summary,
  );
  if (failed) removeSource(failed);
  const source = new Source({ id, name: freeName(file.name), added }, content);
  sources.push(source);
  storage.write("contents", id, content);
  source.update({});
  return source;
}

export function removeSource(source) {
  sources.splice(sources.indexOf(source), 1);
  source.labelling.forget();
  storage.erase("sources", source.id);
  storage.erase("contents", source.id);
}

export async function restoreSources() {
  for (const record of (await storage.readAll("sources")).sort((a, b) => a.added - b.added)) {
    const content = await storage.read("contents", record.id);
    if (content) sources.push(new Source(record, content));
  }
}

export async function clearSources() {
  for (const source of [...sources]) removeSource(source);
  await Promise.all([storage.eraseAll("sources"), storage.eraseAll("contents")]);
}

function freeName(given) {
  // A browser escapes these in an upload's name, and the server cuts a long one short.
  const plain = given.replace(/["\\\r\n]/g, "'").slice(-150);
  let name = plain;
  for (let copy = 2; sources.some((source) => source.name === name); copy++) {
    name = plain.replace(/(\.\w+)?$/, ` (${copy})$1`);
  }
  return name;
}

// Two multiplicative hashes, because `crypto.subtle` is absent on a plain http:// address.
async function fingerprint(content) {
  const reader = content.stream().getReader();
  let [first, second] = [0x811c9dc5, 1];
  for (let piece; (piece = (await reader.read()).value);) {
    for (let at = 0; at < piece.length; at++) {
      first = Math.imul(first ^ piece[at], 0x01000193);
      second = Math.imul(second ^ (second >>> 15) ^ piece[at], 0x9e3779b1);
    }
  }
  return [content.size, first >>> 0, second >>> 0].join("-");
}
