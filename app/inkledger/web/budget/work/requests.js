// The ledger routes. Every request has the options and the answers, and the files or their digests.

import { request } from "../../shared/api.js";
import { answersOf } from "./answers.js";
import { earlierSources } from "./sources.js";

const NOT_KEPT = 409;

/** All that decides how a file is read. */
export const readingOf = ({ id, name, options, chartFile }) => [
  id,
  name,
  options,
  stamp(chartFile),
];

/** All that decides how these files are labelled: while it holds, so does the server's answer. */
export function stateOf(files) {
  const describe = (file) => [readingOf(file), answersOf(file).map(({ at }) => at)];
  return [files.map(describe), earlierSources().map(describe)];
}

/** What tells a File from another, where JSON would make `{}` of both. */
export const stamp = (file) =>
  file instanceof File ? [file.name, file.size, file.lastModified] : file;

export const fileFrom = (route, files, call) => askAbout(route, files, { ...call, as: "blob" });

/** A `bare` call is about how the files are read, so it needs no answers. */
export async function askAbout(route, files, { pupils, bare, earlier, ...call }) {
  const parts = [["options", JSON.stringify(Object.fromEntries(files.map(optionsOf)))]];
  const charts = new Map(files.map(({ chartFile }) => [chartFile?.name, chartFile]));
  for (const chart of charts.values()) if (chart) parts.push(["chart", chart]);
  if (pupils) parts.push(["pupils", pupils]);
  if (!bare) {
    parts.push(["answers", JSON.stringify(files.flatMap(answersToSend))]);
    for (const file of earlier ?? earlierSources()) {
      parts.push(["answers_from", await withItsAnswers(file, call.signal), file.name]);
    }
  }

  const onAnswer = (answer) => {
    const digests = answer.getResponseHeader("X-Ledger-Digests")?.split(",") ?? [];
    for (const [at, file] of files.entries()) file.digest = digests[at];
  };
  const send = (ledgers) => {
    const body = new FormData();
    for (const part of [...ledgers, ...parts]) body.append(...part);
    return request(`budget/${route}`, { ...call, body, onAnswer });
  };
  if (files.every(({ digest }) => digest)) {
    try {
      return await send(files.map(({ digest, name }) => ["kept", `${digest}:${name}`]));
    } catch (problem) {
      if (problem.status !== NOT_KEPT) throw problem;
    }
  }
  return send(files.map(({ content, name }) => ["files", content, name]));
}

// Each file names its charts, since one that is sent would otherwise be for them all.
function optionsOf({ name, options, chartFile }) {
  const chart = [...(options.chart ?? []), ...(chartFile ? [chartFile.name] : [])];
  return [name, { ...options, chart }];
}

const answersToSend = (file) =>
  answersOf(file).map(({ place, labels }) => ({ file: file.name, place, labels }));

/** Answers given on this page are not in the file yet, so the server writes them in first. */
async function withItsAnswers(file, signal) {
  const times = String(answersOf(file).map(({ at }) => at));
  if (!times) return file.content;
  if (file.written?.times !== times) {
    const query = { format: "xlsx", review: 0 };
    const call = { query, earlier: [], signal, doing: `Gathering the answers of ${file.name}` };
    file.written = { times, content: await fileFrom("classify", [file], call) };
  }
  return file.written.content;
}
