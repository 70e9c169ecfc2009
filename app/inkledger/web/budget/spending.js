// One ledger's spending by class.

import { byId, outdated } from "../shared/dom.js";
import { Chart, classRow } from "./bars/chart.js";
import { OpenBar } from "./bars/lines.js";
import { labelMeaning, settledWords } from "./names.js";
import { isReading } from "./work/labelling.js";
import { readyLedgers } from "./work/sources.js";

const NO_AMOUNTS = "There is nothing to add up, but the workbook has every line’s labels.";

const opened = new OpenBar();
const chart = new Chart(byId("spending-chart"), { rowsAtFirst: 12, onOpen: opened.toggle });

/** Among files, the server calls each by its name, less the extension where that is enough. */
function groupOf({ name }) {
  const stem = (whole) => whole.replace(/(?<=.)\.[^.]+$/, "");
  const alike = readyLedgers().filter((file) => stem(file.name) === stem(name));
  return readyLedgers().length > 1 ? (alike.length > 1 ? name : stem(name)) : null;
}

export function drawSpending(source, label) {
  const { totals, settled } = source.labelling.value;
  byId("spending-title").textContent = labelMeaning(label);
  byId("spending-hint").textContent = totals[label].length
    ? "Each bar is the sum of its lines: open it to see them. Percentages are of operating spending."
    : NO_AMOUNTS;
  byId("legend").hidden = !totals[label].length;
  byId("spending-settled").textContent = settledWords(settled[label]);
  if (outdated(byId("spending"), source, label, JSON.stringify(source.options))) opened.show();
  if (opened.key && !isReading()) {
    const total = totals[label].find((one) => one.class === opened.key);
    opened.draw(readyLedgers(), { label, class: opened.key, group: groupOf(source) }, total);
  }
  chart.draw(totals[label].map(classRow), opened);
}
