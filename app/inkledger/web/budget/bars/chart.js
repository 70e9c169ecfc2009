// Bars with ranges. Rows are kept between draws, so that a bar slides to its new length.

import { button, fill, h, styled } from "../../shared/dom.js";
import {
  briefMoney,
  exactMoney,
  number,
  percent,
  signed,
  wholeMoney,
} from "../../shared/format.js";
import { NON_OPERATING, className } from "../names.js";

const ROWS_AT_ONCE = 100;

/** The row of one class's total. */
export const classRow = (total) => ({ class: total.class, bars: [{ ...total, key: total.class }] });

export class Chart {
  #list = h("ol.chart");
  #more = button(".link.chart-more", "");
  #rows = new Map();
  #limit;

  /** With `onOpen(key)`, each bar is a button. */
  constructor(container, { rowsAtFirst, onOpen, noun = "classes" }) {
    Object.assign(this, { rowsAtFirst, onOpen, noun });
    fill(container, this.#list, this.#more);
  }

  /**
   * A row is `{class, bars}`. A bar is `{key, amount, low, high}`, with any of `share`, `change`,
   * a `group` and its `colour`, or its own `name`, `remark` and `caption`.
   * `opened` is `{key, element}`: what to show under one bar.
   */
  draw(rows, opened) {
    const shown = rows.slice(0, this.#limit ?? this.rowsAtFirst);
    const ends = shown.flatMap((row) => row.bars.flatMap(({ low, high }) => [low, high]));
    const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
    const cents = Math.max(most, -least) < 1000;
    const scale = {
      place: (amount) => (amount - least) / (most - least || 1),
      full: cents ? exactMoney : wholeMoney,
      brief: cents ? exactMoney : briefMoney,
    };

    const before = this.#rows;
    this.#rows = new Map(shown.map((row) => [row.class, before.get(row.class) ?? newRow(row)]));
    for (const row of shown) {
      const { element, bars } = this.#rows.get(row.class);
      const parts = row.bars.flatMap((bar) => {
        if (!bars.has(bar.key)) bars.set(bar.key, this.#newBar(bar.key));
        const open = opened?.key === bar.key;
        drawBar(bars.get(bar.key), row, bar, scale, this.onOpen && open);
        return open ? [bars.get(bar.key), opened.element] : [bars.get(bar.key)];
      });
      arrange(element, row.bars[0].group ? [this.#rows.get(row.class).heading, ...parts] : parts);
    }
    arrange(
      this.#list,
      [...this.#rows.values()].map(({ element }) => element),
    );

    const left = rows.length - shown.length;
    this.#more.onclick = () => {
      this.#limit = left ? shown.length + ROWS_AT_ONCE : undefined;
      this.draw(rows, opened);
    };
    this.#more.textContent =
      left > ROWS_AT_ONCE
        ? `Show more (${number(left)} left)`
        : left
          ? `Show all ${number(rows.length)} ${this.noun}`
          : "Show fewer";
    this.#more.hidden = rows.length <= this.rowsAtFirst;
  }

  #newBar(key) {
    const parts = [
      h("span.bar-name"),
      h("span.bar-track", h("span.bar-fill"), h("span.bar-range")),
      h("span.bar-amount"),
      h("span.bar-span"),
      h("span.bar-note"),
      h("span.bar-caption"),
    ];
    return this.onOpen ? button(".bar", parts, () => this.onOpen(key)) : h("div.bar", parts);
  }
}

function newRow(row) {
  const aside = [NON_OPERATING, "NO_LABEL"].includes(row.class);
  const heading = h("h3", className(row.class));
  return { element: h(aside ? "li.aside" : "li"), heading, bars: new Map() };
}

function drawBar(element, row, bar, { place, full, brief }, open) {
  const [name, , amount, span, note, caption] = element.children;
  const [low, high] = [brief(bar.low), brief(bar.high)];
  name.textContent = name.title = bar.name ?? bar.group ?? className(row.class);
  amount.textContent = full(bar.amount);
  span.textContent = bar.remark ?? (low === high ? "" : `${low} to ${high}`);
  caption.textContent = bar.caption ?? "";
  note.textContent = bar.change
    ? signed(briefMoney, bar.change)
    : bar.share
      ? percent(bar.share)
      : "";
  note.title = bar.change ? "Change since the last answer" : "Share of operating spending";
  note.classList.toggle("moved", Boolean(bar.change));
  element.ariaExpanded = open;
  element.dataset.colour = bar.colour ?? "";
  styled(element, {
    from: place(Math.min(0, bar.amount)),
    to: place(Math.max(0, bar.amount)),
    low: place(bar.low),
    high: place(bar.high),
  });
}

/** Moves only the children that are out of place, since a move drops focus and transitions. */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [at, child] of children.entries()) {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  }
}
