// Labels and classes as a reader would write them.

import { percent } from "../shared/format.js";

export const NON_OPERATING = "Non-Operating";
export const STATUS = "Operating_Status";

const MEANINGS = {
  Function: "What the money does",
  Object_Type: "What the money buys",
  Operating_Status: "Whether it runs the schools day to day",
  Position_Type: "Whose job it pays for",
  Pre_K: "Whether it is for pre-kindergarten",
  Reporting: "Whether it is on a school’s own books",
  Sharing: "How schools share it",
  Student_Type: "Which pupils it serves",
  Use: "Which broad purpose it serves",
};

const SPELT_OUT = new Map([
  ["NO_LABEL", "No label"],
  ["ELL", "English learners (ELL)"],
  ["ISPD", "Instructional support & training (ISPD)"],
  ["O&M", "Operations & maintenance (O&M)"],
  ["TA", "Teaching assistant (TA)"],
]);

export const labelName = (label) =>
  label === "Pre_K" ? "Pre-K" : label.replace(/_(.)/g, (_, first) => ` ${first.toLowerCase()}`);

export const labelMeaning = (label) => MEANINGS[label] ?? `Spending by ${labelName(label)}`;

const SETTLED_BY = {
  answer: "your answers",
  code: "account codes",
  model: "the lines’ words",
  unknown: "a guess, since none of their words is known",
};

/** What gave the money its classes, as a sentence. */
export function settledWords(settled) {
  const sizes = Object.keys(SETTLED_BY).map((basis) => [basis, Math.abs(settled[basis])]);
  const whole = sizes.reduce((sum, [, size]) => sum + size, 0);
  const parts = sizes
    .filter(([, size]) => size)
    .map(([basis, size]) => `${percent(size / whole)} by ${SETTLED_BY[basis]}`);
  return whole ? `How this money was classed: ${parts.join(", ")}.` : "";
}

const LEFT_OUT = {
  total: "totals and subtotals",
  "not selected": "other years, filtered rows or voids",
  "balance sheet": "cash and other balances",
  heading: "headings",
  note: "titles and notes",
};

export const leftOutName = (kind) => LEFT_OUT[kind] ?? kind;

/** The server puts a bar between a line's cells. */
export const dotted = (text) => text.replaceAll(" | ", " · ");

export const rowName = ({ sheet, row }) => (sheet ? `${sheet}, row ${row}` : `Row ${row}`);

export const className = (name) => SPELT_OUT.get(name) ?? name;
