// Lists of a ledger's lines, and lists that the server gives a page at a time.

import { button, h } from "../shared/dom.js";
import { exactMoney, number } from "../shared/format.js";
import { problemNotice } from "../shared/notices.js";
import { Query } from "../shared/query.js";
import { dotted } from "./names.js";
import { changed } from "./work/redraw.js";

const AT_ONCE = 50;

export const listedLine = (text, reason, amount, remark, action) =>
  h(
    "li.line",
    h("div", h("p.line-text", dotted(text) || "(no text)"), h("p.reason", reason)),
    h("p.line-amount", h("b", exactMoney(amount)), remark && h("span.muted", remark)),
    action,
  );

/** A list that opens under one of several buttons. `key` says which, if any. */
export class Drawer {
  key;
  #pages = [];

  /** `field` is where each of the server's pages has its entries. */
  constructor(field, atFirst) {
    Object.assign(this, { field, atFirst });
  }

  toggle = (key) => {
    this.show(this.key === key ? undefined : key);
    changed();
  };

  show(key) {
    for (const page of this.#pages) page.forget();
    this.key = key;
    this.#pages = [new Query(changed)];
  }

  /** Keeps each page up to date through `ask({offset, limit}, signal)`, as a Query does. */
  want(inputs, ask) {
    for (const [at, page] of this.#pages.entries()) {
      const offset = at && this.atFirst + (at - 1) * AT_ONCE;
      page.want(inputs, (signal) => ask({ offset, limit: at ? AT_ONCE : this.atFirst }, signal));
    }
  }

  /** All that its look depends on. */
  get state() {
    return [this.#pages, ...this.#pages.flatMap(({ value, problem }) => [value, problem])];
  }

  get firstPage() {
    return this.#pages[0].value;
  }

  get entries() {
    return this.#pages.flatMap((page) => page.value?.[this.field] ?? []);
  }

  /** A failure, or the wait for the first page. */
  status() {
    const failure = problemNotice(this.#pages.find((page) => page.problem) ?? {});
    return failure ?? (!this.firstPage && h("p.muted.waiting", `Finding the ${this.field}…`));
  }

  moreButton() {
    const left = (this.firstPage?.count ?? 0) - this.entries.length;
    const more = () => {
      if (this.#pages.at(-1).value) this.#pages.push(new Query(changed));
      changed();
    };
    return left > 0 && button(".link", `Show more (${number(left)} left)`, more, { name: "more" });
  }
}
