// Pupil counts: typed, or from a file or a column. They belong to a ledger, and go when it does.

import { csvFile } from "../../shared/csv.js";
import { button, h, offer } from "../../shared/dom.js";
import { chooseTable } from "../../shared/files.js";
import { choose } from "../work/choices.js";

/** What to send as the counts of `typed`, pairs of a name and a count, if they have no source. */
export function pupilsOf([holder], typed) {
  if (holder.pupilsFrom || !typed.length) return holder.pupilsFrom;
  // Two decimals at most, in the ledger's own mark, since 820.125 could be read as thousands.
  const mark = holder.options.decimal ?? ".";
  const rows = typed.map(([name, count]) => [
    name,
    String(Number(count.toFixed(2))).replace(".", mark),
  ]);
  return csvFile("pupils.csv", [["Group", "Pupils"], ...rows]);
}

/** The controls that take the counts from a file or from one of the ledger's own columns. */
export function pupilControls(holder) {
  const use = (pupilsFrom) => {
    holder.update({ pupilsFrom, pupils: new Map() });
    choose({ perPupil: Boolean(pupilsFrom) });
  };
  const { pupilsFrom: from, preview } = holder;
  const columns = preview.pupil_columns;
  const select = h("select", {
    name: "pupils",
    ariaLabel: "Column of pupil counts",
    onchange: () => use(select.value),
  });
  const options = [["", "Or take them from a column…"], ...columns.map((name) => [name, name])];
  return [
    from instanceof File
      ? h(
          "p.fine",
          `Pupil counts are from ${from.name}. `,
          button(".link", "Remove them", () => use()),
        )
      : button(".link", "Load pupil counts from a file", () => chooseTable(use)),
    columns.length > 0 && offer(select, options, typeof from === "string" ? from : ""),
  ];
}
