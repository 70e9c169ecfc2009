// The digits tool: a list of drawings and pictures, one of which is shown in full.

import { begin } from "../shared/activity.js";
import { asText, csvFile } from "../shared/csv.js";
import { button, byId, fill, h } from "../shared/dom.js";
import { download, onFilesChosen } from "../shared/files.js";
import { chance, count, number } from "../shared/format.js";
import { Entry } from "./entry.js";
import { Pad } from "./pad.js";
import { invitation, readingOf } from "./reading.js";

const EXAMPLE =
  "M190 160C250 90 380 110 365 195C355 250 295 268 260 272C400 260 410 420 290 445C245 455 200 440 178 405";

const tiles = new Map(); // From each entry to its button in the list.
let selected;
let drawing; // The entry whose strokes are on the pad.
let drawings = 0;
let task;

const pad = new Pad(byId("pad"), {
  onInk: () => (byId("pad-hint").hidden = true),
  onStroke(picture) {
    drawing ??= add(`drawing-${++drawings}.png`);
    drawing.read(picture);
    select(drawing);
  },
});

export function startDigits() {
  onFilesChosen("picture-input", ["choose-pictures"], addPictures);
  onFilesChosen("camera-input", ["take-photo"], addPictures);
  byId("next-digit").onclick = wipePad;
  byId("erase").onclick = () => remove([drawing]);
  byId("clear-readings").onclick = () => remove([...tiles.keys()]);
  byId("download-readings").onclick = () => download(results());
  select();
}

export function addPictures(files) {
  const entries = files.map((file) => add(file.name));
  for (const [at, entry] of entries.entries()) entry.read(files[at]);
  select(entries[0]);
}

function add(name) {
  const entry = new Entry(name, onRead);
  const open = () => {
    select(entry);
    byId("reading").scrollIntoView({ block: "nearest" });
  };
  tiles.set(entry, button(".tile", "", open, { title: name }));
  byId("readings-list").append(h("li", tiles.get(entry)));
  drawTile(entry);
  return entry;
}

function remove(entries) {
  for (const entry of entries) {
    entry.discard();
    tiles.get(entry).parentElement.remove();
    tiles.delete(entry);
  }
  wipePad();
  select(tiles.has(selected) ? selected : undefined);
}

function wipePad() {
  pad.erase();
  drawing = undefined;
  byId("pad-hint").hidden = false;
  drawControls();
}

function select(entry) {
  for (const [other, tile] of tiles) tile.ariaPressed = other === entry;
  selected = entry;
  fill(byId("reading"), entry ? readingOf(entry) : invitation(() => pad.trace(EXAMPLE)));
  drawControls();
}

function onRead(entry) {
  drawTile(entry);
  if (entry === selected) select(entry);
  else drawControls();
}

function drawTile(entry) {
  const { digit, reading } = entry;
  const [numeral, remark] = reading.problem
    ? ["!", h("span.tag.bad", "Not read")]
    : !digit
      ? ["…", h("span.muted", "Waiting")]
      : digit.uncertain
        ? [
            digit.label === null ? "–" : `${digit.label}?`,
            h("span.tag.caution", digit.label === null ? "Blank" : "Not sure"),
          ]
        : [digit.label, h("span.muted", chance(digit.confidence))];
  fill(tiles.get(entry), entry.thumbnail(), h("b", numeral), remark, h("span.fine", entry.name));
}

function drawControls() {
  const entries = [...tiles.keys()];
  const waiting = entries.filter((entry) => entry.reading.pending).length;
  const doubtful = entries.filter(
    (entry) => entry.digit?.uncertain || entry.reading.problem,
  ).length;
  byId("next-digit").disabled = byId("erase").disabled = !drawing;
  byId("readings").hidden = !entries.length;
  byId("download-readings").disabled = waiting > 0;
  byId("readings-title").textContent =
    count(entries.length, "picture") + (doubtful ? `, ${number(doubtful)} to check` : "");
  if (waiting) {
    task ??= begin("Reading the pictures");
    task.share = entries.length > 1 ? 1 - waiting / entries.length : null;
  } else {
    task?.end();
    task = undefined;
  }
}

function results() {
  const row = ({ name, digit, reading }) => [
    asText(name),
    digit?.label,
    digit?.confidence.toFixed(4),
    digit?.uncertain,
    asText(reading.problem?.message ?? ""),
  ];
  const header = ["file", "label", "confidence", "uncertain", "problem"];
  return csvFile("digits.csv", [header, ...[...tiles.keys()].map(row)]);
}
