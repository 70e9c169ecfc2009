// The ledger's total, and how it was read.

import { button, byId, fill, h } from "../shared/dom.js";
import { count, exactMoney, number } from "../shared/format.js";
import { notice, problemNotice } from "../shared/notices.js";
import { choices, choose } from "./choices.js";
import { changeColumns } from "./columns.js";
import { carryNotices } from "./file-bar.js";
import { starterNotice } from "./model.js";

export function drawSummary(source) {
  const { file, model } = source.labelling.value;
  const { amount, text, fte } = file.columns;
  const change = () => changeColumns(source, file.columns);
  fill(
    byId("summary"),
    h(
      "h1",
      amount.length > 0 && [h("span", { id: "total" }, exactMoney(file.total)), " "],
      h(amount.length ? "small" : "span", amount.length > 0 && "in ", count(file.lines, "line")),
    ),
    h(
      "p.facts",
      fact("Amount", amount.join(" + ") || "none"),
      fact("Text", text.join(", ")),
      fte && fact("FTE", fte),
      setAside(file.set_aside),
      button(".link", "Change columns", change, { name: "columns" }),
    ),
  );

  const review = () => {
    choose({ view: "review" });
    byId("review-line").querySelector("[aria-expanded=true]")?.focus();
  };
  fill(
    byId("ledger-notices"),
    problemNotice(source.labelling),
    starterNotice(model, choices.view !== "review" && button(".link", "Teach it", review)),
    carryNotices(file),
    file.notes.map((note) => notice("plain", note)),
  );
}

const fact = (name, value) => h("span", h("span.muted", name), " ", value);

function setAside(reasons) {
  const counts = Object.entries(reasons).map(([reason, rows]) => `${reason} ${number(rows)}`);
  return counts.length > 0 && fact("Rows left out", counts.join(", "));
}
