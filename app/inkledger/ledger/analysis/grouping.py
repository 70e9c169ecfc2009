"""Sorts the lines of one or more ledgers into the groups that are to be compared."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import PurePath

import numpy as np

from inkledger.errors import InputError, excerpt
from inkledger.ledger.reading.opening import Ledger, headers_in_each, one_of
from inkledger.ledger.reading.wordings import Indices
from inkledger.text import name_key

BLANK = "(blank)"
LEFT_OUT = -1


@dataclass(frozen=True)
class Groups:
    names: list[str]
    aliases: list[str]  # What a pupils file may call each group instead.
    of_line: list[Indices]  # For each ledger.
    headers: list[str | None]  # The column that names the groups of each ledger.


def find_groups(ledgers: Sequence[Ledger], by: Sequence[str], only: Sequence[str]) -> Groups:
    """Group by a column's values, or else by file. `only` keeps some groups, in its order."""
    tables = [ledger.table for ledger in ledgers]
    stems = [PurePath(table.name).stem for table in tables]
    groups = Groups([], [], [], [])
    for table, stem, headers in zip(
        tables, stems, headers_in_each(tables, by, "--by"), strict=True
    ):
        if len(headers) > 1:
            both = " and ".join(map(excerpt, headers[:2]))
            raise InputError(f"--by names both {both} in {table.name}. Keep one.", option="--by")
        title = stem if stems.count(stem) == 1 else table.name
        if headers:
            values, of_line = distinct_values(table.columns[headers[0]])
            names = [f"{title}: {value}" for value in values] if len(tables) > 1 else values
        else:
            values, of_line, names = [table.name], np.zeros(len(table), np.intp), [title]
        groups.of_line.append(of_line + len(groups.names))
        groups.names.extend(names)
        groups.aliases.extend(values)
        groups.headers.append(headers[0] if headers else None)
    return keep_only(groups, only) if only else groups


def distinct_values(cells: Sequence[str]) -> tuple[list[str], Indices]:
    """Values that are one name, spelt in several ways, take its first spelling."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    number_of = {cell: numbers[name_key(cell) or cell] for cell in dict.fromkeys(cells)}
    spelling = {number: cell for cell, number in reversed(number_of.items())}
    values = [spelling[number] or BLANK for number in range(len(spelling))]
    return values, np.array(list(map(number_of.__getitem__, cells)), np.intp)


def keep_only(groups: Groups, only: Sequence[str]) -> Groups:
    position = {name: index for index, name in enumerate(groups.names)}
    kept = list(dict.fromkeys(position[one_of(n, position, "a group", "--group")] for n in only))
    renumbered = np.full(len(groups.names), LEFT_OUT, np.intp)
    renumbered[kept] = np.arange(len(kept))
    return Groups(
        [groups.names[index] for index in kept],
        [groups.aliases[index] for index in kept],
        [renumbered[of_line] for of_line in groups.of_line],
        groups.headers,
    )
