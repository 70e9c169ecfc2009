// The model that the server labels with, and a warning where it is the starter.

import { request } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { notice } from "../shared/notices.js";
import { Query } from "../shared/query.js";
import { changed } from "./work/redraw.js";

export const served = new Query(changed);

export const askForModel = () =>
  served.want([], async () => {
    const { budget } = await request("models");
    if (!byId("budget-tool").hidden) wakeServer();
    return budget;
  });

/** The server starts its ledger process on first use, which it can do while a file is chosen. */
function wakeServer() {
  const body = new Blob(["Account,Amount\nTextbooks,1\n"], { type: "text/csv" });
  request("budget/plan", { body }).catch(() => {});
}

/** `model` is the one that an answer names. */
export function starterNotice(model, ...actions) {
  if (model.name !== "starter") return null;
  const { accuracy } = served.value?.scores ?? {};
  const words = [
    "Where no account code settles a line, its labels are a model’s best guess.",
    accuracy && ` On districts new to it, ${percent(accuracy)} of its labels were right.`,
  ];
  return notice("caution", words, actions);
}
