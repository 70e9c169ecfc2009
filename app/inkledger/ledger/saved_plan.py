"""The plan that travels in a classified file, so that it comes back with no options repeated.

It lies in a column of the lines, the one place that survives being saved as CSV. Each piece is
numbered, since the rows may be sorted, and is there more than once, since some may be deleted.
"""

import re
from collections.abc import Sequence

import msgspec
import polars as pl
from msgspec.structs import replace

from inkledger.ledger.added_columns import READ_AS
from inkledger.ledger.plan import Plan
from inkledger.tables.grid import Grid
from inkledger.text import name_key

PIECE = re.compile(r"plan (\d{1,4})/(\d{1,4}) <(.*)>", re.DOTALL)
# A cell holds 32,767 characters, and some count twice.
PIECE_LENGTH = 16_000
COPIES = 3
HEADER_ROWS = 50


def plan_column(plan: Plan, lines: int) -> pl.Series:
    text = msgspec.json.encode(plan).decode()
    pieces = [text[start : start + PIECE_LENGTH] for start in range(0, len(text), PIECE_LENGTH)]
    cells = [f"plan {number}/{len(pieces)} <{piece}>" for number, piece in enumerate(pieces, 1)]
    cells *= min(COPIES, lines // len(cells))
    places = [index * lines // len(cells) for index in range(len(cells))]
    column = pl.Series(READ_AS, dtype=pl.String).clear(lines)
    return column.scatter(places, cells) if cells else column


def saved_plan(grid: Grid, headers: Sequence[str]) -> Plan | None:
    """The plan in a sheet that `classify` wrote, if it is whole, in the headers' spelling."""
    if name_key(READ_AS) not in map(name_key, headers):
        return None
    pieces: dict[int, str] = {}
    counts = set()
    for cell in _plan_cells(grid):
        if match := PIECE.fullmatch(cell):
            counts.add(int(match[2]))
            if pieces.setdefault(int(match[1]), match[3]) != match[3]:
                return None  # Lines of files that were read in different ways.
    if counts != {len(pieces)}:
        return None
    try:
        plan = msgspec.json.decode("".join(map(pieces.__getitem__, sorted(pieces))), type=Plan)
    except msgspec.DecodeError:
        return None
    return _as_named_in(plan, headers)


def _plan_cells(grid: Grid) -> list[str]:
    for row in grid.cells.head(HEADER_ROWS).iter_rows():
        for at, cell in enumerate(row):
            if cell and len(cell) < 12 and name_key(cell) == name_key(READ_AS):
                return grid.cells[:, at].drop_nulls().unique().to_list()
    return []


def _as_named_in(plan: Plan, headers: Sequence[str]) -> Plan:
    """The plan with its columns named as they now are, in whatever case or spacing."""
    by_key = {name_key(header): header for header in reversed(headers)}

    def now(name: str) -> str:
        return name if name in headers else by_key.get(name_key(name), name)

    if coding := plan.coding:
        slots = (
            replace(s, column=now(s.column), titles=s.titles and now(s.titles))
            for s in coding.slots
        )
        coding = replace(coding, slots=tuple(slots))
    columns = tuple(replace(column, name=now(column.name)) for column in plan.columns)
    return replace(plan, columns=columns, coding=coding)
