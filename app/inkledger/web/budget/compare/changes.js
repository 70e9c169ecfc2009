// Asks what changed: between two files, or two years or sets of figures in one.

import { byId, fill, offer, outdated } from "../../shared/dom.js";
import { byName } from "../../shared/format.js";
import { notice, problemNotice } from "../../shared/notices.js";
import { Query } from "../../shared/query.js";
import { choices, choose } from "../work/choices.js";
import { isReading } from "../work/labelling.js";
import { changed } from "../work/redraw.js";
import { askAbout, readingOf, stamp, stateOf } from "../work/requests.js";
import { readyLedgers } from "../work/sources.js";
import { movesOf } from "./moves.js";
import { pupilControls, pupilsOf } from "./pupils.js";
import { drawQuestion, evidenceOf, offerDownloads, unreadNotice, verdictOf } from "./question.js";

const ONE_SET = "This file has one set of figures. Add another year’s file to see what changed.";
const ONLY_COUNTED =
  "A file from this page has only the figures that were counted. Add the original export, or another year’s file, to see what changed.";

const changes = new Query(changed);

byId("from").onchange = ({ target }) => choose({ from: target.value });
byId("to").onchange = ({ target }) => choose({ to: target.value });

export function drawChanges(source, label) {
  if (isReading()) return;
  const span = drawSpan(source);
  byId("question").hidden = byId("span").hidden = !span;
  if (span) ask(source, label, span);
  else changes.forget();

  const { value, problem, pending } = changes;
  const [holder] = span?.files ?? [];
  if (outdated(byId("changes-pupils"), holder, holder?.pupilsFrom, choices.perPupil)) {
    fill(byId("changes-pupils"), holder && choices.perPupil && pupilControls(holder));
  }
  fill(
    byId("changes-state"),
    problemNotice(changes),
    pending && !value && notice("plain.waiting", "Finding what changed…"),
    value?.total.pupils_after &&
      !holder.pupilsFrom &&
      notice("caution", "The pupil counts that you typed under Compare are used for both ends."),
    !span && notice("plain", source.isOurs ? ONLY_COUNTED : ONE_SET),
    span?.files.length > 1 && unreadNotice(span.files),
  );
  byId("changed").hidden = !value || Boolean(problem);
  byId("changed").ariaBusy = pending;
  if (value && outdated(byId("moves"), value)) {
    fill(byId("moves"), verdictOf(value), movesOf(value), evidenceOf(value));
  }
}

function ask(source, label, { files, from, to }) {
  const isShared = (name) =>
    files.every(
      (file) => file === source || file.preview.plan.columns.some((column) => column.name === name),
    );
  const periods = ["year", "scenario"].flatMap((role) => source.named(role));
  const columns = source.labelling.value.file.columns.group_candidates.filter(
    (name) => isShared(name) && !periods.includes(name),
  );
  // Pupils are counted by school.
  const likely = [choices.changesBy, ...(choices.perPupil ? source.named("place") : [])];
  const way = likely.find((name) => name === "" || columns.includes(name)) ?? "";
  const ways = [["", "Nothing: all together"], ...columns.map((name) => [name, name])];
  const onWay = (changesBy) => choose({ changesBy });
  const query = { ...drawQuestion(source, label, { ways, way, onWay }), by: way || null, from, to };
  const typed = files.flatMap((file) => [...file.pupils]).filter(([, count]) => count);
  const call = {
    route: "changes",
    files,
    query,
    pupils: choices.perPupil && pupilsOf(files, typed),
  };
  if (outdated(byId("changes"), JSON.stringify(files.map(readingOf)))) changes.forget();
  changes.want(
    [stateOf(files), query, choices.perPupil && [stamp(files[0].pupilsFrom), typed]],
    (signal) => askAbout("changes", files, { ...call, doing: "Finding what changed", signal }),
  );
  offerDownloads(call);
}

/** The two ends are both files, or both in the file on show. The last two are offered first. */
function drawSpan(source) {
  const ready = readyLedgers().filter((file) => file.hasAmounts);
  const spans = [
    { files: ready, ends: ready.map(({ name }) => name).sort(byName) },
    { files: [source], ends: source.preview.periods },
  ].filter(({ ends }) => ends.length > 1);
  if (!spans.length) return null;
  const { files, ends } = spans.find((span) => span.ends.includes(choices.from)) ?? spans[0];
  const from = ends.includes(choices.from) ? choices.from : ends.at(-2);
  const others = ends.filter((end) => end !== from);
  const to = others.includes(choices.to) ? choices.to : others.at(-1);
  const pairs = (names) => names.map((name) => [name, name]);
  offer(byId("from"), pairs(spans.flatMap((span) => span.ends)), from);
  offer(byId("to"), pairs(others), to);
  return { files, from, to };
}
