// One ledger's spending by class.

import { byId, outdated } from "../shared/dom.js";
import { Chart } from "./chart.js";
import { OpenBar } from "./lines.js";
import { labelMeaning } from "./names.js";

const NO_AMOUNTS = "There is nothing to add up, but the workbook has every line’s labels.";

const opened = new OpenBar();
const chart = new Chart(byId("spending-chart"), { rowsAtFirst: 12, onOpen: opened.toggle });

export function drawSpending(source, label) {
  const totals = source.labelling.value.totals[label];
  byId("spending-title").textContent = labelMeaning(label);
  byId("spending-hint").textContent = totals.length
    ? "Percentages are of operating spending. Open a bar to see its lines."
    : NO_AMOUNTS;
  byId("legend").hidden = !totals.length;
  if (outdated(byId("spending"), source, label, source.options)) opened.show();
  if (opened.key) opened.draw(source, { label, class: opened.key });
  const rows = totals.map((total) => ({
    class: total.class,
    bars: [{ ...total, key: total.class }],
  }));
  chart.draw(rows, opened);
}
