// Has the server read each file, and then label the one on show together with the others.

import { served } from "../model.js";
import { askAbout, readingOf, stateOf } from "./requests.js";
import { activeLedger, readyLedgers, sources } from "./sources.js";

const LINES_TO_REVIEW = 30;

export function keepLabelled() {
  for (const source of sources) {
    const call = { bare: true, doing: `Reading ${source.name}` };
    source.reading.want(readingOf(source), (signal) =>
      askAbout("plan", [source], { ...call, signal }),
    );
  }
  const [source, files] = [activeLedger(), readyLedgers()];
  if (!source?.isReady || isReading()) return;
  source.labelling.want(stateOf(files), (signal) => label(source, files, signal));
}

/** Until every file is read, it is not known which of them a question is about. */
export const isReading = () => sources.some(({ reading }) => reading.pending);

async function label(source, files, signal) {
  const doing = source.labelling.value ? "Updating the totals" : `Labelling ${source.name}`;
  const query = { format: "json", file: source.name, review: LINES_TO_REVIEW };
  const result = await askAbout("classify", files, { query, doing, signal });
  if (served.problem) served.retry();
  return result;
}
