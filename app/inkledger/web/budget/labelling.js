// Has the server label the ledger on show, and every file whose kind is not yet known.

import { served } from "./model.js";
import { askAbout, stateOf } from "./requests.js";
import { activeLedger, sources } from "./sources.js";

const LINES_TO_REVIEW = 30;

export function keepLabelled() {
  for (const source of sources) {
    if (source === activeLedger() || !source.summary) {
      source.labelling.want(stateOf([source]), (signal) => label(source, signal));
    }
    const { problem } = source.labelling;
    if (sources.length > 1 && !source.summary && problem?.option === "amount") {
      source.glance.want(source.options, (signal) => glance(source, problem.choices, signal));
    }
  }
}

async function label(source, signal) {
  const doing = source.labelling.value ? "Updating the totals" : `Labelling ${source.name}`;
  const query = { format: "json", review: LINES_TO_REVIEW };
  const result = await askAbout("classify", [source], { query, doing, signal });
  source.update({ summary: result.file });
  if (served.problem) served.retry();
  return result;
}

/** Learns whether a file is last year's workbook, whose amounts nobody need be asked about. */
async function glance(source, candidates, signal) {
  const inUse = sources.flatMap((other) => other.options.amount ?? []);
  const familiar = candidates.filter((column) => inUse.includes(column));
  const amount = familiar.length ? [...new Set(familiar)] : candidates.slice(0, 1);
  const query = { format: "json", review: 0, amount };
  const { file } = await askAbout("classify", [source], { query, earlier: [], signal });
  source.update({ summary: source.summary ?? file });
}
