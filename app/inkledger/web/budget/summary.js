// The ledger's total, and how it was read.

import { button, byId, fill, h, outdated } from "../shared/dom.js";
import { count, exactMoney, number } from "../shared/format.js";
import { notice } from "../shared/notices.js";
import { choices, choose } from "./choices.js";
import { changeColumns } from "./columns.js";
import { carryNotices } from "./file-bar.js";
import { served, starterNotice } from "./model.js";
import { enterReview } from "./review.js";
import { sources } from "./sources.js";

export function drawSummary(source) {
  const { value, pending } = source.labelling;
  const roles = sources.flatMap((one) => [one.isEarlier, one.hasOwnAnswers]);
  if (outdated(byId("summary"), value)) drawHeadline(source, value.file);
  if (outdated(byId("ledger-notices"), value, pending, served.value, choices.view, ...roles)) {
    drawNotices(source, value);
  }
}

function drawHeadline(source, file) {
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
      amount.length ? fact("Dollars from", amount.join(" + ")) : h("span", "No column of amounts"),
      fact("Words from", text.join(", ")),
      fte && fact("Staffing from", fte),
      setAside(file.set_aside),
      button(".link", "Change columns", change, { name: "columns" }),
    ),
  );
}

function drawNotices(source, { file, model }) {
  const review = () => {
    choose({ view: "review" });
    enterReview();
  };
  fill(
    byId("ledger-notices"),

    starterNotice(model, choices.view !== "review" && button(".link", "Teach it", review)),
    carryNotices(source),
    file.notes.map((note) => notice("plain", note)),
  );
}

const fact = (name, value) => h("span", h("span.muted", name), " ", value);

function setAside(reasons) {
  const counts = Object.entries(reasons).map(([reason, rows]) => `${reason} ×${number(rows)}`);
  const all = Object.values(reasons).reduce((sum, rows) => sum + rows, 0);
  return all > 0 && fact("Left out", `${count(all, "row")}: ${counts.join(", ")}`);
}
