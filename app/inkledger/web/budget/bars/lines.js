// The lines behind one bar, and why each is there.

import { button, fill, h, outdated } from "../../shared/dom.js";
import { chance, count, exactMoney, money } from "../../shared/format.js";
import { Drawer, listedLine } from "../listing.js";
import { NON_OPERATING, STATUS, rowName } from "../names.js";
import { relabel } from "../review/answer-form.js";
import { askAbout, stateOf } from "../work/requests.js";
import { sources } from "../work/sources.js";

const LINES_AT_FIRST = 8;

export class OpenBar extends Drawer {
  element = h("div.lines");

  constructor() {
    super("lines", LINES_AT_FIRST);
  }

  /** `query` is that of the route. `total` is the bar's own entry, with its doubt. */
  draw(files, query, total) {
    this.want([stateOf(files), query], (page, signal) =>
      askAbout("lines", files, {
        query: { ...query, ...page },
        doing: "Finding the lines",
        signal,
      }),
    );
    if (!outdated(this.element, total, ...this.state)) return;

    const { entries, firstPage } = this;
    const more = this.moreButton();
    const shown = entries.reduce((sum, line) => sum + line.amount, 0);
    const rows = entries.map((line) => entry(line, query));
    fill(
      this.element,
      total && doubt(total),
      h("ul", rows),
      this.status(),
      more && sum(more, firstPage.total - shown),
      firstPage && sum(h("b", "Total"), firstPage.total, ".lines-total"),
    );
  }
}

const sum = (words, amount, kind = "") =>
  h(`div.line${kind}`, h("span", words), h("p.line-amount", h("b", exactMoney(amount))), h("span"));

function doubt({ may_leave: leave, may_join: join }) {
  const parts = [
    leave >= 1 && `About ${money(Math.round(leave))} of this may belong in other classes.`,
    join >= 1 && `About ${money(Math.round(join))} in other classes may belong here.`,
  ];
  return parts.some(Boolean) && h("p.doubt.muted", parts.filter(Boolean).join(" "));
}

function entry(line, query) {
  const name = query.class === NON_OPERATING && STATUS in line.labels ? STATUS : query.label;
  const source = () => sources.find((one) => one.name === line.file);
  return listedLine(
    line.text.filter(Boolean).join(" | "),
    reason(line.labels[name]),
    line.amount,
    line.lines > 1 ? count(line.lines, "line") : rowName(line),
    button(".quiet", "Relabel", () => relabel(source(), line, name), {
      name: `relabel ${line.file} ${line.place}`,
    }),
  );
}

function reason({ answered, basis, doubtful, confidence, why }) {
  if (answered) return h("span.tag.good", "Answered");
  if (basis === "code") return "From its account code";
  if (basis === "unknown") return h("span.doubtful", "A guess: none of its words is known");
  const words = [`${chance(confidence)} sure`, why.length > 0 && ", from"];
  return [h(doubtful ? "span.doubtful" : "span", words), why.map((word) => h("mark", word))];
}
