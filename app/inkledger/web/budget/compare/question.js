// What Compare and Changes share: the controls of a question, and its downloads.

import { afterPause, byId, h, offer, outdated } from "../../shared/dom.js";
import { download, print } from "../../shared/files.js";
import { count, number } from "../../shared/format.js";
import { notice, patiently, plainly } from "../../shared/notices.js";
import { listedLine } from "../listing.js";
import { NON_OPERATING, className, dotted, rowName, settledWords } from "../names.js";
import { choices, choose } from "../work/choices.js";
import { fileFrom } from "../work/requests.js";
import { ledgers } from "../work/sources.js";

const MOST_LISTED = 100;

// What the controls ask now, which the figures on show may not have caught up with.
let latest;

export function startQuestion() {
  const matching = byId("matching");
  const search = () => choose({ matching: matching.value });
  matching.oninput = afterPause(search);
  byId("subject").onchange = ({ target }) => choose({ subject: target.value });
  byId("measure").onchange = ({ target }) => choose({ perPupil: target.value === "pupil" });
  for (const result of document.querySelectorAll(".result")) {
    result.append(byId("downloads").content.cloneNode(true));
  }
  for (const control of document.querySelectorAll("[data-format]")) {
    control.onclick = patiently(async () => {
      await search(); // The drawing that follows brings `latest` up to date.
      await save(control.dataset.format, "print" in control.dataset ? print : download);
    });
  }
}

/** Draws the controls. Returns the parameters that they stand for. */
export function drawQuestion(source, label, { ways, way, onWay }) {
  const { classes, totals } = source.labelling.value;
  const names = new Set([...classes[label], ...totals[label].map((total) => total.class)]);
  if (label !== "Operating_Status") names.add(NON_OPERATING);
  const subject = names.has(choices.subject) ? choices.subject : "";
  offer(
    byId("subject"),
    [["", "All spending"], ...[...names].map((name) => [name, className(name)])],
    subject,
  );
  offer(byId("by"), ways, way).onchange = ({ target }) => onWay(target.value);
  byId("by").disabled = ways.length < 2;
  if (outdated(byId("matching"), choices.matching)) byId("matching").value = choices.matching;
  byId("measure").elements[Number(choices.perPupil)].checked = true;
  return { label, class: subject || null, matching: choices.matching.trim() || null };
}

/** `call` is `{route, files, query, pupils}`. */
export const offerDownloads = (call) => (latest = call);

async function save(format, deliver) {
  const { route, files, query, pupils } = latest;
  const call = { query: { ...query, format }, pupils, doing: "Writing the file" };
  const { from, to, by, label, matching } = query;
  const about = [route, from, to && `to ${to}`, by && `by ${by}`, query.class ?? label, matching];
  const name = about
    .filter(Boolean)
    .join(" ")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 120);
  deliver(await fileFrom(route, files, call), `${name}.${format}`);
}

export const unreadNotice = (files) =>
  files.length < ledgers().length &&
  notice("caution", "Files whose amounts have not been read are left out.");

/** What leads a result: its answer in words, and the server's notes. */
export const verdictOf = ({ verdict, notes, files }) => [
  new Set(files.map((file) => file.currency)).size > 1 &&
    notice("caution", "These files are in different currencies. Nothing is converted."),
  verdict && h("p.verdict", dotted(verdict)),
  notes.map((note) => notice("plain", plainly(note))),
];

/** What ends a result: the lines that matched, those to check, and what settled the classes. */
export const evidenceOf = ({ wordings, to_check: doubtful, settled, files }) => [
  listOf(
    "What the search found",
    wordings,
    (match) => `${className(match.class)}. Found by: ${match.why}`,
  ),
  listOf("Worth checking first", doubtful, (line) => {
    const place = files.length > 1 ? `${line.file}, ${rowName(line)}` : rowName(line);
    return `${place}. Counted as ${className(line.class)}, but may be ${className(line.other)}`;
  }),
  h("p.fine", settledWords(settled)),
];

function listOf(title, entries, remark) {
  const row = (entry) =>
    listedLine(entry.text, remark(entry), entry.amount, count(entry.lines, "line"));
  const unlisted = entries.length - MOST_LISTED;
  return (
    entries.length > 0 &&
    h(
      "details.matches",
      h("summary", `${title} (${number(entries.length)})`),
      h("ul", entries.slice(0, MOST_LISTED).map(row)),
      unlisted > 0 && h("p.fine", `And ${number(unlisted)} smaller ones.`),
    )
  );
}
