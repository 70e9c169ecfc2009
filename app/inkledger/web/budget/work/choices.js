// What the person has chosen to look at.

import { changed } from "./redraw.js";
import * as storage from "./storage.js";

/** The choices that belong to one set of files. Null stands for whatever suits the files. */
export const unfiltered = () => ({
  by: null, // A column's name, or "" to compare whole files.
  groups: null,
  changesBy: null,
  from: null,
  to: null,
  matching: "",
  subject: "", // The class that the question is about.
  perPupil: false,
});

const defaults = () => ({ ...unfiltered(), source: null, view: "spending", label: "Function" });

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
