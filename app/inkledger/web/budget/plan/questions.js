// What can be asked about how a file is read, each with the answers that it takes.
//
// A question is `{key, title, hint, several, offers}`. An offer is `{words, option, value}`, and
// is `chosen` if the file is read that way without being told.

import { plainly } from "../../shared/notices.js";
import { filterWords } from "./filters.js";

const SINGLE_VALUED = ["year", "decimal", "encoding"];
const MARKS = { ".": "A point, as in 1,234.50", ",": "A comma, as in 1.234,50" };
const ENCODINGS = {
  "": "Work it out from the file",
  utf_8: "Unicode (UTF-8)",
  utf_16_le: "Unicode (UTF-16)",
  cp1252: "Western European, on Windows",
  mac_roman: "Western European, on a Mac",
  cp850: "Western European, on DOS",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp932: "Japanese",
  gb18030: "Chinese, simplified",
  cp950: "Chinese, traditional",
  cp949: "Korean",
};

const offersOf = (option, values, words = String) =>
  values.map((value) => ({ option, value, words: words(value) }));

/** Where one of several values may be kept, any one of them may be left out instead. */
function withOpposites(filters) {
  const keeping = filters.filter((filter) => /^(?!Row=)[^=]*[^!=]=/.test(filter));
  const opposites = keeping.length > 2 ? keeping.map((filter) => filter.replace("=", "!=")) : [];
  return [...new Set([...filters, ...opposites])];
}

// By the option that settles the question.
const WORDED = {
  amount: (choices) => ({
    title: "Which column holds the amount?",
    hint: "Tick more than one only to add them, as with salary and benefits.",
    several: true,
    offers: offersOf("amount", choices),
  }),
  text: (choices) => ({
    title: "Which columns describe each line?",
    hint: "Their words decide the labels. If the file has only codes, add your list of them below.",
    several: true,
    offers: offersOf("text", choices),
  }),
  sheet: (choices) => ({
    title: "Which sheets hold the ledger?",
    several: true,
    offers: offersOf("sheet", choices),
  }),
  year: (choices) => ({
    title: "Which year?",
    hint: "Whichever you choose, you can compare the years under Changes.",
    offers: offersOf("year", choices, (year) => (year === "all" ? "All, added together" : year)),
  }),
  decimal: (choices) => ({
    title: "Which mark comes before the cents?",
    offers: offersOf("decimal", choices, (mark) => MARKS[mark]),
  }),
  chart: (choices, charts) => ({
    title: "Which chart of accounts do the codes follow?",
    offers: offersOf("chart", choices, (name) =>
      name === "none" ? "None of these" : (charts[name] ?? name),
    ),
  }),
  encoding: (choices) => ({
    title: "If letters look wrong, how was the file saved?",
    offers: offersOf("encoding", choices, (name) => ENCODINGS[name]),
  }),
  where: (choices) => ({
    title: "Which rows should be counted?",
    offers: offersOf("where", withOpposites(choices), filterWords),
  }),
  subtract: ([name]) => ({
    title: "Is spending written as negative?",
    offers: [
      { option: "subtract", value: name, words: "Yes, turn the signs round" },
      { option: "role", value: `${name}=amount`, words: "No, take the amounts as they stand" },
    ],
  }),
  fill: ([name]) => ({
    title: `Does a blank under ${name} mean “as above”?`,
    offers: [
      { option: "fill", value: name, words: "Yes" },
      { option: "role", value: `${name}=ignore`, words: "No, do not use this column" },
    ],
  }),
};

/** The questions that the server says are open. */
export const openQuestions = ({ preview, reading }) =>
  preview.questions.flatMap(({ option, choices, message }) => {
    const name = option.replace(/^--/, "");
    const key = ["where", "fill"].includes(name) ? `${name} ${choices}` : name;
    const worded = WORDED[name]?.(choices, reading.value.charts) ?? {
      title: "Something is unclear",
      offers: [],
    };
    return { key, hint: plainly(message), ...worded };
  });

/** A question about what the file settles by itself, with the answers that are in force. */
function standing(key, choices, chosen, charts) {
  const { offers, ...rest } = WORDED[key](choices, charts);
  const marked = offers.map((one) => ({ ...one, chosen: chosen.includes(one.value) }));
  return { key, ...rest, offers: marked };
}

export const encodingQuestion = ({ options }) =>
  standing("encoding", Object.keys(ENCODINGS), [options.encoding ?? ""]);

/** All that can be changed: what was answered before, and what the file settled by itself. */
export function settledQuestions(source) {
  const { plan } = source.preview;
  const { charts } = source.reading.value;
  const names = (entries) => entries.map(({ name }) => name);
  const money = names(
    plan.columns.filter(({ holds, role }) => holds === "money" && role !== "credit"),
  );
  const all = [
    ...source.asked,
    money.length > 1 && standing("amount", money, source.named("amount")),
    plan.sheets.length > 1 &&
      standing("sheet", names(plan.sheets), names(plan.sheets.filter(({ left }) => !left))),
    standing("chart", [...Object.keys(charts), "none"], [plan.coding?.chart ?? "none"], charts),
    source.hasAmounts && standing("decimal", Object.keys(MARKS), [plan.decimal]),
    plan.sheets.every(({ name }) => name === null) && encodingQuestion(source),
  ];
  const byKey = new Map(all.filter(Boolean).map((question) => [question.key, question]));
  for (const { key } of openQuestions(source)) byKey.delete(key);
  return [...byKey.values()];
}

export const isChosen = (options, { option, value, chosen }) =>
  chosen ?? [options[option]].flat().includes(value);

/** The options with the `old` offers taken out, and the `picked` ones put in. */
export function answered(options, old, picked) {
  const next = { ...options };
  for (const offer of [...old, ...picked]) {
    const { option, value } = offer;
    const others = [next[option] ?? []].flat().filter((one) => one !== value);
    const values = picked.includes(offer) ? [...others, value] : others;
    next[option] = SINGLE_VALUED.includes(option) ? values.at(-1) || undefined : values;
  }
  return next;
}
