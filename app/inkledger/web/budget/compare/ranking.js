// Many groups, highest first. A group opens to its lines, or to its classes and then their lines.

import { byId, h, outdated } from "../../shared/dom.js";
import { briefMoney, signed } from "../../shared/format.js";
import { Chart, classRow } from "../bars/chart.js";
import { OpenBar } from "../bars/lines.js";
import { className } from "../names.js";
import { soughtNames } from "./groups.js";

const group = new OpenBar();
const ofClass = new OpenBar();
const classes = h("div.inner-chart");
const chart = new Chart(byId("ranking-chart"), {
  rowsAtFirst: 15,
  onOpen: group.toggle,
  noun: "in order",
});
const classChart = new Chart(classes, { rowsAtFirst: 8, onOpen: ofClass.toggle });

export function drawRanking({ result, query, files }) {
  const { per_pupil: perPupil, groups: ranks } = result.ranking;
  if (outdated(byId("ranking"), JSON.stringify(query))) group.show();
  if (outdated(classes, group.key)) ofClass.show();

  const totals = result.groups.find(({ name }) => name === group.key)?.classes;
  const list = (bar, name) =>
    bar.draw(
      files,
      { ...query, group: group.key, class: name },
      totals.find((one) => one.class === name),
    );
  if (totals && result.class) list(group, result.class);
  else if (totals) {
    if (ofClass.key) list(ofClass, ofClass.key);
    classChart.draw(totals.map(classRow), ofClass);
  }
  const isSought = soughtNames();
  const rows = ranks
    .filter((rank) => rank.rank && isSought(rank.group))
    .map((rank) => rowOf(rank, perPupil));
  chart.draw(rows, { key: group.key, element: result.class ? group.element : classes });
}

function rowOf(
  { rank, group: name, pupils, from_median: gap, outlier, causes, ...sums },
  perPupil,
) {
  const [amount, low, high] = [sums.amount, sums.low, sums.high].map(
    (sum) => sum / (perPupil ? pupils : 1),
  );
  const because = causes.map(
    (cause) => `${className(cause.class)} ${signed(briefMoney, cause.from_median)}`,
  );
  const bar = {
    ...{ key: name, name: `${rank}. ${name}`, amount, low, high },
    remark: gap
      ? `${briefMoney(Math.abs(gap))} ${gap > 0 ? "above" : "below"} median`
      : "the median",
    caption:
      outlier && because.length > 0
        ? `Unusually ${gap > 0 ? "high" : "low"}: ${because.join(", ")}`
        : "",
  };
  return { class: name, bars: [bar] };
}
