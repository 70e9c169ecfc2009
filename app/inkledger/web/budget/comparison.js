// Shows a comparison: the verdict, each class's bars side by side, and the wordings that matched.

import { byId, fill, h, outdated } from "../shared/dom.js";
import { count, money, number } from "../shared/format.js";
import { notice } from "../shared/notices.js";
import { Chart } from "./chart.js";
import { OpenBar } from "./lines.js";
import { className } from "./names.js";

const MOST_WORDINGS = 100;
const NOTHING = { amount: 0, low: 0, high: 0 };

const opened = new OpenBar();
const chart = new Chart(byId("compare-chart"), { rowsAtFirst: 6, onOpen: opened.toggle });

export function drawComparison({ result, query, fileOf }) {
  if (outdated(byId("comparison"), JSON.stringify(query))) opened.show();
  if (opened.key) {
    const [name, group] = JSON.parse(opened.key);
    opened.draw(fileOf(group), { ...query, class: name, group: query.by && group });
  }
  // One unit for all, even if the server matched no count to some group.
  const counted = result.groups.every((group) => group.pupils);
  const groups = result.groups.map((group) => (counted ? group : { ...group, pupils: null }));
  chart.draw(rowsOf(groups), opened);
  if (!outdated(byId("verdict"), result)) return;

  const matched = groups.some((group) => group.lines);
  fill(
    byId("verdict"),
    result.verdict && h("p.verdict", result.verdict),
    result.notes.map((note) => notice("plain", note)),
    matched && h("ul.group-totals", groups.map(groupTotal)),
    matched && groups.length > 2 && h("p.fine", "Tick just two for a verdict in words."),
  );
  fill(byId("matches"), result.wordings.length > 0 && matches(result.wordings));
}

function rowsOf(groups) {
  const names = new Set(groups.flatMap((group) => group.classes.map((entry) => entry.class)));
  const rows = [...names].map((name) => ({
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

function groupTotal({ name, total, lines, pupils }, at) {
  const element = h(
    "li",
    h("span", name),
    h("b", money(total / (pupils ?? 1)), pupils && h("small.muted", " a pupil")),
    h("span.muted", count(lines, "line"), pupils && `, ${count(pupils, "pupil")}`),
  );
  element.dataset.colour = at + 1;
  return element;
}

function matches(wordings) {
  const row = (match) =>
    h(
      "li.line",
      h(
        "div",
        h("p.line-text", match.text.replaceAll(" | ", " · ")),
        h("p.reason", className(match.class)),
      ),
      h("p.line-amount", h("b", money(match.amount)), h("span.muted", count(match.lines, "line"))),
    );
  const unlisted = wordings.length - MOST_WORDINGS;
  return h(
    "details.matches",
    h("summary", `${count(wordings.length, "wording")} matched`),
    h("ul", wordings.slice(0, MOST_WORDINGS).map(row)),
    unlisted > 0 && h("p.fine", `And ${number(unlisted)} smaller ones.`),
  );
}
