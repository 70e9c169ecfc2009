// Shows a comparison: the verdict, the ranking, and each class's bars side by side.

import { byId, fill, h, outdated } from "../../shared/dom.js";
import { count, money } from "../../shared/format.js";
import { Chart } from "../bars/chart.js";
import { OpenBar } from "../bars/lines.js";
import { className } from "../names.js";
import { evidenceOf, verdictOf } from "./question.js";
import { drawRanking } from "./ranking.js";

const NOTHING = { amount: 0, low: 0, high: 0 };

const opened = new OpenBar();
const chart = new Chart(byId("compare-chart"), { rowsAtFirst: 6, onOpen: opened.toggle });

export function drawComparison(comparison, { sideBySide }) {
  const { result, query, files } = comparison;
  if (outdated(byId("comparison"), JSON.stringify(query))) opened.show();
  // One unit for all, even if some group has no count.
  const counted = result.groups.every((group) => group.pupils);
  const groups = result.groups.map((group) => (counted ? group : { ...group, pupils: null }));

  byId("ranking").hidden = sideBySide || !result.ranking;
  if (!byId("ranking").hidden) drawRanking(comparison);
  byId("side-by-side").hidden = !sideBySide;
  if (sideBySide) {
    if (opened.key) {
      const [name, group] = JSON.parse(opened.key);
      const total = groups
        .find((one) => one.name === group)
        ?.classes.find((one) => one.class === name);
      opened.draw(files, { ...query, class: name, group }, total);
    }
    chart.draw(rowsOf(groups, result.class), opened);
  }
  if (!outdated(byId("verdict"), result, sideBySide)) return;

  const totals = sideBySide && groups.some((group) => group.lines);
  fill(
    byId("verdict"),
    h("h2", titleOf(result, query, { counted, sideBySide })),
    verdictOf(result),
    totals &&
      h(
        "ul.group-totals",
        groups.map((group, at) => groupTotal(group, at, result.class)),
      ),
  );
  fill(byId("compare-evidence"), evidenceOf(result));
}

function titleOf(result, { matching }, { counted, sideBySide }) {
  const subjects = [result.class && className(result.class), matching && `“${matching}”`];
  const subject = subjects.filter(Boolean).join(", ");
  const measure = `${subject ? `Spending on ${subject}` : "All spending"}${counted ? " per pupil" : ""}`;
  return `${measure}, ${sideBySide ? "side by side" : "highest first"}`;
}

function rowsOf(groups, subject) {
  const names = new Set(groups.flatMap((group) => group.classes.map((entry) => entry.class)));
  const rows = (subject ? [subject] : [...names]).map((name) => ({
    class: name,
    bars: groups.map((group, at) => {
      const entry = group.classes.find((one) => one.class === name) ?? NOTHING;
      const [amount, low, high] = [entry.amount, entry.low, entry.high].map(
        (dollars) => dollars / (group.pupils ?? 1),
      );
      const key = JSON.stringify([name, group.name]);
      return { key, amount, low, high, share: entry.share, group: group.name, colour: at + 1 };
    }),
  }));
  const size = (row) => Math.max(...row.bars.map(({ amount }) => Math.abs(amount)));
  return rows.sort((a, b) => size(b) - size(a));
}

function groupTotal({ name, total, lines, pupils, classes }, at, subject) {
  const own = subject ? classes.find((entry) => entry.class === subject) : { amount: total, lines };
  const element = h(
    "li",
    h("span", name),
    h("b", money((own?.amount ?? 0) / (pupils ?? 1)), pupils && h("small.muted", " a pupil")),
    h("span.muted", count(own?.lines ?? 0, "line"), pupils && `, ${count(pupils, "pupil")}`),
  );
  element.dataset.colour = at + 1;
  return element;
}
