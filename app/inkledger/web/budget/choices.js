// What the person has chosen to look at.

import { changed } from "./changes.js";
import * as storage from "./storage.js";

export const unfiltered = () => ({
  by: null, // A column's name, or "" to compare whole files.
  groups: null,
  matching: "",
  perPupil: false,
});

const defaults = () => ({
  ...unfiltered(),
  source: null,
  view: "spending",
  label: "Function",
  pupils: new Map(),
});

export const choices = defaults();

export function choose(chosen) {
  Object.assign(choices, chosen);
  storage.write("choices", "latest", choices);
  changed();
}

export async function restoreChoices() {
  Object.assign(choices, await storage.read("choices", "latest"));
}

export const resetChoices = () => choose(defaults());
