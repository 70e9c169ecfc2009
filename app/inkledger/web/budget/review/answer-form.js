// One line with a class for each label, to accept or put right, by keyboard or pointer.

import { cancelButton, dialog } from "../../shared/dialog.js";
import { button, fill, h, option } from "../../shared/dom.js";
import { chance, count, money } from "../../shared/format.js";
import { giveAnswer } from "../work/answers.js";
import { activeLedger } from "../work/sources.js";
import { NON_OPERATING, STATUS, className, labelName } from "../names.js";

export class AnswerForm {
  #list = h("ul.answers");

  /** `save(labels)` takes the answer. `shortcuts` maps further keys to actions. */
  constructor(source, line, { label, save, saveText, actions, shortcuts = {} }) {
    const { classes } = activeLedger().labelling.value;
    Object.assign(this, { line, classes, shortcuts });
    const predicted = Object.entries(line.labels).map(([name, { class: given }]) => [name, given]);
    this.chosen = Object.fromEntries(predicted);
    this.open = this.#isSetAside ? STATUS : label;
    // The second click of a double click would land on the next line.
    this.save = (click) => (click?.detail ?? 0) < 2 && save(this.chosen);
    this.element = h(
      "div.answer-form",
      { role: "group", ariaLabel: line.text.join(", "), onkeydown: (event) => this.#onKey(event) },
      cellsOf(line, source),
      this.#list,
      h("div.actions", button(".primary", [saveText, h("kbd", "Enter")], this.save), actions),
    );
    this.#draw();
  }

  focus() {
    this.#list.querySelector("[aria-expanded=true]").focus();
  }

  /** Such a line has no class under the other labels. */
  get #isSetAside() {
    return this.chosen[STATUS] === NON_OPERATING;
  }

  #draw() {
    fill(
      this.#list,
      Object.keys(this.line.labels).map((label) => this.#row(label)),
    );
  }

  #likeliest(label) {
    const { class: first, confidence, others } = this.line.labels[label];
    return [[first, confidence], ...others];
  }

  #row(label) {
    const open = label === this.open;
    const properties = { ariaExpanded: open, tabIndex: open ? 0 : -1 };
    const head = button(".answer", this.#heading(label), () => this.#moveTo(label), properties);
    return h("li", head, open && this.#offers(label, head));
  }

  #heading(label) {
    const { class: predicted, confidence, doubtful, answered } = this.line.labels[label];
    const edited = this.chosen[label] !== predicted;
    const applies = !this.#isSetAside || this.chosen[label] !== "NO_LABEL";
    return [
      h("span.muted", labelName(label)),
      applies ? h("b", className(this.chosen[label])) : h("span.muted", "Does not apply"),
      edited || answered
        ? h("span.tag.good", edited ? "Changed" : "Answered")
        : h(doubtful ? "span.tag.caution" : "span.muted", chance(confidence)),
    ];
  }

  #offers(label, head) {
    const offers = this.#likeliest(label).map(([name, probability], at) => {
      const words = [
        h("kbd", at + 1),
        h("span", className(name)),
        h("span.muted", chance(probability)),
      ];
      const properties = { value: name, ariaPressed: name === this.chosen[label] };
      return button(".offer", words, () => this.#pick(name), properties);
    });
    const others = this.classes[label].map((name) => option(name, className(name)));
    const select = h("select", { ariaLabel: `Any class of ${labelName(label)}` }, others);
    select.prepend(h("option", { value: "", disabled: true, selected: true }, "Another class…"));
    // Typing in a closed list changes it letter by letter, so it must not be redrawn meanwhile.
    select.onchange = () => {
      this.chosen[label] = select.value;
      fill(head, this.#heading(label));
      for (const offer of offers) offer.ariaPressed = offer.value === select.value;
    };
    return h("div.offers", offers, h("div.offer-any", h("kbd", "/"), select));
  }

  #moveTo(label) {
    this.open = label;
    this.#draw();
    this.focus();
  }

  #pick(name) {
    this.chosen[this.open] = name;
    this.#moveTo(this.open);
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.#actionFor(event);
    if (!action) return;
    event.preventDefault();
    // A held key must not accept lines that nobody has read.
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  }

  #actionFor({ key, target }) {
    if (target.matches("select")) return key === "Enter" && (() => this.focus());
    if (key === "Enter") return target.matches(".answer") && this.save;
    if (key === "/") return () => this.#list.querySelector("select").focus();
    const labels = Object.keys(this.line.labels);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step)
      return () => this.#moveTo(labels.at((labels.indexOf(this.open) + step) % labels.length));
    const offer = this.#likeliest(this.open)[Number(key) - 1];
    return offer ? () => this.#pick(offer[0]) : this.shortcuts[key.toLowerCase()];
  }
}

function cellsOf(line, source) {
  // Only the file on show has been described, and another's columns may differ.
  const headers = source === activeLedger() ? source.labelling.value.file.columns.text : [];
  const fact = (name, ...value) => h("div", h("dt", name), h("dd", value));
  const written = line.text.join(" ").toLowerCase();
  const titles = source.preview.plan.coding ? line.words.split(" | ") : [];
  const meanings = titles.filter((title) => !written.includes(title.toLowerCase()));
  return h(
    "dl.cells",
    line.text.map((cell, at) => cell && fact(headers[at], cell)),
    meanings.length > 0 && fact("Its codes mean", meanings.join(" · ")),
    source.hasAmounts &&
      fact(
        "Amount",
        money(line.amount),
        line.lines > 1 && ` in all ${count(line.lines, "line")} like this one`,
      ),
  );
}

export async function relabel(source, line, label) {
  const labels = await dialog("Relabel this line", (close) => {
    const actions = cancelButton(close);
    const { element } = new AnswerForm(source, line, {
      label,
      save: close,
      saveText: "Save",
      actions,
    });
    element.querySelector("[aria-expanded=true]").autofocus = true;
    return element;
  });
  if (labels) giveAnswer(source, line, labels);
}
