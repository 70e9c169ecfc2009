"""The program that `workbook` runs: a workbook on stdin, its grids pickled on stdout.

In place of grids it gives the exception that stopped it.
"""

import contextlib
import datetime
import gc
import io
import pickle
import sys
from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress, count, islice
from typing import cast

import python_calamine as calamine

from inkledger.tables.faults import DamagedError, PasswordError, TooLargeError
from inkledger.tables.grid import CHUNK_ROWS, INDENTED_ROWS, REMEMBERED_CELLS, Grid
from inkledger.tables.table import StoredNumber
from inkledger.tables.xlsx_details import SheetDetails, read_details

INDENTED_COLUMNS = 6


class _Texts(dict[object, str]):
    """The text of each value, worked out once."""

    def of_row(self, values: list[object]) -> list[str]:
        try:
            return list(map(self.__getitem__, values))
        except TypeError:  # An error such as #REF! cannot be hashed.
            return list(map(_as_text, values))

    def __missing__(self, value: object) -> str:
        text = _as_text(value)
        # True equals 1, so neither can be remembered.
        if value not in (0, 1):
            if len(self) > REMEMBERED_CELLS:
                self.clear()
            self[value] = text
        return text


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides the noise in 0.1 + 0.2.
        shown = f"{value:.15g}"
        shown = shown if len(shown) < 14 else repr(value)
        return str(int(value)) if value.is_integer() else StoredNumber(shown)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, calamine.CellError):
        return value.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)


def read_grids(data: bytes, most_rows: int, most_cells: int) -> list[Grid]:
    details = read_details(data, most_rows, most_cells)
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    grids: list[Grid] = []
    texts = _Texts()
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = workbook.get_sheet_by_index(index, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet, merged = workbook.get_sheet_by_index(index, load_merged_cells=False), []
        grid = Grid(about.name, hidden=about.visible != calamine.SheetVisibleEnum.Visible)
        _fill(grid, sheet, texts)
        if (rows := len(grid) + sum(map(len, grids))) > most_rows:
            raise TooLargeError(rows, 0)
        _apply_details(grid, details.get(about.name, SheetDetails()))
        _apply_merges(grid, merged)
        grids.append(grid)
    return grids


def _fill(grid: Grid, sheet: calamine.CalamineSheet, texts: _Texts) -> None:
    if sheet.end is None:
        return
    # The library's rows begin at the sheet's first row, but at the first column in use.
    rows = cast("Iterator[list[object]]", sheet.iter_rows(preserve_errors=True))
    grid.columns = [[] for _ in range(sheet.end[1] + 1)]
    done = 0
    while values := list(islice(rows, CHUNK_ROWS)):
        chunk = list(map(texts.of_row, values))
        if done < INDENTED_ROWS:
            for raw in islice(zip(*values, strict=True), INDENTED_COLUMNS):
                grid.note_indents(count(done + 1), raw)
        filled = list(map(any, chunk))
        grid.row_numbers.extend(compress(range(done + 1, done + len(chunk) + 1), filled))
        done += len(chunk)
        columns = list(zip(*compress(chunk, filled), strict=True))
        margin = [("",) * sum(filled)] * (len(grid.columns) - len(columns))
        for column, cells in zip(grid.columns, margin + columns, strict=True):
            column.extend(cells)


def _index_of(grid: Grid, row: int) -> int | None:
    index = bisect_left(grid.row_numbers, row)
    return index if grid.row_numbers[index : index + 1] == [row] else None


def _add_empty_rows(grid: Grid, rows: set[int]) -> None:
    if missing := rows.difference(grid.row_numbers):
        numbers = [*grid.row_numbers, *missing]
        order = sorted(range(len(numbers)), key=numbers.__getitem__)
        grid.columns = [[c[i] if i < len(c) else "" for i in order] for c in grid.columns]
        grid.row_numbers = sorted(numbers)


def _apply_details(grid: Grid, details: SheetDetails) -> None:
    # To the library, a row of nothing but uncalculated formulas is empty.
    _add_empty_rows(grid, {row for row, _, _ in details.uncalculated})
    for row, column, indent in details.indented:
        index = _index_of(grid, row)
        cells = grid.columns[column : column + 1]
        if index is not None and cells and any(map(str.isalpha, cells[0][index])):
            grid.indents[row] = grid.indents.get(row, 0) + int(indent)
    for row, column, pattern in details.padded:
        if (index := _index_of(grid, row)) is not None and column < len(grid.columns):
            cell = grid.columns[column][index]
            if cell.isdigit():
                grid.columns[column][index] = _padded(cell, pattern)
    for row, column, formula in details.uncalculated:
        if (index := _index_of(grid, row)) is not None:
            grid.columns.extend([""] * len(grid) for _ in range(len(grid.columns), column + 1))
            grid.columns[column][index] = formula


def _padded(digits: str, pattern: str) -> str:
    """A number as a format such as 000-0000 shows it."""
    places = pattern.count("0")
    digits = digits.zfill(places)
    shown = iter(digits[-places:])
    return digits[:-places] + "".join(next(shown) if mark == "0" else mark for mark in pattern)


def _apply_merges(grid: Grid, merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    for (top, left), (bottom, right) in merged:
        index = _index_of(grid, top + 1)
        if index is None or left >= len(grid.columns):
            continue
        if right > left:
            grid.spans[top + 1, left] = right
        column = grid.columns[left]
        # A name that is merged down its group belongs to each row. An amount would count twice.
        if any(map(str.isalpha, column[index])):
            stop = bisect_left(grid.row_numbers, bottom + 2)
            column[index:stop] = [column[index]] * len(column[index:stop])


def _outcome(most_rows: int, most_cells: int) -> list[Grid] | Exception:
    try:
        return read_grids(sys.stdin.buffer.read(), most_rows, most_cells)
    except (TooLargeError, MemoryError) as error:
        return error
    except calamine.PasswordError:
        return PasswordError()
    except calamine.CalamineError as error:
        return MemoryError() if "limit exceeded" in str(error) else DamagedError()


def main() -> None:
    memory, most_rows, most_cells = map(int, sys.argv[1:])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A cap that is already lower stays.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    gc.disable()
    pickle.dump(_outcome(most_rows, most_cells), sys.stdout.buffer)


if __name__ == "__main__":
    main()
