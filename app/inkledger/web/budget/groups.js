// The list of schools or files to compare, with their pupil counts.

import { csvFile } from "../shared/csv.js";
import { byId, fill, h, outdated } from "../shared/dom.js";
import { briefMoney, number } from "../shared/format.js";
import { choices, choose } from "./choices.js";

const MOST_CHOSEN = 6; // As many as there are colours that tell apart.
const MOST_LISTED = 40;
const SHORT_LIST = 8;

/** The person's choice, if it is among these groups. Else all of a few, or the largest two. */
export function chosenAmong(groups) {
  const names = new Set(groups.map(({ name }) => name));
  if (choices.groups?.every((name) => names.has(name))) return choices.groups;
  return (groups.length <= 4 ? groups : largestFirst(groups).slice(0, 2)).map(({ name }) => name);
}

const largestFirst = (groups) => groups.toSorted((a, b) => b.total - a.total);

/** Two decimals at most, in the ledger's own mark, since 820.125 could be read as thousands. */
export function pupilsFile(names, decimal = ".") {
  const written = (pupils) => String(Number(pupils.toFixed(2))).replace(".", decimal);
  const rows = names.map((name) => [name, written(choices.pupils.get(name))]);
  return csvFile("pupils.csv", [["Group", "Pupils"], ...rows]);
}

export function drawGroups(groups) {
  const [list, search] = [byId("groups"), byId("group-search")];
  const chosen = chosenAmong(groups);
  search.hidden = groups.length <= SHORT_LIST;
  const wanted = search.hidden ? "" : search.value.trim().toLowerCase();
  if (!outdated(list, groups, wanted, chosen.join("\n"), choices.pupils)) return;

  const matches = ({ name }) => name.toLowerCase().includes(wanted);
  const isChosen = ({ name }) => chosen.includes(name);
  const others = largestFirst(groups).filter((group) => !isChosen(group) && matches(group));
  const listed = search.hidden
    ? groups
    : [...groups.filter(isChosen), ...others.slice(0, MOST_LISTED)];
  const unlisted = others.length - MOST_LISTED;
  fill(
    list,
    groups.length > 0 &&
      h("p.group-heads.muted", h("span", `Tick up to ${MOST_CHOSEN}`), h("span", "Pupils")),
    h(
      "ul.groups",
      listed.map((group) => row(group, chosen)),
    ),
    unlisted > 0 && h("p.fine", `${number(unlisted)} smaller ones are found by name.`),
    wanted && !groups.some(matches) && h("p.fine", "No name holds those letters."),
  );
}

function row({ name, total }, chosen) {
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
  const pupils = h("input", {
    type: "number",
    name: `pupils ${name}`,
    min: 0,
    step: "any",
    value: choices.pupils.get(name) ?? "",
    ariaLabel: `Pupils at ${name}`,
    onchange: () => {
      if (pupils.valueAsNumber > 0) choices.pupils.set(name, pupils.valueAsNumber);
      else choices.pupils.delete(name);
      choose({ perPupil: choices.perPupil || chosen.every((one) => choices.pupils.has(one)) });
    },
  });
  return h("li", h("label", tick, h("span", name, h("small.muted", briefMoney(total)))), pupils);
}
