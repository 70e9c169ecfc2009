// The ledger routes. The server keeps nothing, so every request carries the files and the answers.

import { Problem, request, requestJson } from "../shared/api.js";
import { answersOf } from "./answers.js";
import { earlierSources } from "./sources.js";

/** All that decides how these files are labelled: while it holds, so does the server's answer. */
export function stateOf(files) {
  const describe = (file) => [file.id, file.options, answersOf(file).map(({ at }) => at)];
  return [files.map(describe), earlierSources().map(describe)];
}

export async function askAbout(route, files, call) {
  return requestJson(`budget/${route}`, await prepare(files, call));
}

export async function fileFrom(route, files, call) {
  return request(`budget/${route}`, await prepare(files, call));
}

async function prepare(files, { query, pupils, earlier = earlierSources(), ...call }) {
  const body = new FormData();
  for (const file of files) body.append("files", file.content, file.name);
  const answers = files.flatMap((file) =>
    answersOf(file).map(({ line, labels }) => ({ file: file.name, line, labels })),
  );
  if (answers.length) body.append("answers", JSON.stringify(answers));
  for (const file of earlier.filter((one) => !files.some(({ id }) => id === one.id))) {
    body.append("answers_from", await withItsAnswers(file, call.signal), file.name);
  }
  if (pupils) body.append("pupils", pupils);
  return { ...call, body, query: { ...readingOptions(files), ...query } };
}

/** Answers given on this page are not in the file yet, so the server writes them in first. */
async function withItsAnswers(file, signal) {
  const stamp = answersOf(file)
    .map(({ at }) => at)
    .join();
  if (!stamp) return file.content;
  if (file.written?.stamp !== stamp) {
    const query = { format: "xlsx", review: 0 };
    const call = { query, earlier: [], signal, doing: `Gathering the answers of ${file.name}` };
    file.written = { stamp, content: await fileFrom("classify", [file], call) };
  }
  return file.written.content;
}

function readingOptions(files) {
  const ofEach = (name) =>
    files.flatMap((file) => (file.options[name] ?? []).map((column) => `${file.name}:${column}`));
  const ofAll = (name) => [...new Set(files.flatMap((file) => file.options[name] ?? []))];
  if (ofAll("decimal").length > 1) {
    throw new Problem({ message: "These files use different decimal marks. Save them with one." });
  }
  return {
    amount: ofEach("amount"),
    text: ofEach("text"),
    sheet: ofAll("sheet"),
    decimal: ofAll("decimal"),
  };
}
