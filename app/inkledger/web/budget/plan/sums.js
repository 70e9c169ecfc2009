// From the sum of a file's column to its spending, with the rows that each step leaves out.

import { button, fill, h, outdated } from "../../shared/dom.js";
import { count, exactMoney, signed } from "../../shared/format.js";
import { plainly } from "../../shared/notices.js";
import { Drawer, listedLine } from "../listing.js";
import { leftOutName, rowName } from "../names.js";
import { askAbout, readingOf } from "../work/requests.js";

const ROWS_AT_FIRST = 25;

const opened = new Drawer("rows", ROWS_AT_FIRST); // Its key is a kind of row.

export function drawSums(element, source) {
  const sums = source.preview.reconciliation;
  if (outdated(element.parentElement, sums)) opened.show();
  if (opened.key) {
    const call = { bare: true, doing: "Finding the rows" };
    opened.want(readingOf(source), (page, signal) =>
      askAbout("left-out", [source], { ...call, query: { kind: opened.key, ...page }, signal }),
    );
  }
  if (!outdated(element, ...opened.state)) return;
  const spending = figures("Spending", count(sums.lines, "line"), exactMoney(sums.spending));
  fill(
    element,
    h("div.sum", figures("All the rows add up to", "", exactMoney(sums.column_sum))),
    sums.steps.map(step),
    !sums.steps.length && h("p.muted", "Every row is counted."),
    h("div.sum.sum-total", spending),
  );
}

const figures = (words, rows, figure) => [
  h("span", words, " ", h("span.muted", rows)),
  h("b", figure),
];

function step({ kind, rows, dollars }) {
  const words = `Without ${leftOutName(kind)}`;
  const parts = figures(words, count(rows, "row"), signed(exactMoney, -dollars));
  const open = opened.key === kind;
  return [
    button(".sum", parts, () => opened.toggle(kind), { name: kind, ariaExpanded: open }),
    open &&
      h("div.lines", h("ul", opened.entries.map(entry)), opened.status(), opened.moreButton()),
  ];
}

const entry = (row) => listedLine(row.text, `${rowName(row)}: ${plainly(row.why)}`, row.amount);
