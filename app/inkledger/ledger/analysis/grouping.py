"""Sorts the lines of one or more ledgers into groups, and finds the names that a person typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import polars as pl

from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.reading.ledger import Ledger
from inkledger.tables.table import find_column
from inkledger.text import name_key

BLANK, EVERYTHING = "(blank)", "All"


@dataclass(frozen=True)
class Groups:
    names: list[str]
    # The cell that each group was named for. A whole file's is None.
    values: list[str | None]
    # For each ledger, the group of each line. A line of no group has null.
    of_line: list[pl.Series]
    # The column of groups, as the first ledger that has one spells it.
    header: str | None


def groups_apart(ledgers: Sequence[Ledger], by: Sequence[str], only: Sequence[str]) -> Groups:
    """Each file's own groups: a column's values, or else the file itself."""
    names: list[str] = []
    values: list[str | None] = []
    of_line = []
    headers = group_headers(ledgers, by)
    titles = file_titles([ledger.name for ledger in ledgers])
    for ledger, title, header in zip(ledgers, titles, headers, strict=True):
        found, (numbers,) = numbered([cells_under(ledger, header)])
        of_line.append(numbers + len(names))
        if header is None:
            names.append(title)
            values.append(None)
        else:
            names += [f"{title}: {value}" for value in found] if len(ledgers) > 1 else found
            values += found
    return keep_only(Groups(names, values, of_line, next(filter(None, headers), None)), only)


def groups_across(ledgers: Sequence[Ledger], by: Sequence[str], only: Sequence[str]) -> Groups:
    """Groups that run through all the ledgers, as a school does through the years."""
    headers = group_headers(ledgers, by)
    if by:
        headers = [
            one.column(own or by[0], "--by") for one, own in zip(ledgers, headers, strict=True)
        ]
    found, of_line = numbered(list(map(cells_under, ledgers, headers)))
    if not by:
        return keep_only(Groups([EVERYTHING], [None], of_line, None), only)
    return keep_only(Groups(found, [*found], of_line, headers[0]), only)


def file_titles(names: Sequence[str]) -> list[str]:
    stems = [PurePath(name).stem for name in names]
    return [stem if stems.count(stem) == 1 else n for stem, n in zip(stems, names, strict=True)]


def cells_under(ledger: Ledger, header: str | None) -> pl.Series:
    if header is None:
        return pl.repeat(None, len(ledger.lines), dtype=pl.String, eager=True)
    return ledger.cells[header]


def numbered(columns: Sequence[pl.Series]) -> tuple[list[str], list[pl.Series]]:
    """The different names in some columns, each as first spelt, and the number of each cell's."""
    cells = pl.concat([column.unique(maintain_order=True).alias("") for column in columns])
    cells = cells.unique(maintain_order=True)
    known: dict[str, tuple[int, str]] = {}
    numbers = [
        known.setdefault(name_key(cell or "") or cell or "", (len(known), cell or BLANK))[0]
        for cell in cells
    ]
    of_cell = [column.replace_strict(cells, numbers, return_dtype=pl.Int32) for column in columns]
    return [name for _, name in known.values()], of_cell


def keep_only(groups: Groups, only: Sequence[str]) -> Groups:
    """Some of the groups, in the order that they were asked for."""
    if not only:
        return groups
    asked = [one_of(name, groups.names, "a group", "--group") for name in only]
    kept = [groups.names.index(name) for name in dict.fromkeys(asked)]
    renumbered = {old: new for new, old in enumerate(kept)}
    return replace(
        groups,
        names=[groups.names[index] for index in kept],
        values=[groups.values[index] for index in kept],
        of_line=[
            numbers.replace_strict(renumbered, default=None, return_dtype=pl.Int32)
            for numbers in groups.of_line
        ],
    )


def group_headers(ledgers: Sequence[Ledger], by: Sequence[str]) -> list[str | None]:
    """Each ledger takes the named column that it has. `FILE:COLUMN` names one file's column."""
    found: list[str | None] = [None] * len(ledgers)
    for name in by:
        aimed = [ledger for ledger in ledgers if name.startswith(f"{ledger.name}:")]
        column = name.removeprefix(f"{aimed[0].name}:") if aimed else name
        holders = [one for one in aimed or ledgers if find_column(column, one.cells.columns)]
        for ledger in holders or aimed or ledgers:
            at, header = ledgers.index(ledger), ledger.column(column, "--by")
            if (other := found[at]) and other != header:
                both = f"{excerpt(other)} and {excerpt(header)}"
                message = f"--by names both {both} in {ledger.name}. Keep one."
                raise InputError(message, option="--by")
            found[at] = header
    return found


def one_of(name: str, known: Iterable[str], what: str, option: str) -> str:
    names = list(known)
    if (found := find_column(name, names)) is None:
        raise InputError(
            f"{excerpt(name)} is not {what}. The closest is {excerpt(closest(name, names))}.",
            option=option,
        )
    return found
