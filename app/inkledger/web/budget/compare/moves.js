// Shows what changed: the totals, their trend, and each class or group with the accounts behind it.

import { button, h, styled } from "../../shared/dom.js";
import { briefMoney, exactMoney, money, number, signed, wholeMoney } from "../../shared/format.js";
import { notice } from "../../shared/notices.js";
import { className, dotted } from "../names.js";
import { choices } from "../work/choices.js";

const ROWS_AT_FIRST = 12;
const ROWS_AT_ONCE = 100;
const STATUS = { new: "New", gone: "Gone" };

export function movesOf(result) {
  const { total, groups, by, before, after, periods } = result;
  const rows = by ? groups : total.classes;
  const perPupil = rows.length > 0 && rows.every((row) => row.per_pupil);
  const head = h(
    "div.move.move-head",
    ["", "", before, after, "Change", ""].map((words) => h("span", words)),
  );
  return [
    choices.perPupil &&
      !perPupil &&
      notice("caution", "Shown as totals until there are pupil counts for both ends."),
    totals(result, perPupil && total.per_pupil),
    periods.length > 0 && trend(periods, total.trend),
    rows.length > 0 &&
      h(
        "p.fine",
        perPupil ? "The figures are per pupil. " : "",
        "Open a row for the accounts behind it.",
      ),
    rows.length > 0 && h("div.moves", head, table(rows, { perPupil, before, after })),
  ];
}

function totals({ total, before, after }, perPupil) {
  const move = perPupil || total;
  const tile = (name, figure, remark) =>
    h(
      "li",
      h("span", name),
      h("b", figure, perPupil && h("small.muted", " a pupil")),
      h("span.muted", remark),
    );
  return h(
    "ul.group-totals",
    tile(before, money(move.before)),
    tile(after, money(move.after)),
    tile("Change", signed(money, move.change), percentOf(move)),
  );
}

const percentOf = ({ percent }) =>
  percent === null
    ? ""
    : signed((size) => `${size.toFixed(Math.abs(size) < 100 ? 1 : 0)}%`.replace("-", "−"), percent);

function trend(periods, sums) {
  const most = Math.max(...sums, 1);
  const column = (name, at) =>
    styled(h("li", h("b", briefMoney(sums[at])), h("span.column"), h("span.muted", name)), {
      share: Math.max(0, sums[at]) / most,
    });
  return h("ol.trend", { ariaLabel: "Spending in each year" }, periods.map(column));
}

/** The largest changes come first, and a long list grows on request. */
function table(changes, view) {
  const figuresOf = (change) => (view.perPupil && change.per_pupil) || change;
  const size = (change) => Math.abs(figuresOf(change).change);
  const waiting = changes.toSorted((a, b) => size(b) - size(a));
  const most = size(waiting[0]) || 1;
  const list = h("div");
  const more = button(".link.chart-more", "", () => add(ROWS_AT_ONCE));
  function add(count) {
    list.append(...waiting.splice(0, count).map((one) => row(one, figuresOf(one), most, view)));
    more.textContent = `Show more (${number(waiting.length)} left)`;
    more.hidden = !waiting.length;
  }
  add(ROWS_AT_FIRST);
  return [list, more];
}

function row(change, move, most, view) {
  const bar = styled(h(move.change < 0 ? "span.swing.down" : "span.swing"), {
    share: Math.abs(move.change) / most,
  });
  const name = change.name ?? className(change.class);
  const format = view.perPupil ? exactMoney : wholeMoney;
  const element = h("details", h("summary.move", cells(name, bar, move, format)));
  element.ontoggle = () => {
    if (element.children.length === 1) element.append(causes(change, view));
  };
  return element;
}

const cells = (name, bar, move, format) => [
  h("span.move-name", name),
  bar,
  h("span.muted", format(move.before)),
  h("span.muted.move-after", format(move.after)),
  h("b", signed(format, move.change)),
  h("span.muted", percentOf(move)),
];

/** The accounts and the remainder add up to the change. */
function causes({ drivers, remainder, change, low, high, classes }, view) {
  const driver = (one) => {
    const name = [dotted(one.account), " ", one.status && h("span.tag", STATUS[one.status])];
    return h("div.move.driver", cells(name, h("span"), one, wholeMoney));
  };
  const sum = (kind, words, amount) =>
    h(
      `div.move.${kind}`,
      h("span.move-name", words),
      h("span"),
      h("span"),
      h("span"),
      h("b", signed(wholeMoney, amount)),
    );
  return h(
    "div.causes",
    drivers.map(driver),
    remainder !== 0 &&
      sum("driver", drivers.length ? "All other accounts" : "All accounts", remainder),
    sum("move-total", view.perPupil ? "Change in all, not per pupil" : "Change in all", change),
    Math.round(high - low) > 0 &&
      h(
        "p.fine",
        `Some lines may belong in other classes, so the change is probably between ${signed(briefMoney, low)} and ${signed(briefMoney, high)}.`,
      ),
    classes?.length > 0 && [h("h3", "By class"), table(classes, view)],
  );
}
