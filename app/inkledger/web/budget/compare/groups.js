// The list of schools or files to compare, with their pupil counts.

import { byId, fill, h, outdated } from "../../shared/dom.js";
import { number } from "../../shared/format.js";
import { choices, choose } from "../work/choices.js";
import { changed } from "../work/redraw.js";

export const FEW = 4; // More groups than this are ranked.
const MOST_CHOSEN = 6; // As many as there are colours that tell apart.
const MOST_LISTED = 40;
const SHORT_LIST = 8;

const search = byId("group-search");
search.oninput = changed;

/** The person's choice, if it is among these groups. Else all of a few, or none of many. */
export function chosenAmong(groups) {
  const names = new Set(groups.map(({ name }) => name));
  if (choices.groups?.every((name) => names.has(name))) return choices.groups;
  return groups.length <= FEW ? [...names] : [];
}

const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'’.]/gu, "")
    .toLowerCase();

/** A test for the names that hold every word of the search, in any order. */
export function soughtNames() {
  const words = search.hidden ? [] : folded(search.value).split(/\s+/);
  return (name) => words.every((word) => folded(name).includes(word));
}

/** `counts` has `of(name)` and `set(name, count)`, and a new `loaded` after each load. */
export function drawGroups(groups, counts) {
  const chosen = chosenAmong(groups);
  search.hidden = groups.length <= SHORT_LIST;
  if (
    !outdated(
      byId("groups"),
      groups[0]?.name,
      groups.length,
      search.value,
      chosen.join("\n"),
      counts.loaded,
    )
  )
    return;

  const isSought = soughtNames();
  const isChosen = ({ name }) => chosen.includes(name);
  const others = groups
    .filter((group) => !isChosen(group) && isSought(group.name))
    .sort((a, b) => b.operating - a.operating);
  const listed = search.hidden
    ? groups
    : [...groups.filter(isChosen), ...others.slice(0, MOST_LISTED)];
  const unlisted = others.length - MOST_LISTED;
  fill(
    byId("groups"),
    groups.length > 0 &&
      h("p.group-heads.muted", h("span", "Tick to put side by side"), h("span", "Pupils")),
    h(
      "ul.groups",
      listed.map((group) => row(group, chosen, counts)),
    ),
    unlisted > 0 && h("p.fine", `Find the other ${number(unlisted)} by name.`),
    groups.length > 0 &&
      !groups.some(({ name }) => isSought(name)) &&
      h("p.fine", "No name has those words."),
  );
}

function row({ name }, chosen, counts) {
  const checked = chosen.includes(name);
  const tick = h("input", {
    type: "checkbox",
    name: `tick ${name}`,
    checked,
    disabled: !checked && chosen.length >= MOST_CHOSEN,
    onchange: () =>
      choose({ groups: checked ? chosen.filter((one) => one !== name) : [...chosen, name] }),
  });
  tick.dataset.colour = chosen.indexOf(name) + 1;
  const fault = h("small.refused", { role: "alert" });
  const pupils = h("input", {
    type: "number",
    name: `pupils ${name}`,
    step: "any",
    value: counts.of(name) ?? "",
    ariaLabel: `Pupils at ${name}`,
    onchange: () => {
      const isCount = pupils.valueAsNumber >= 0.01;
      const isRefused = !isCount && Boolean(pupils.value || pupils.validity.badInput);
      pupils.ariaInvalid = isRefused;
      fault.textContent = isRefused ? "A pupil count must be more than 0." : "";
      counts.set(name, isCount ? pupils.valueAsNumber : undefined);
      if (chosen.length && chosen.every(counts.of)) choose({ perPupil: true });
    },
  });
  return h("li", h("label", tick, h("span", name)), pupils, fault);
}
