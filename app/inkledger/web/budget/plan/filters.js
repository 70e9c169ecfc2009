// The filters that keep only some of a file's rows.

import { form } from "../../shared/dialog.js";
import { button, fill, h, option } from "../../shared/dom.js";

// Each has a field for each of its parameters.
const TESTS = {
  is: (value) => `=${value}`,
  "is not": (value) => `!=${value}`,
  "is between": (low, high) => `=${low}..${high}`,
  "is blank": () => "=",
  "is not blank": () => "!=",
};

export function filterWords(filter) {
  const [, column, not, value] = filter.match(/^(.+?)(!?)=(.*)$/s);
  if (column === "Row") {
    const rows = value.replaceAll("..", " to ").replaceAll(",", ", ").replace("!", ": ");
    if (not) return `Leave out ${/^\d+$/.test(value) ? "row" : "rows"} ${rows}`;
    return value.startsWith("1..") ? "Count every row" : `Only rows ${rows}`;
  }
  const values = value.split("|").map(valueWords).join(" or ");
  return `${not ? "Leave out" : "Only"} rows where ${column} is ${values}`;
}

function valueWords(value) {
  const [low, high] = value.split("..");
  if (high === undefined) return value || "blank";
  return !low ? `up to ${high}` : high ? `from ${low} to ${high}` : `${low} or more`;
}

export function filtersOf(source) {
  const { where = [] } = source.options;
  const set = (filters) => source.update({ options: { ...source.options, where: filters } });
  const entry = (filter) => {
    const remove = () => set(where.filter((one) => one !== filter));
    const properties = { ariaLabel: `Remove the filter: ${filterWords(filter)}` };
    return h(
      "li.file.current",
      h("span.file-name", { title: filterWords(filter) }, filterWords(filter)),
      button(".file-close", "×", remove, properties),
    );
  };
  return h(
    "fieldset.filters",
    h("legend", "Count only the rows where"),
    newFilter(source.preview, (filter) => set([...new Set([...where, filter])])),
    where.length > 0 && h("ul.files", where.map(entry)),
  );
}

function newFilter({ plan, rows }, add) {
  const column = h(
    "select",
    { ariaLabel: "Column to filter" },
    plan.columns.map(({ name }) => option(name)),
  );
  const tests = Object.keys(TESTS).map((words) => option(words));
  const test = h("select", { ariaLabel: "Test" }, tests);
  const value = h("input", { ariaLabel: "Value", name: "filter", autocomplete: "off" });
  const high = h("input", { ariaLabel: "Up to", placeholder: "and" });
  const seen = h("datalist", { id: "filter-values" });
  value.setAttribute("list", seen.id);
  value.onfocus = () => {
    const lines = rows.filter(({ kind }) => kind === "spending");
    const cells = new Set(lines.map((row) => row.cells[column.selectedIndex]).filter(Boolean));
    fill(seen, ...[...cells].map((cell) => option(cell)));
  };
  const showFields = () => {
    const needed = TESTS[test.value].length;
    value.hidden = needed < 1;
    high.hidden = needed < 2;
    value.required = !value.hidden && (high.hidden || !high.value);
  };
  test.onchange = high.oninput = showFields;
  showFields();
  const save = () => add(column.value + TESTS[test.value](value.value, high.value));
  return form(save, h("div.filter", column, test, value, high, h("button", "Add filter"), seen));
}
