"""Reads a file of pupil counts and matches it to the groups of a comparison."""

import math
from collections.abc import Sequence

from app.budget.words import words
from app.errors import InputError, excerpt
from app.ledger.amounts import read_numbers
from app.ledger.grouping import Groups
from app.ledger.opening import Source
from app.ledger.reading import read_table
from app.ledger.table import Table
from app.limits import Limits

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
    wanted = set(map(key, groups.names + groups.aliases))
    name_header = max(
        table.columns, key=lambda header: len(wanted.intersection(map(key, table.columns[header])))
    )
    header = count_header(table, [other for other in table.columns if other != name_header])
    counts = read_numbers(table, header, decimal).tolist()

    found: dict[str, float] = {}
    for line, (name, pupils) in enumerate(zip(table.columns[name_header], counts, strict=True)):
        if math.isnan(pupils) or key(name) not in wanted:
            continue
        if pupils < 0:
            raise InputError(f"{table.place(line, header)}: a pupil count cannot be negative.")
        if found.setdefault(key(name), pupils) != pupils:
            raise InputError(
                f"{table.place(line, header)}: {excerpt(name)} has a second, different pupil count."
            )
    return [
        found.get(key(name)) or found.get(key(alias)) or None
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


def key(name: str) -> str:
    """A name without its case, punctuation, or the leading zeros that spreadsheets drop."""
    return " ".join(word.lstrip("0") or "0" if word.isdigit() else word for word in words(name))
