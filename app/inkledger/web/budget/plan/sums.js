// From the sum of a file's column to its spending, with the rows that each step leaves out.

import { button, fill, h, outdated } from "../../shared/dom.js";
import { count, exactMoney, number, signed } from "../../shared/format.js";
import { plainly, problemNotice } from "../../shared/notices.js";
import { Query } from "../../shared/query.js";
import { rowName } from "../names.js";
import { changed } from "../work/redraw.js";
import { askAbout, readingOf } from "../work/requests.js";

const ROWS_AT_ONCE = 25;
const LEFT_OUT = {
  total: "Totals and subtotals",
  "not selected": "Other years, and filtered rows",
  revenue: "Revenue",
  "balance sheet": "Cash, payables and other balances",
  heading: "Headings",
  note: "Titles and notes",
};

let opened; // The kind of row that is listed.
let pages = [];

function open(kind) {
  for (const page of pages) page.forget();
  opened = kind;
  pages = kind ? [new Query(changed)] : [];
}

export function drawSums(element, source) {
  const sums = source.preview.reconciliation;
  if (outdated(element.parentElement, sums)) open();
  for (const [at, page] of pages.entries()) {
    const query = { kind: opened, offset: at * ROWS_AT_ONCE, limit: ROWS_AT_ONCE };
    page.want([readingOf(source), query], (signal) =>
      askAbout("left-out", [source], { query, bare: true, doing: "Finding the rows", signal }),
    );
  }
  const states = pages.flatMap((page) => [page.value, page.problem]);
  if (!outdated(element, sums, opened, ...states)) return;
  fill(
    element,
    h("div.sum", figures("All the rows add up to", "", exactMoney(sums.column_sum))),
    sums.steps.map(step),
    !sums.steps.length && h("p.muted", "No row is left out."),
    h(
      "div.sum.sum-total",
      figures("Spending", count(sums.lines, "line"), exactMoney(sums.spending)),
    ),
  );
}

const figures = (words, rows, figure) => [
  h("span", words, " ", h("span.muted", rows)),
  h("b", figure),
];

function step({ kind, rows, dollars }) {
  const toggle = () => {
    open(opened === kind ? undefined : kind);
    changed();
  };
  const parts = figures(
    LEFT_OUT[kind] ?? kind,
    `${count(rows, "row")} left out`,
    signed(exactMoney, -dollars),
  );
  const properties = { name: kind, ariaExpanded: opened === kind };
  return [button(".sum", parts, toggle, properties), opened === kind && rowsLeftOut()];
}

function rowsLeftOut() {
  const rows = pages.flatMap((page) => page.value?.rows ?? []);
  const left = (pages[0].value?.count ?? 0) - rows.length;
  const more = () => {
    if (pages.at(-1).value) pages.push(new Query(changed));
    changed();
  };
  const entry = (row) =>
    h(
      "li.line",
      h(
        "div",
        h("p.line-text", row.text.replaceAll(" | ", " · ") || "(no text)"),
        h("p.reason", `${rowName(row)}: ${plainly(row.why)}`),
      ),
      h("p.line-amount", exactMoney(row.amount)),
    );
  return h(
    "div.lines",
    h("ul", rows.map(entry)),
    problemNotice(pages.at(-1)) ?? (!pages[0].value && h("p.muted.waiting", "Finding the rows…")),
    left > 0 && button(".link", `Show more (${number(left)} left)`, more, { name: "more" }),
  );
}
