// Writes CSV for what only the page knows: typed pupil counts, and the list of readings.

const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/** Keeps text from running as a formula when a spreadsheet opens the file. */
export const asText = (cell) => (/^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell);

export function csvFile(name, rows) {
  const lines = rows.map((row) => `${row.map((cell) => quoted(String(cell ?? ""))).join(",")}\r\n`);
  // Without the byte order mark, Excel does not read the file as UTF-8.
  return new File(["\ufeff", ...lines], name, { type: "text/csv" });
}
