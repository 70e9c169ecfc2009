// The lines behind one bar, and why each is there.

import { button, fill, h, outdated } from "../shared/dom.js";
import { chance, count, money, number, percent } from "../shared/format.js";
import { problemNotice } from "../shared/notices.js";
import { Query } from "../shared/query.js";
import { relabel } from "./answer-form.js";
import { changed } from "./changes.js";
import { NON_OPERATING, STATUS, className } from "./names.js";
import { askAbout, stateOf } from "./requests.js";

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

  /** `query` holds the route's `label` and `class`, and any `by`, `group` and `matching`. */
  draw(source, query) {
    const pages = this.#pages;
    for (const [at, page] of pages.entries()) {
      const offset = at && LINES_AT_FIRST + (at - 1) * LINES_AT_ONCE;
      const paged = { ...query, offset, limit: at ? LINES_AT_ONCE : LINES_AT_FIRST };
      page.want([stateOf([source]), paged], (signal) =>
        askAbout("lines", [source], { query: paged, doing: "Finding the lines", signal }),
      );
    }
    if (!outdated(this.element, pages, ...pages.flatMap((page) => [page.value, page.problem])))
      return;

    const lines = pages.flatMap((page) => page.value?.lines ?? []);
    const last = pages.at(-1);
    const left = (pages[0].value?.count ?? 0) - lines.length;
    const more = () => {
      if (last.value) pages.push(new Query(changed));
      changed();
    };
    fill(
      this.element,
      h(
        "ul",
        lines.map((line) => entry(source, line, query)),
      ),
      problemNotice(pages.find((page) => page.problem) ?? {}),
      !pages[0].value && !last.problem && h("p.muted.waiting", "Finding the lines…"),
      pages[0].value?.count === 0 && h("p.muted", "No line is likely to be in this class."),
      left > 0 && button(".link", `Show more (${number(left)} left)`, more, { name: "more" }),
    );
  }
}

function entry(source, line, query) {
  const name = query.class === NON_OPERATING && STATUS in line.labels ? STATUS : query.label;
  const change = () => relabel(source, line, name);
  return h(
    "li.line",
    h(
      "div",
      h("p.line-text", line.text.filter(Boolean).join(" · ") || "(no text)"),
      reason(line.labels[name], query.class),
    ),
    h(
      "p.line-amount",
      h("b", money(line.expected)),
      h(
        "span.muted",
        line.amount !== 0 && `${percent(line.expected / line.amount)} of ${money(line.amount)}`,
        line.lines > 1 && ` in ${count(line.lines, "line")}`,
      ),
    ),
    button(".quiet", "Relabel", change, { name: `relabel  ${line.line}` }),
  );
}

function reason(label, barClass) {
  if (label.answered) return h("p.reason", h("span.tag.good", "Answered"), className(label.class));
  const likelihood =
    label.class === barClass
      ? `${chance(label.confidence)} sure`
      : `More likely ${className(label.class)} (${chance(label.confidence)})`;
  return h(
    "p.reason",
    h(label.doubtful ? "span.doubtful" : "span", likelihood, label.why.length > 0 && ", from"),
    label.why.map((word) => h("mark", word)),
  );
}
