"""Refuses an output that would replace a person's work."""

from pathlib import Path

import polars as pl

from inkledger.errors import InputError, LimitError, excerpt
from inkledger.ledger.added_columns import REVIEWED, added_headers, answer_header
from inkledger.ledger.export.columns import Classified
from inkledger.ledger.export.workbook import SHEETS
from inkledger.ledger.plan import COUNTED
from inkledger.ledger.review.answers import holds_work, unproved_predictions
from inkledger.ledger.saved_plan import saved_plan
from inkledger.limits import CLASSIFIED_MARK, PEEKED_BYTES, Limits
from inkledger.tables.grid import Grid
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source, is_workbook
from inkledger.tables.table import table_of


def protect_work(output: Path, new: Classified, limits: Limits) -> None:
    """Running a command again must not erase the review that was done in its last output."""
    if output.is_file() and (work := _work_in(output, new, limits)):
        raise InputError(
            f"{output} {work} that this would erase. Name another output, and keep any answers "
            "with --answers-from; or delete it."
        )


def _work_in(output: Path, new: Classified, limits: Limits) -> str | None:
    try:
        grids = read_grids(Source(output.name, output), limits)
    except InputError as error:
        with output.open("rb") as file:
            start = file.read(PEEKED_BYTES)
        may_be_ours = (
            isinstance(error, LimitError) or is_workbook(start) or CLASSIFIED_MARK in start
        )
        return "cannot be read, and may hold answers" if may_be_ours else None
    tables = {grid: table_of(grid, new.lines.columns).cells for grid in grids}
    ours = {grid: cells for grid, cells in tables.items() if added_headers(cells.columns)}
    for grid, cells in ours.items():
        if _would_lose_answers(cells, new):
            return "may hold answers"
        if column := _added_column(grid, cells, new):
            return f"has a column {excerpt(column)}"
    own_sheets = [grid.sheet for grid in grids if grid not in ours and grid.sheet not in SHEETS]
    return f"has a sheet {excerpt(own_sheets[0])}" if ours and own_sheets else None


def _would_lose_answers(cells: pl.DataFrame, new: Classified) -> bool:
    def differs(column: pl.Series) -> pl.Series:
        if len(cells) != len(new.lines) or column.name not in new.lines:
            return column.is_not_null()
        return column.is_not_null() & column.ne_missing(new.lines[column.name].cast(pl.String))

    filled_in = [name for name in cells.columns if name.endswith((answer_header(""), REVIEWED))]
    lost = cells.with_columns(cells[name].set(~differs(cells[name]), None) for name in filled_in)
    # In a file with no fingerprints, any prediction that is not today's may be a correction.
    unproved = unproved_predictions(cells, new.classes).values()
    return holds_work(lost) or any(differs(column).any() for column in unproved)


def _added_column(grid: Grid, cells: pl.DataFrame, new: Classified) -> str | None:
    """A column that was not there when the file was written, such as a person's notes."""
    plan = saved_plan(grid)
    written = {column.name for column in plan.columns} if plan else set(new.lines.columns)
    written |= {COUNTED, *added_headers(cells.columns)}
    return next((c.name for c in cells if c.name not in written and c.count()), None)
