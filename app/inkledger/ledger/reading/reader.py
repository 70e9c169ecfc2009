"""The one reader: a file as somebody saved it, to a table of its lines."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from inkledger.budget.rows import ID_KEYS, is_competition_file
from inkledger.cells import FORMULA_STARTS
from inkledger.errors import InputError, excerpt
from inkledger.ledger.reading.amounts import is_number
from inkledger.ledger.reading.answers import added_headers
from inkledger.ledger.reading.layout import page_parts
from inkledger.ledger.reading.layout.body import REASONS, Body, Role, rows_of
from inkledger.ledger.reading.layout.groups import fill_groups
from inkledger.ledger.reading.layout.headers import Expected
from inkledger.ledger.reading.layout.revenue import mark_revenue
from inkledger.ledger.reading.layout.sheets import Stack, stack_sheets
from inkledger.ledger.reading.layout.totals import mark_totals
from inkledger.limits import Limits
from inkledger.progress import Progress, silent
from inkledger.tables.delimited import read_delimited
from inkledger.tables.grid import Grid
from inkledger.tables.table import Origin, SetAside, Table, row_place
from inkledger.tables.terms import SHEET
from inkledger.tables.workbook import SIGNATURES, read_workbook
from inkledger.text import name_key

DEFAULT_LIMITS = Limits()


def read_table(
    source: Path | bytes,
    *,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = silent,
    every_row: bool = False,
    header_optional: bool = False,
    with_revenue: bool = False,
    sheets: Sequence[str] = (),
    line_limit: str = "max_ledger_lines",
) -> Table:
    """Read CSV, TSV, XLSX, XLS or ODS, whatever the file is called.

    With `every_row`, each row under the header is a line just as it stands. `line_limit` names
    the limit that counts lines. `with_revenue` is for work that is not about spending.
    """
    name = name or (source.name if isinstance(source, Path) else "the file")
    data = _content(source, name, limits)
    if data.startswith(SIGNATURES):
        grids = read_workbook(data, name, limits, line_limit)
    else:
        grids = [read_delimited(data, name, limits, line_limit, progress)]
    expected = Expected.PERHAPS if header_optional else Expected.ANYWHERE
    stack = stack_sheets(grids, name, sheets, Expected.FIRST if every_row else expected)
    table = _every_row(stack, name) if every_row else _lines_only(stack, name, with_revenue)
    table.delimiter = grids[0].delimiter
    limits.check(line_limit, len(table), f"lines in {name}")
    if stack.unnamed:
        _settle_unnamed(table, stack, grids[0], may_have_ids=every_row)
    if not every_row:
        if not table:
            raise InputError(f"{name} has a header and no lines.")
        for header in table.columns:
            limits.check("max_field_characters", len(header), f"characters in a header of {name}")
            table.check_length(header, limits.max_field_characters)
        if table.delimiter and added_headers(table.columns):
            _unescape(table)
    return table


def _content(source: Path | bytes, name: str, limits: Limits) -> bytes:
    if isinstance(source, Path):
        try:
            limits.check("max_ledger_bytes", source.stat().st_size, f"bytes in {name}")
            with source.open("rb") as file:
                # A pipe has no size, so the reading itself is bounded too.
                source = file.read(limits.max_ledger_bytes + 1)
        except OSError as error:
            raise InputError(f"Cannot read {source!s}: {error.strerror}.") from error
    limits.check("max_ledger_bytes", len(source), f"bytes in {name}")
    return source


def _every_row(stack: Stack, name: str) -> Table:
    keep = list(map(any, zip(*stack.columns.values(), strict=True)))
    if not all(keep) and not _has_ids(stack):
        # Only its position ties a row to its result, so an empty one between others stays.
        last = len(keep) - keep[::-1].index(True)
        stop = last if last > stack.parts[-1].header.stop else len(keep)
        keep[:stop] = [True] * stop
    titles = []
    for part in stack.parts:
        keep[part.start : part.header.stop] = [False] * (part.header.stop - part.start)
        titles += [(row, REASONS[Role.TITLE]) for row in range(part.start, part.header.start)]
    return _table(stack, name, bytes(keep), titles)


def _has_ids(stack: Stack) -> bool:
    first = next(iter(stack.columns))
    return first in stack.unnamed or any(name_key(name) in ID_KEYS for name in stack.columns)


def _lines_only(stack: Stack, name: str, with_revenue: bool) -> Table:
    body = Body(stack)
    page_parts.mark_repeated_headers(body)
    added = added_headers(stack.columns)
    # Training data and our own output are lists of lines. Only a row added by hand is in doubt.
    is_list = bool(added) or is_competition_file(stack.columns)
    settled = body.lines & is_list
    if is_list:
        settled &= body.count(added) > 0 if added else body.count(body.wording) > 1
    if (body.lines & ~settled).any():
        page_parts.mark_footers(body)
        summing_headings = mark_totals(body)
        if not is_list:
            page_parts.mark_headings(body)
        body.roles[settled] = Role.LINE
        if not is_list and body.lines.any():
            for header, cells in fill_groups(body, summing_headings).items():
                _add_column(stack, header, cells)
    if len(stack.parts) > 1 and not is_list:
        names = [str(part.sheet) for part in stack.parts for _ in range(part.start, part.stop)]
        _add_column(stack, SHEET, names)
    if not (is_list or with_revenue):
        mark_revenue(body)
    for part in stack.parts[1:]:
        body.roles[part.header.start : part.header.stop] = Role.REPEATED_HEADER
    aside = rows_of(np.isin(body.roles, list(REASONS)))
    reasons = [(row, REASONS[Role(body.roles[row])]) for row in aside]
    return _table(stack, name, body.lines.tobytes(), reasons)


def _add_column(stack: Stack, header: str, cells: list[str]) -> None:
    while name_key(header) in map(name_key, stack.columns):
        header += " heading"
    stack.columns[header] = cells


def _table(stack: Stack, name: str, keep: bytes, aside: list[tuple[int, str]]) -> Table:
    """The rows to `keep` as lines, with the reason for each that is set `aside`."""
    set_aside = []
    origins = []
    first_line = 0
    for part in stack.parts:
        origins.append(Origin(first_line, part.sheet, part.positions))
        first_line += keep.count(1, part.start, part.stop)
        for row, reason in aside[
            bisect_left(aside, (part.start,)) : bisect_left(aside, (part.stop,))
        ]:
            if cells := [cell for header in part.positions if (cell := stack.columns[header][row])]:
                place = row_place(part.sheet, stack.row_numbers[row])
                set_aside.append(SetAside(place, reason, " | ".join(cells)))
    columns: dict[str, Sequence[str]] = {
        header: list(compress(cells, keep)) for header, cells in stack.columns.items()
    }
    row_numbers = list(compress(stack.row_numbers, keep))
    return Table(name, columns, row_numbers, origins, set_aside + stack.set_aside)


def _settle_unnamed(table: Table, stack: Stack, grid: Grid, *, may_have_ids: bool) -> None:
    """Drop unnamed columns that are empty, and refuse figures that spill past the header."""
    part = stack.parts[0]
    header_width = max(
        grid.widths[part.header.start : part.header.stop], default=len(stack.columns)
    )
    for header in [header for header in table.columns if header in stack.unnamed]:
        cells = table.columns[header]
        if not any(cells) and len(table.columns) > 1:
            del table.columns[header]
        elif part.positions.get(header, 0) >= header_width:
            spilt = (
                i for i, cell in enumerate(cells) if cell and (may_have_ids or is_number(cell))
            )
            if (line := next(spilt, None)) is not None:
                raise InputError(
                    f"{table.place(line)} has more cells than the header, from "
                    f"{excerpt(cells[line])} on; put quotation marks around a cell that holds "
                    f"a {table.delimiter!r}.",
                    row=line,
                )
    first = next(iter(table.columns))
    if (
        first in stack.unnamed
        and part.header
        and (may_have_ids or is_competition_file(table.columns))
    ):
        table.columns = {"" if h == first else h: cells for h, cells in table.columns.items()}


def _unescape(table: Table) -> None:
    """Take off the apostrophes that kept our own CSV's cells from running as formulas."""
    escapes = tuple("'" + start for start in FORMULA_STARTS)

    def plain(cell: str) -> str:
        return cell[1:] if cell.startswith(escapes) else cell

    table.columns = {
        plain(header): list(map(plain, cells)) if "'" in "".join(set(cells)) else cells
        for header, cells in table.columns.items()
    }
