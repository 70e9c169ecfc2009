// Asks for a comparison: of all the groups, and of those that are ticked.

import { byId, fill, outdated } from "../../shared/dom.js";
import { notice, problemNotice } from "../../shared/notices.js";
import { Query } from "../../shared/query.js";
import { choices, choose } from "../work/choices.js";
import { isReading } from "../work/labelling.js";
import { changed } from "../work/redraw.js";
import { askAbout, readingOf, stamp, stateOf } from "../work/requests.js";
import { readyLedgers } from "../work/sources.js";
import { drawComparison } from "./comparison.js";
import { FEW, chosenAmong, drawGroups } from "./groups.js";
import { pupilControls, pupilsOf } from "./pupils.js";
import { drawQuestion, offerDownloads, unreadNotice } from "./question.js";

const WHOLE_FILES = "";
const PLACES = /school|site|campus|location|building|cost.cent|department|unit/i;
const NOTHING_TO_COMPARE =
  "A comparison needs amounts, and either a column of schools or a second file.";

const everyGroup = new Query(changed);
const someGroups = new Query(changed);

export function drawCompare(source, label) {
  if (isReading()) return;
  const { ways, way, files } = scope(source);
  const onWay = (by) => choose({ by, groups: null });
  const options = ways.map((one) => [one, one || "File"]);
  const query = { ...drawQuestion(source, label, { ways: options, way, onWay }), by: way || null };
  if (outdated(byId("compare"), way, JSON.stringify(files.map(readingOf)))) {
    for (const one of [everyGroup, someGroups]) one.forget();
  }
  byId("picker").hidden = byId("question").hidden = !ways.length;

  const groups = everyGroup.value?.result.groups ?? [];
  const fileOf = (name) => files[way ? 0 : groups.findIndex((group) => group.name === name)];
  const counts = countsOf(files, fileOf);
  const chosen = chosenAmong(groups);
  const isSome = chosen.length > 0 && chosen.length < groups.length;
  const uncounted =
    choices.perPupil && !everyGroup.pending ? chosen.filter((name) => !counts.of(name)) : [];
  const typed = groups.map(({ name }) => [name, counts.of(name)]).filter(([, count]) => count);
  const given =
    choices.perPupil &&
    (files[0].pupilsFrom ? stamp(files[0].pupilsFrom) : typed.length > 0 && typed);
  const callOf = (more) => ({
    route: "compare",
    files,
    query: { ...query, ...more },
    pupils: given && pupilsOf(files, typed),
  });
  const want = (wanted, call) =>
    wanted.want([stateOf(files), call.query, given], async (signal) => {
      const result = await askAbout("compare", files, { ...call, doing: "Comparing", signal });
      return { result, ...call };
    });
  if (isSome) want(someGroups, callOf({ group: chosen }));
  else someGroups.forget();
  if (ways.length) want(everyGroup, callOf());
  offerDownloads(callOf(isSome && { group: chosen }));

  const shown = isSome ? someGroups : everyGroup;
  drawGroups(groups, counts);
  if (outdated(byId("compare-pupils"), files[0], files[0].pupilsFrom)) {
    fill(byId("compare-pupils"), pupilControls(files[0]));
  }
  fill(
    byId("compare-state"),
    problemNotice(shown),
    shown.pending && !shown.value && notice("plain.waiting", "Comparing…"),
    !ways.length && notice("plain", NOTHING_TO_COMPARE),
    way === WHOLE_FILES && unreadNotice(files),
    uncounted.length > 0
      ? notice(
          "caution",
          `Shown as totals until you give a pupil count for ${uncounted.join(", ")}.`,
        )
      : choices.perPupil &&
          !given &&
          notice("caution", "Shown as totals until you give pupil counts."),
  );
  byId("comparison").hidden = !shown.value || Boolean(shown.problem);
  byId("comparison").ariaBusy = shown.pending;
  if (shown.value)
    drawComparison(shown.value, { sideBySide: chosen.length > 0 || groups.length <= FEW });
}

/** The ways to make groups, the one in use, and the files that it takes. */
function scope(source) {
  const ready = readyLedgers().filter((one) => one.hasAmounts);
  const columns = source.hasAmounts ? source.labelling.value.file.columns.group_candidates : [];
  const ways = [...(ready.length > 1 ? [WHOLE_FILES] : []), ...columns];
  const likely = [
    choices.by,
    WHOLE_FILES,
    // A printed report's sheets are often only its pages.
    ...source.named("place").filter((name) => name !== "Sheet"),
    ...columns.filter((name) => PLACES.test(name)),
    ...["place", "vendor", "function", "program", "fund", "object"].flatMap((role) =>
      source.named(role),
    ),
    ...columns,
  ];
  const way = likely.find((one) => ways.includes(one));
  return { ways, way, files: way === WHOLE_FILES ? ready : [source] };
}

/** Each group's count. Typing over one of those that were loaded makes them all typed ones. */
function countsOf(files, fileOf) {
  const [holder] = files;
  const { result, pupils: sent } = everyGroup.value ?? {};
  if (outdated(byId("picker"), result) && sent && sent === holder.pupilsFrom) {
    for (const file of files) file.pupils = new Map();
    for (const { name, pupils } of result.groups) fileOf(name).pupils.set(name, pupils);
  }
  function set(name, count) {
    fileOf(name).pupils.set(name, count);
    for (const file of files) file.update({ pupilsFrom: undefined });
  }
  return { of: (name) => fileOf(name).pupils.get(name), set, loaded: holder.pupils };
}
