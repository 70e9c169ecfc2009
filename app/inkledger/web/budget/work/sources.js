// The open files, and the part each plays: a ledger to label, or earlier answers to carry over.

import { Query } from "../../shared/query.js";
import { changed } from "./redraw.js";
import { choices } from "./choices.js";
import * as storage from "./storage.js";

export const sources = [];

/** A file about which the person has said nothing. */
export const UNTOLD = { options: {}, asked: [], chartFile: undefined };

const OUR_COLUMNS = "predictions or answers";

class Source {
  options = {}; // What the person has said about how to read it.
  asked = []; // The questions that those options answer.
  chartFile; // The district's own list of codes.
  role; // "ledger" or "earlier", once the person has said.
  pupils = new Map(); // By the name of a group.
  pupilsFrom; // A file of counts, or the name of a column.
  digest; // What the server calls it, while it has it in memory.
  reading = new Query(changed);
  labelling = new Query(changed);

  constructor(record, content) {
    Object.assign(this, record, { content });
  }

  update(fields) {
    Object.assign(this, fields);
    const { id, name, added, options, asked, chartFile, role, pupils, pupilsFrom } = this;
    const record = { id, name, added, options, asked, chartFile, role, pupils, pupilsFrom };
    if (sources.includes(this)) storage.write("sources", id, record);
    changed();
  }

  /** How the server last read it: its plan, first rows, open questions and sums. */
  get preview() {
    return this.reading.value?.files[0];
  }

  get needsHelp() {
    const { pending, problem } = this.reading;
    return !pending && Boolean(problem || this.preview?.questions.length);
  }

  get isReady() {
    return Boolean(this.preview) && !this.reading.pending && !this.needsHelp;
  }

  /** The names of the columns that have a role. */
  named(role) {
    const columns = this.preview?.plan.columns ?? [];
    return columns.filter((column) => column.role === role).map(({ name }) => name);
  }

  get hasAmounts() {
    return this.named("amount").length + this.named("credit").length > 0;
  }

  /** Whether it was downloaded from here. Unknown until it has been read. */
  get isOurs() {
    return this.preview?.plan.columns.some(({ holds }) => holds === OUR_COLUMNS);
  }

  /** A workbook of ours beside a plain export is there for its answers, unless it resumes it. */
  get isEarlier() {
    const others = sources.filter((other) => other !== this && other.role !== "earlier");
    if (this.role) return this.role === "earlier" && others.length > 0;
    const exports = others.filter((other) => other.isOurs === false);
    return Boolean(this.isOurs) && exports.length > 0 && !exports.some((one) => this.#resumes(one));
  }

  #resumes({ added, preview }) {
    const [own, other] = [this.preview.reconciliation, preview.reconciliation];
    return added < this.added && own?.lines === other?.lines && own?.spending === other?.spending;
  }
}

storage.watch("sources", async (id, record) => {
  const find = () => sources.find((one) => one.id === id);
  const content = record && !find() && (await storage.read("contents", id));
  const source = find();
  if (source && record) Object.assign(source, record);
  else if (source) sources.splice(sources.indexOf(source), 1);
  else if (content) sources.push(new Source(record, content));
  changed();
});

export const ledgers = () => sources.filter((source) => !source.isEarlier);
export const readyLedgers = () => ledgers().filter((source) => source.isReady);
export const earlierSources = () => sources.filter((source) => source.isEarlier);
export const activeLedger = () => ledgers().find(({ id }) => id === choices.source) ?? ledgers()[0];

/** Opens a copy, since the original may be edited or deleted while the work goes on. */
export async function addSource(file, added) {
  const bytes = await file.arrayBuffer();
  const id = fingerprint(bytes);
  const same = sources.find((source) => source.id === id);
  if (same) return same;
  // A mended file takes the place of the one that failed.
  const failed = sources.find((one) => one.name === file.name && one.needsHelp && !one.preview);
  if (failed) removeSource(failed);
  const content = new Blob([bytes]);
  const source = new Source({ id, name: freeName(file.name), added }, content);
  sources.push(source);
  const stored = storage.write("contents", id, content);
  source.update({});
  // A large file takes a while to store, and another tab can open it only then.
  stored.then(() => source.update({}));
  return source;
}

export function removeSource(source) {
  sources.splice(sources.indexOf(source), 1);
  source.reading.forget();
  source.labelling.forget();
  return Promise.all([storage.erase("sources", source.id), storage.erase("contents", source.id)]);
}

export async function restoreSources() {
  for (const record of (await storage.readAll("sources")).sort((a, b) => a.added - b.added)) {
    const content = await storage.read("contents", record.id);
    if (content) sources.push(new Source(record, content));
  }
}

export const clearSources = () => Promise.all([...sources].map(removeSource));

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
function fingerprint(bytes) {
  const words = new Int32Array(bytes, 0, bytes.byteLength >>> 2);
  const rest = Int32Array.from(new Uint8Array(bytes, words.byteLength));
  let [first, second] = [1, 2];
  for (const piece of [words, rest]) {
    for (let at = 0; at < piece.length; at++) {
      first = Math.imul(first ^ (first >>> 13) ^ piece[at], 0x85ebca6b);
      second = Math.imul((second ^ (second >>> 15)) + piece[at], 0x9e3779b1);
    }
  }
  return [bytes.byteLength, first >>> 0, second >>> 0].join("-");
}
