// Questions about a file as forms: those still open, and those that can be answered again.

import { form } from "../../shared/dialog.js";
import { h, option } from "../../shared/dom.js";
import { answered, isChosen } from "./questions.js";

const MOST_AS_BUTTONS = 8;

/** Nothing is chosen beforehand, and every question needs an answer. */
export function openForm(source, questions) {
  const fields = questions.map((question) => field(question, () => false));
  const title = questions.length > 1 ? `${questions.length} questions` : "One question";
  const save = () => {
    const options = fields.reduce((sofar, one) => one.apply(sofar), source.options);
    const others = source.asked.filter(({ key }) => !questions.some((one) => one.key === key));
    source.update({ options, asked: [...others, ...questions] });
  };
  return h(
    "div.card",
    { tabIndex: -1 },
    form(
      save,
      h("h1", `${title} about ${source.name}`),
      fields.map(({ element }) => element),
      h("div.actions", h("button.primary", "Continue")),
    ),
  );
}

/** Only the answers that were changed are sent, so the file goes on deciding the rest. */
export function settledForm(source, questions) {
  const fields = questions.map((question) =>
    field({ ...question, hint: "" }, (offer) => isChosen(source.options, offer)),
  );
  const apply = h("button.primary", { hidden: true }, "Apply");
  const save = () => {
    const edited = fields.filter((one) => one.isEdited());
    source.update({ options: edited.reduce((sofar, one) => one.apply(sofar), source.options) });
  };
  const element = form(
    save,
    fields.map((one) => one.element),
    h("div.actions", apply),
  );
  element.onchange = () => (apply.hidden = !fields.some((one) => one.isEdited()));
  return element;
}

function field(question, wasChosen) {
  const { key, title, hint, offers, several } = question;
  const control = several || offers.length <= MOST_AS_BUTTONS ? ticks : list;
  const { element, isPicked } = control(question, wasChosen);
  return {
    element: h("fieldset", { name: key }, h("legend", title), hint && h("p.muted", hint), element),
    isEdited: () => offers.some((offer, at) => isPicked(at) !== wasChosen(offer)),
    apply: (options) =>
      answered(
        options,
        offers.filter(wasChosen),
        offers.filter((_, at) => isPicked(at)),
      ),
  };
}

function ticks({ key, offers, several }, wasChosen) {
  const type = several ? "checkbox" : "radio";
  const boxes = offers.map((offer) => h("input", { type, name: key, checked: wasChosen(offer) }));
  const isNeeded = !offers.some((offer) => "chosen" in offer) || offers.some(wasChosen);
  const requireOne = () =>
    boxes[0]?.setCustomValidity(isNeeded && !boxes.some((box) => box.checked) ? "Choose one." : "");
  requireOne();
  const labels = boxes.map((box, at) => h("label", box, offers[at].words));
  return {
    element: h("div.ticks", { onchange: requireOne }, labels),
    isPicked: (at) => boxes[at].checked,
  };
}

function list({ title, offers }, wasChosen) {
  const element = h(
    "select",
    { ariaLabel: title, required: true },
    offers.map(({ words }, at) => option(at, words)),
  );
  element.selectedIndex = offers.findIndex(wasChosen);
  return { element, isPicked: (at) => element.selectedIndex === at };
}
