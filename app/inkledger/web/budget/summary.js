// The ledger's total, and how it was read.

import { button, byId, fill, h, outdated } from "../shared/dom.js";
import { count, exactMoney } from "../shared/format.js";
import { notice, plainly } from "../shared/notices.js";
import { carryNotices } from "./file-bar.js";
import { served, starterNotice } from "./model.js";
import { leftOutName } from "./names.js";
import { enterReview } from "./review/review.js";
import { choices, choose } from "./work/choices.js";
import { sources } from "./work/sources.js";

export function drawSummary(source) {
  const { value, pending } = source.labelling;
  const roles = sources.map((one) => one.isEarlier);
  byId("summary").ariaBusy = pending || !source.isReady;
  if (outdated(byId("summary"), value)) drawHeadline(source, value.file);
  if (outdated(byId("ledger-notices"), value, pending, served.value, choices.view, ...roles)) {
    drawNotices(source, value);
  }
}

function drawHeadline(source, { total, lines, plan, reconciliation }) {
  const { hasAmounts } = source;
  const amount = [few(source.named("amount"), " + "), ...source.named("credit")].join(" less ");
  // The year and the filters speak for the rows that they leave out.
  const isToldOf = (kind) => kind === "not selected" && (plan.year || plan.where.length);
  const leftOut = reconciliation.steps
    .filter(({ kind, dollars }) => dollars && !isToldOf(kind))
    .map(({ kind }) => leftOutName(kind));
  fill(
    byId("summary"),
    h(
      "h1",
      hasAmounts && [h("span", { id: "total" }, exactMoney(total)), " "],
      h(hasAmounts ? "small" : "span", hasAmounts && "in ", count(lines, "line")),
    ),
    h(
      "p.facts",
      hasAmounts ? fact("Spending from", amount.trim()) : h("span", "No column of amounts"),
      plan.year && fact("Year", plan.year),
      plan.where.length > 0 && fact("Narrowed by", count(plan.where.length, "filter")),
      leftOut.length > 0 && fact("Not counting", leftOut.join(", ")),
      button(".link", "Check or change this", () => choose({ view: "plan" }), { name: "plan" }),
    ),
  );
}

const few = (names, joint) => (names.length > 3 ? `${names.length} columns` : names.join(joint));

function drawNotices(source, { file, model }) {
  const review = () => {
    choose({ view: "review" });
    enterReview();
  };
  fill(
    byId("ledger-notices"),
    starterNotice(model, choices.view !== "review" && button(".link", "Check them", review)),
    carryNotices(source),
    file.notes.map((note) => notice("plain", plainly(note))),
  );
}

const fact = (name, value) => h("span", h("span.muted", name), " ", value);
