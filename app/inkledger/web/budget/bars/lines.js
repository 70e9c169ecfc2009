// The lines behind one bar, and why each is there.

import { button, fill, h, outdated } from "../../shared/dom.js";
import { chance, count, exactMoney, money, number } from "../../shared/format.js";
import { problemNotice } from "../../shared/notices.js";
import { Query } from "../../shared/query.js";
import { relabel } from "../review/answer-form.js";
import { changed } from "../work/redraw.js";
import { NON_OPERATING, STATUS, rowName } from "../names.js";
import { askAbout, stateOf } from "../work/requests.js";
import { sources } from "../work/sources.js";

const LINES_AT_FIRST = 8;
const LINES_AT_ONCE = 50;

export class OpenBar {
  key;
  element = h("div.lines");
  #pages = [];

  toggle = (key) => {
    this.show(this.key === key ? undefined : key);
    changed();
  };

  show(key) {
    for (const page of this.#pages) page.forget();
    this.key = key;
    this.#pages = [new Query(changed)];
  }

  /** `query` is that of the route. `total` is the bar's own entry, with its doubt. */
  draw(files, query, total) {
    const pages = this.#pages;
    for (const [at, page] of pages.entries()) {
      const offset = at && LINES_AT_FIRST + (at - 1) * LINES_AT_ONCE;
      const paged = { ...query, offset, limit: at ? LINES_AT_ONCE : LINES_AT_FIRST };
      page.want([stateOf(files), paged], (signal) =>
        askAbout("lines", files, { query: paged, doing: "Finding the lines", signal }),
      );
    }
    const states = pages.flatMap((page) => [page.value, page.problem]);
    if (!outdated(this.element, pages, total, ...states)) return;

    const lines = pages.flatMap((page) => page.value?.lines ?? []);
    const last = pages.at(-1);
    const left = (pages[0].value?.count ?? 0) - lines.length;
    const rest = pages[0].value?.total - lines.reduce((sum, line) => sum + line.amount, 0);
    const more = () => {
      if (last.value) pages.push(new Query(changed));
      changed();
    };
    fill(
      this.element,
      total && doubt(total),
      h(
        "ul",
        lines.map((line) => entry(line, query)),
      ),
      problemNotice(pages.find((page) => page.problem) ?? {}),
      !pages[0].value && !last.problem && h("p.muted.waiting", "Finding the lines…"),
      left > 0 &&
        sum(button(".link", `Show more (${number(left)} left)`, more, { name: "more" }), rest),
      pages[0].value && sum(h("b", "Total"), pages[0].value.total, ".lines-total"),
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
  const change = () =>
    relabel(
      sources.find((source) => source.name === line.file),
      line,
      name,
    );
  return h(
    "li.line",
    h(
      "div",
      h("p.line-text", line.text.filter(Boolean).join(" · ") || "(no text)"),
      reason(line.labels[name]),
    ),
    h(
      "p.line-amount",
      h("b", exactMoney(line.amount)),
      h("span.muted", line.lines > 1 ? count(line.lines, "line") : rowName(line)),
    ),
    button(".quiet", "Relabel", change, { name: `relabel ${line.file} ${line.place}` }),
  );
}

function reason(label) {
  if (label.answered) return h("p.reason", h("span.tag.good", "Answered"));
  if (label.basis === "code") return h("p.reason", "From its account code");
  if (label.basis === "unknown")
    return h("p.reason.doubtful", "A guess: none of its words is known");
  return h(
    "p.reason",
    h(
      label.doubtful ? "span.doubtful" : "span",
      `${chance(label.confidence)} sure`,
      label.why.length > 0 && ", from",
    ),
    label.why.map((word) => h("mark", word)),
  );
}
