"""Sorts the lines of one or more ledgers into groups, and finds the names that a person typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import polars as pl

from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.reading.ledger import Ledger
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
    if by and None in headers:
        raise no_column(ledgers[headers.index(None)], by[0], "--by")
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
    found = headers_in_each(ledgers, by, "--by")
    for ledger, headers in zip(ledgers, found, strict=True):
        if len(headers) > 1:
            both = " and ".join(map(excerpt, headers[:2]))
            raise InputError(f"--by names both {both} in {ledger.name}. Keep one.", option="--by")
    return [headers[0] if headers else None for headers in found]


def headers_in_each(
    ledgers: Sequence[Ledger], names: Sequence[str], option: str
) -> list[list[str]]:
    """Give each ledger the named columns that it has. `FILE:COLUMN` names one file's column."""
    found: list[dict[str, None]] = [{} for _ in ledgers]
    for name in names:
        aimed = next((one for one in ledgers if name.startswith(f"{one.name}:")), None)
        column = name.removeprefix(f"{aimed.name}:") if aimed else name
        headers = [
            None if aimed and aimed.name != ledger.name else find(column, ledger.cells.columns)
            for ledger in ledgers
        ]
        if all(header is None for header in headers):
            raise no_column(aimed or ledgers[0], column, option)
        for own, header in zip(found, headers, strict=True):
            if header is not None:
                own[header] = None
    return list(map(list, found))


def no_column(ledger: Ledger, name: str, option: str) -> InputError:
    headers = ledger.cells.columns
    return InputError(
        f"{ledger.name} has no column {excerpt(name)}; "
        f"the closest is {excerpt(closest(name, headers))}.",
        field=name,
        option=option,
        choices=headers,
    )


def find(name: str, known: Iterable[str]) -> str | None:
    """The known name that was meant, in any case and spacing."""
    names, key = list(known), name_key(name)
    return name if name in names else next((one for one in names if name_key(one) == key), None)


def one_of(name: str, known: Iterable[str], what: str, option: str) -> str:
    names = list(known)
    if (found := find(name, names)) is None:
        raise InputError(
            f"{excerpt(name)} is not {what}. The closest is {excerpt(closest(name, names))}.",
            option=option,
        )
    return found
