// The model that the server labels with, and a warning where it is the starter.

import { requestJson } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { notice } from "../shared/notices.js";
import { Query } from "../shared/query.js";
import { changed } from "./changes.js";

export const served = new Query(changed);

export const askForModel = () => served.want([], async () => (await requestJson("models")).budget);

/** `model` is the one that an answer names. */
export function starterNotice(model, ...actions) {
  if (model.name !== "starter") return null;
  const { accuracy, function_accuracy: ofFunction } = served.value?.scores ?? {};
  const words = [
    h("b", "These labels come from the starter model."),
    accuracy && ` On districts it had never seen, ${percent(accuracy)} of its labels were right`,
    accuracy && (ofFunction ? ` (Function: ${percent(ofFunction)}).` : "."),
  ];
  return notice("caution", words, actions);
}
