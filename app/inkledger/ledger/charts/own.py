"""Reads a district's own list of codes and titles, with any roles, kinds and classes."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.charts.chart import code_key, with_use
from inkledger.ledger.charts.coding import KINDS, ROLES, Classes, Entry, Kind, Role
from inkledger.ledger.charts.fields import heading_of
from inkledger.limits import Limits
from inkledger.tables.source import Source
from inkledger.tables.table import Table, read_table
from inkledger.text import name_key, words

Choice = TypeVar("Choice", bound=str)

CODE_WORDS = ("code", "number", "no", "num", "account", "acct")
TITLE_WORDS = ("title", "name", "description", "desc")
KIND_HEADERS = ("kind", "row kind", "account type")
KIND_NAMES: dict[str, Kind] = {
    **{kind: kind for kind in KINDS},
    **dict.fromkeys(("expense", "expenses", "expenditure", "expenditures"), "spending"),
    **dict.fromkeys(("revenues", "income"), "revenue"),
    **dict.fromkeys(("asset", "liability", "equity", "fund balance"), "balance sheet"),
}
RANGE = re.compile(r"([0-9]{1,30}) ?(\.\.|to|-|\u2013) ?([0-9]{1,30})")


def read_own(source: Source, limits: Limits, encoding: str | None = None) -> list[Entry]:
    table = read_table(source, limits, encoding, expected=("code", "title", "role", "kind"))
    labels = _label_columns(table)
    role_column = table.find("role")
    kind_column = next(filter(None, map(table.find, KIND_HEADERS)), None)
    rest = [h for h in table.headers if h not in (role_column, kind_column, *labels.values())]
    title_column = _headed(rest[::-1], TITLE_WORDS)
    rest = [header for header in rest if not set(words(header)) & set(TITLE_WORDS)]
    code_column = _headed(rest, CODE_WORDS) or next(filter(heading_of, rest), None)
    if code_column is None or not (title_column or kind_column or labels):
        raise InputError(
            f"{source.name} is not a chart of accounts: it needs columns headed Code and Title.",
            option="chart",
        )
    entries: dict[tuple[Role | None, str], Entry] = {}
    for index, row in enumerate(table.cells.iter_rows(named=True)):
        if not row[code_column]:
            continue
        cells = _Cells(table, index, row)
        role = cells.choice(role_column, ROLES) or heading_of(code_column)
        kind = cells.choice(kind_column, KIND_NAMES)
        entry = Entry(
            _code(row[code_column]),
            row.get(title_column or "") or "",
            role,
            KIND_NAMES[kind] if kind else None,
            cells.classes(labels),
        )
        first = entries.setdefault((role, code_key(entry.code)), entry)
        # With no role, two titles may be a fund's and an object's.
        if replace(first, code=entry.code, title=entry.title if role else first.title) != entry:
            raise InputError(
                f"{table.place(index)} lists {excerpt(entry.code)} again, with another meaning. "
                "Keep one row, or tell them apart in a column headed Role."
            )
    if not entries:
        raise InputError(f"{source.name} lists no codes.", option="chart")
    return list(entries.values())


class _Cells:
    """One row of the list."""

    def __init__(self, table: Table, index: int, row: dict[str, str | None]) -> None:
        self.row = row
        self.place: Callable[[str | None], str] = lambda header: table.place(index, header)

    def choice(self, header: str | None, choices: Iterable[Choice]) -> Choice | None:
        return next(self._choices(header, choices), None)

    def classes(self, columns: dict[str, str]) -> Classes:
        given = {label: tuple(self._choices(h, CLASSES[label])) for label, h in columns.items()}
        classes = with_use({label: names for label, names in given.items() if names})
        if not all(classes.values()):
            raise InputError(f"{self.place(None)} has a Function that is no part of its Use.")
        return classes

    def _choices(self, header: str | None, choices: Iterable[Choice]) -> Iterator[Choice]:
        for text in filter(str.strip, (self.row.get(header or "") or "").split(";")):
            known = {name_key(choice): choice for choice in choices}
            if name_key(text) not in known:
                raise InputError(
                    f"{self.place(header)} holds {excerpt(text.strip())}, which is not known; "
                    f"the closest is {excerpt(closest(text, known.values()))}.",
                    field=header,
                )
            yield known[name_key(text)]


def _label_columns(table: Table) -> dict[str, str]:
    """The column of each label. One headed Function that holds numbers is the codes'."""
    found = {label: header for label in CLASSES if (header := table.find(label))}
    return {
        label: header
        for label, header in found.items()
        if not table[header].str.contains("^[0-9]").any()
    }


def _headed(headers: list[str], wanted: tuple[str, ...]) -> str | None:
    return next((h for word in wanted for h in headers if word in words(h)), None)


def _code(text: str) -> str:
    """A code, or a range as `LOW..HIGH`. `100-420` is an account, but `100-199` is a range."""
    ends = RANGE.fullmatch(text)
    if ends is None:
        return text.removesuffix(".0")
    low, mark, high = ends.groups()
    round_range = len(low) == len(high) and low < high and high.endswith("9") and low[-1] in "01"
    return f"{low}..{high}" if mark in ("..", "to") or round_range else text
