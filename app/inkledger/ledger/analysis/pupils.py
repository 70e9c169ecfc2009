"""Reads a file of pupil counts and matches it to the groups of a comparison."""

import math
from collections.abc import Sequence

from inkledger.errors import InputError, excerpt
from inkledger.ledger.analysis.grouping import Groups
from inkledger.ledger.reading.amounts import read_numbers
from inkledger.ledger.reading.opening import Source
from inkledger.ledger.reading.reader import read_table
from inkledger.limits import Limits
from inkledger.tables.table import Table
from inkledger.text import name_key, words

COUNT_WORDS = {"pupils", "pupil", "students", "student", "enrollment", "enrolment", "adm", "count"}


def read_pupils(source: Source, limits: Limits) -> Table:
    table = read_table(source.content, name=source.name, limits=limits, header_optional=True)
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} needs a group's name and its pupil count on each row.", option="--pupils"
        )
    return table


def pupils_of(groups: Groups, table: Table, decimal: str | None) -> list[float | None]:
    """Each group's count, or None where the file has none."""
    wanted = set(map(name_key, groups.names + groups.aliases))
    name_header = max(
        table.columns,
        key=lambda header: len(wanted.intersection(map(name_key, table.columns[header]))),
    )
    header = count_header(table, [other for other in table.columns if other != name_header])
    counts = read_numbers(table, header, decimal).tolist()

    found: dict[str, float] = {}
    for line, (name, pupils) in enumerate(zip(table.columns[name_header], counts, strict=True)):
        if math.isnan(pupils) or name_key(name) not in wanted:
            continue
        if pupils < 0:
            raise InputError(f"{table.place(line, header)}: a pupil count cannot be negative.")
        if found.setdefault(name_key(name), pupils) != pupils:
            raise InputError(
                f"{table.place(line, header)}: {excerpt(name)} has a second, different pupil count."
            )
    return [
        found.get(name_key(name)) or found.get(name_key(alias)) or None
        for name, alias in zip(groups.names, groups.aliases, strict=True)
    ]


def count_header(table: Table, headers: Sequence[str]) -> str:
    numeric = [header for header in headers if mostly_figures(table.columns[header])]
    named = [header for header in numeric or headers if COUNT_WORDS.intersection(words(header))]
    candidates = named or numeric or headers
    if len(candidates) > 1:
        raise InputError(
            f"The pupil counts of {table.name} could be in {excerpt(candidates[0])} or "
            f"{excerpt(candidates[1])}. Keep one of those columns.",
            option="--pupils",
        )
    return candidates[0]


def mostly_figures(cells: Sequence[str]) -> bool:
    return 2 * sum(cell[:1].isdigit() for cell in cells) > sum(map(bool, cells))
