// A pad and a list of drawings and pictures, one of which is shown in full.

import { begin } from "../shared/activity.js";
import { asText, csvFile } from "../shared/csv.js";
import { button, byId, fill, h } from "../shared/dom.js";
import { chooseFiles, download } from "../shared/files.js";
import { chance, count, number } from "../shared/format.js";
import { problemNotice } from "../shared/notices.js";
import { Entry } from "./entry.js";
import { Pad } from "./pad.js";

export class Desk {
  #tiles = new Map(); // From each entry to its button in the list.
  #selected;
  #drawing; // The entry whose strokes are on the pad.
  #drawings = 0;
  #task;

  /** `kind` says what is read and how it is shown: see `DIGITS`. */
  constructor(container, kind) {
    container.append(byId("desk").content.cloneNode(true));
    const named = [...container.querySelectorAll("[data-part]")];
    const parts = Object.fromEntries(named.map((part) => [part.dataset.part, part]));
    Object.assign(this, { kind, parts });
    this.pad = new Pad(Object.assign(parts.pad, kind.padSize), {
      onInk: () => (parts.hint.hidden = true),
      onStroke: (picture) => {
        this.#drawing ??= this.#newEntry(`drawing-${++this.#drawings}.png`);
        this.#drawing.read(picture);
        this.#select(this.#drawing);
      },
    });
    parts.hint.textContent = `Write a ${kind.noun} here`;
    parts.next.textContent = `Next ${kind.noun}`;
    parts.choose.onclick = () =>
      chooseFiles({ accept: "image/*,.heic,.txt", multiple: true }, this.add);
    parts.photo.onclick = () =>
      chooseFiles({ accept: "image/*", capture: "environment" }, this.add);
    parts.next.onclick = () => this.#wipePad();
    parts.erase.onclick = () => this.#remove([this.#drawing]);
    parts.clear.onclick = () => this.#remove(this.#entries);
    parts.download.onclick = () => download(this.#results());
    this.#select();
  }

  add = (files) => {
    const entries = files.map((file) => this.#newEntry(file.name));
    for (const [at, entry] of entries.entries()) entry.read(files[at]);
    this.#select(entries[0]);
  };

  readAgain = () => this.#reread(this.#entries);

  get #entries() {
    return [...this.#tiles.keys()];
  }

  #reread(entries) {
    for (const entry of entries) {
      entry.read(entry.content);
      this.#drawTile(entry);
    }
    this.#select(this.#selected);
  }

  #newEntry(name) {
    const entry = new Entry(name, this.kind, () => {
      this.#drawTile(entry);
      if (entry === this.#selected) this.#select(entry);
      else this.#drawControls();
    });
    const open = () => {
      this.#select(entry);
      this.parts.reading.scrollIntoView({ block: "nearest" });
    };
    const tile = button(".tile", "", open, { title: name });
    const remove = button(".file-close", "×", () => this.#remove([entry]), {
      ariaLabel: `Remove ${name}`,
    });
    this.#tiles.set(entry, tile);
    this.parts.tiles.append(h("li", tile, remove));
    this.#drawTile(entry);
    return entry;
  }

  #remove(entries) {
    for (const entry of entries) {
      entry.discard();
      this.#tiles.get(entry).parentElement.remove();
      this.#tiles.delete(entry);
    }
    if (entries.includes(this.#drawing)) this.#wipePad();
    this.#select(this.#tiles.has(this.#selected) ? this.#selected : undefined);
  }

  #wipePad() {
    this.pad.erase();
    this.#drawing = undefined;
    this.parts.hint.hidden = false;
    this.#drawControls();
  }

  #select(entry) {
    for (const [other, tile] of this.#tiles) tile.ariaPressed = other === entry;
    this.#selected = entry;
    fill(this.parts.reading, entry ? this.#readingOf(entry) : this.#invitation());
    this.#drawControls();
  }

  #invitation() {
    const { invitation, example } = this.kind;
    return h(
      "div.invitation",
      h("p.numeral.muted", { ariaHidden: true }, "?"),
      h("h2", "The reading appears here"),
      h("p.muted", invitation, " For a photo, use a dark pen on plain paper."),
      button("", "Draw one for me", () => this.pad.trace(example), { name: "example" }),
    );
  }

  #readingOf(entry) {
    const { result, text, name } = entry;
    if (!result) {
      const retry = () =>
        this.#reread(this.#entries.filter(({ reading }) => reading.problem?.passing));
      return (
        problemNotice({ problem: entry.reading.problem, retry }) ??
        h("p.muted.waiting", `Reading ${name}…`)
      );
    }
    const sure = chance(result.confidence);
    const reason = this.kind.reasons[result.reason] ?? "";
    const [numeral, title, words] = !text
      ? [
          "–",
          `No ${this.kind.noun} found`,
          "The picture looks blank. Try a darker pen, or move closer.",
        ]
      : result.uncertain
        ? [
            "?",
            "Not sure",
            `${reason} The best guess is ${text}, at ${sure}. Check this one yourself.`,
          ]
        : [text, `Read as ${text}`, `${sure} sure`];
    const outcome = h(
      "div.outcome",
      { role: "status" },
      h(result.uncertain ? "p.numeral.doubtful" : "p.numeral", { ariaHidden: true }, numeral),
      h("div", h("h2", title), h("p.muted", words), h("p.fine", name)),
      entry.thumbnail(),
    );
    return [outcome, text && this.kind.evidence(result, entry)];
  }

  #drawTile(entry) {
    const { result, text, reading } = entry;
    const [numeral, remark] = reading.problem
      ? ["!", h("span.tag.bad", "Not read")]
      : !result
        ? ["…", h("span.muted", "Waiting")]
        : !text
          ? ["–", h("span.tag.caution", "Blank")]
          : result.uncertain
            ? [`${text}?`, h("span.tag.caution", "Not sure")]
            : [text, h("span.muted", chance(result.confidence))];
    fill(
      this.#tiles.get(entry),
      entry.thumbnail(),
      h("b", numeral),
      remark,
      h("span.fine", entry.name),
    );
  }

  #drawControls() {
    const [entries, parts] = [this.#entries, this.parts];
    const waiting = entries.filter((entry) => entry.reading.pending).length;
    const doubtful = parts.tiles.querySelectorAll(".tag").length;
    parts.next.disabled = parts.erase.disabled = !this.#drawing;
    parts.readings.hidden = !entries.length;
    parts.download.disabled = waiting > 0;
    parts.title.textContent =
      count(entries.length, "picture") + (doubtful ? `, ${number(doubtful)} to check` : "");
    if (waiting) {
      this.#task ??= begin("Reading the pictures", () =>
        this.#entries.forEach((one) => one.cancel()),
      );
      this.#task.share = entries.length > 1 ? 1 - waiting / entries.length : null;
    } else {
      this.#task?.end();
      this.#task = undefined;
    }
  }

  #results() {
    const row = ({ name, result, text, reading }) => [
      asText(name),
      text,
      result?.confidence.toFixed(4),
      result?.uncertain,
      asText(reading.problem?.message ?? ""),
      result?.reason,
    ];
    const header = ["file", this.kind.field, "confidence", "uncertain", "problem", "reason"];
    return csvFile(`${this.kind.noun}s.csv`, [header, ...this.#entries.map(row)]);
  }
}
