// A file's first rows as they are read: what each column is used for, and each row's kind.

import { h, option } from "../../shared/dom.js";
import { plainly } from "../../shared/notices.js";

const ROWS_SHOWN = 40;
const OF_EACH_KIND = 3;
const ROLES = {
  Figures: {
    amount: "Amount",
    credit: "Amount to subtract",
    side: "Debit or credit mark",
    fte: "Staffing (FTE)",
  },
  "What the line is": {
    object: "Object or account",
    function: "Function",
    program: "Program",
    fund: "Fund",
    job: "Job title",
    description: "Description",
    vendor: "Vendor",
    place: "School or site",
  },
  "Which money is meant": {
    year: "Year",
    scenario: "Budget or actual",
    date: "Date",
    kind: "Revenue or expense",
  },
  Other: { ignore: "Not used" },
};
const NAMES = Object.assign({}, ...Object.values(ROLES));
const AMOUNT_OPTIONS = { amount: "amount", credit: "subtract" };
const KINDS = { "balance sheet": "Balance", "not selected": "Not selected" };

export function previewTable(source) {
  const { plan, rows } = source.preview;
  const shown = plan.columns.flatMap((column, at) =>
    column.holds === "predictions or answers" ? [] : { column, at },
  );
  const headers = new Map(plan.sheets.map(({ name, header = [] }) => [name, header]));
  const body = rows.filter(({ sheet, row }) => !headers.get(sheet)?.includes(row));
  const hasSheets = new Set(rows.map(({ sheet }) => sheet)).size > 1;
  const row = ({ sheet, row: number, kind, why, cells }) =>
    h(
      kind === "spending" ? "tr" : "tr.left-out",
      h("th", { scope: "row" }, hasSheets && `${sheet} `, number),
      h("td", kindTag(kind, why)),
      shown.map(({ column, at }) =>
        h(column.holds === "money" ? "td.figure" : "td", { title: cells[at] ?? "" }, cells[at]),
      ),
    );
  return h(
    "table.preview",
    h(
      "thead",
      h(
        "tr",
        h("th", "Row"),
        h("th", "Read as"),
        shown.map(({ column }) => header(source, column)),
      ),
    ),
    h("tbody", someOf(body).map(row)),
  );
}

/** The first rows, and the first few of every kind. */
function someOf(rows) {
  const seen = {};
  return rows.filter(
    ({ kind }, at) => (seen[kind] = (seen[kind] ?? 0) + 1) <= OF_EACH_KIND || at < ROWS_SHOWN,
  );
}

const kindTag = (kind, why) =>
  h(
    kind === "spending" ? "span.tag.good" : "span.tag",
    { title: plainly(why) },
    KINDS[kind] ?? kind[0].toUpperCase() + kind.slice(1),
  );

function header(source, { name, role = "ignore", holds, fill = false }) {
  const slots = source.preview.plan.coding?.slots?.filter(({ column }) => column === name) ?? [];
  const groups = Object.entries(ROLES).map(([label, roles]) =>
    h(
      "optgroup",
      { label },
      Object.entries(roles).map((pair) => option(...pair)),
    ),
  );
  const isCodes = slots.length > 0 && role === "ignore";
  const select = h(
    "select",
    { name: `role ${name}`, ariaLabel: `Use of ${name}`, value: isCodes ? "" : role },
    isCodes && h("option", { value: "", disabled: true }, "Account codes"),
    groups,
  );
  select.onchange = () => source.update({ options: withRole(source, name, select.value) });
  const codes = slots.map((slot) => (NAMES[slot.role] ?? slot.role).toLowerCase());
  return h(
    role === "ignore" && !isCodes ? "th.unused" : "th",
    { scope: "col" },
    h("span", { title: name }, name),
    select,
    codes.length > 0 && h("small.muted", `Codes of ${codes.join(", ")}`),
    (fill || (holds !== "money" && role !== "ignore" && hasBlanks(source, name))) &&
      fillTick(source, name, fill),
  );
}

function hasBlanks({ preview: { plan, rows } }, name) {
  const at = plan.columns.findIndex((column) => column.name === name);
  return rows.some(({ kind, cells }) => kind === "spending" && !cells[at]);
}

/** Where the file itself proves that its blanks mean "as above", that cannot be unticked. */
function fillTick(source, name, checked) {
  const { fill = [] } = source.options;
  const others = fill.filter((one) => one !== name);
  const onchange = () =>
    source.update({ options: { ...source.options, fill: checked ? others : [...others, name] } });
  const disabled = checked && !fill.includes(name);
  const tick = h("input", { type: "checkbox", name: `fill ${name}`, checked, disabled, onchange });
  return h("label.muted", tick, "Blank means as above");
}

function withRole(source, name, role) {
  const options = { ...source.options };
  const without = (names = []) => names.filter((one) => one !== name);
  // Naming one column of amounts unsays the others, so all are named.
  if (Object.keys(AMOUNT_OPTIONS).some((one) => one === role || source.named(one).includes(name))) {
    for (const [one, option] of Object.entries(AMOUNT_OPTIONS)) {
      options[option] = [...without(source.named(one)), ...(one === role ? [name] : [])];
    }
  }
  const others = (options.role ?? []).filter((told) => told.replace(/=[^=]*$/, "") !== name);
  options.role = role in AMOUNT_OPTIONS ? others : [...others, `${name}=${role}`];
  options.text = without(options.text);
  return options;
}
