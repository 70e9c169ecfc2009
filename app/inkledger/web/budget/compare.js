// Asks for a comparison: of what, on which words, in which measure.

import { afterPause, byId, fill, option, outdated } from "../shared/dom.js";
import { download, onFilesChosen } from "../shared/files.js";
import { notice, patiently, problemNotice } from "../shared/notices.js";
import { Query } from "../shared/query.js";
import { changed } from "./changes.js";
import { choices, choose } from "./choices.js";
import { drawComparison } from "./comparison.js";
import { chosenAmong, drawGroups, pupilsFile } from "./groups.js";
import { labelMeaning } from "./names.js";
import { askAbout, fileFrom, stateOf } from "./requests.js";
import { activeLedger, ledgers } from "./sources.js";

const WHOLE_FILES = "";
const LIKELY_GROUPS = /school|site|campus|location|building|cost cent|department|unit/i;

const everyGroup = new Query(changed);
const comparison = new Query(changed);
const counting = new Query(changed);
const pupilsToLoad = new WeakMap();

/** For counts that come with a ledger: they are read when it is first compared. */
export const loadPupilsLater = (source, file) => pupilsToLoad.set(source, file);

export function startCompare() {
  const matching = byId("matching");
  matching.oninput = afterPause(() => choose({ matching: matching.value }));
  byId("compare-by").onchange = ({ target }) => choose({ by: target.value, groups: null });
  byId("measure").onchange = ({ target }) => choose({ perPupil: target.value === "pupil" });
  byId("group-search").oninput = changed;
  byId("download-report").onclick = patiently(() => save("html"));
  byId("download-comparison").onclick = patiently(() => save("csv"));
  onFilesChosen("pupils-input", ["load-pupils"], ([file]) => loadPupils(file));
}

export function drawCompare(source, label) {
  const { ways, way, files, by } = scope(source);
  byId("compare-title").textContent = labelMeaning(label);
  drawControls(ways, way);
  if (
    outdated(byId("compare"), by, JSON.stringify(files.map(({ id, options }) => [id, options])))
  ) {
    for (const query of [everyGroup, comparison, counting]) query.forget();
  }
  if (pupilsToLoad.has(source)) loadPupils(pupilsToLoad.get(source));
  pupilsToLoad.delete(source);
  // Answers move dollars between classes, and never change a group's name or total.
  if (ways.length) everyGroup.want([], (signal) => ask(files, { query: { by, label }, signal }));
  const groups = everyGroup.value?.groups ?? [];
  const chosen = chosenAmong(groups);
  drawGroups(groups);

  const uncounted = choices.perPupil ? chosen.filter((name) => !choices.pupils.has(name)) : [];
  const perPupil = choices.perPupil && !uncounted.length;
  if (chosen.length) {
    const query = { by, label, group: chosen, matching: choices.matching.trim() || null };
    const [decimal] = files.flatMap((file) => file.options.decimal ?? []);
    const pupils = perPupil && pupilsFile(chosen, decimal);
    const counts = perPupil && chosen.map((name) => choices.pupils.get(name));
    const fileOf = (name) => files[by ? 0 : groups.findIndex((group) => group.name === name)];
    comparison.want([stateOf(files), query, counts], async (signal) => {
      const result = await ask(files, { query, pupils, signal });
      return { result, files, query, pupils, fileOf };
    });
  } else {
    comparison.forget();
  }

  const waiting = (everyGroup.pending || comparison.pending) && !comparison.value;
  fill(
    byId("compare-state"),
    problemNotice(everyGroup),
    problemNotice(comparison),
    waiting && notice("plain.waiting", "Comparing…"),
    !ways.length &&
      notice(
        "plain",
        "A comparison needs amounts, and either a column of schools or a second file.",
      ),
    groups.length > 0 &&
      !chosen.length &&
      notice("plain", "Tick those that you want side by side."),
    way === WHOLE_FILES &&
      files.length < ledgers().length &&
      notice("caution", "Files whose amounts have not been read are left out."),
    uncounted.length > 0 &&
      notice(
        "caution",
        `Shown in dollars until you give a pupil count for ${uncounted.join(", ")}.`,
      ),
  );
  fill(
    byId("pupils-state"),
    problemNotice(counting),
    counting.value?.map((note) => notice("plain", note)),
  );
  byId("comparison").hidden = !comparison.value || Boolean(comparison.problem);
  byId("comparison").ariaBusy = comparison.pending;
  if (comparison.value) drawComparison(comparison.value);
}

/** The ways to make groups, the one in use, and the files and `by` option that it takes. */
function scope(source) {
  const ready = ledgers().filter(hasAmounts);
  const columns = hasAmounts(source) ? source.summary.columns.group_candidates : [];
  const ways = [...(ready.length > 1 ? [WHOLE_FILES] : []), ...columns];
  const likely = ready.length > 1 ? WHOLE_FILES : columns.find((one) => LIKELY_GROUPS.test(one));
  const way = ways.includes(choices.by) ? choices.by : (likely ?? ways[0]);
  return { ways, way, files: way === WHOLE_FILES ? ready : [source], by: way || null };
}

const hasAmounts = ({ summary, labelling: { problem } }) =>
  summary?.columns.amount.length > 0 && (!problem || problem.passing);

function drawControls(ways, way) {
  const select = byId("compare-by");
  if (outdated(select, ...ways))
    fill(
      select,
      ways.map((one) => option(one, one || "File")),
    );
  select.value = way;
  select.closest(".card").hidden = !ways.length;
  if (outdated(byId("matching"), choices.matching)) byId("matching").value = choices.matching;
  byId("measure").elements[Number(choices.perPupil)].checked = true;
}

const ask = (files, call) => askAbout("compare", files, { ...call, doing: "Comparing" });

/** The server reads the file and matches its names. From then on the counts are as if typed. */
function loadPupils(pupils) {
  const { files, by } = scope(activeLedger());
  const [label] = Object.keys(activeLedger().labelling.value.classes);
  counting.forget();
  counting.want([], async (signal) => {
    const { groups, notes } = await ask(files, { query: { by, label }, pupils, signal });
    const counts = groups
      .filter((group) => group.pupils)
      .map((group) => [group.name, group.pupils]);
    choose({ pupils: new Map([...choices.pupils, ...counts]), perPupil: true });
    return notes;
  });
}

async function save(format) {
  const { files, query, pupils } = comparison.value;
  const call = { query: { ...query, format }, pupils, doing: "Writing the comparison" };
  download(await fileFrom("compare", files, call), `comparison.${format}`);
}
