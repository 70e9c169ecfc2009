"""Reads CSV and its relatives into a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, islice, zip_longest

from charset_normalizer import from_bytes

from inkledger.errors import InputError, LimitError
from inkledger.limits import MEGABYTE, Limits
from inkledger.progress import Progress
from inkledger.tables import terms
from inkledger.tables.grid import CHUNK_ROWS, INDENTED_ROWS, REMEMBERED_CELLS, Grid

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = "\t;,|"
SAMPLE_LINES = 60
DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
# Under the header of a single column, other marks are part of the text.
LONE_HEADER = re.compile(r"(?:text(?:_\d)?|\w*description|position_extra)\s*", re.IGNORECASE)
# How exports stop Excel from dropping the zeros of a code.
QUOTED_FORMULA = re.compile(r'="([^"]*)"')
# Titles and totals are not lines, so the limit on lines is checked loosely until they are known.
SPARE_ROWS = 1000
MOST_COLUMNS = 16_384
LONGEST_ROW = 4 * MEGABYTE
# The memory that even an empty cell takes while a table is read.
CELL_BYTES = 24


def read_delimited(
    data: bytes, name: str, limits: Limits, line_limit: str, progress: Progress
) -> Grid:
    encoding = _encoding(data, name)
    if len(data) > LONGEST_ROW:
        _refuse_too_many_cells(data, name, limits)
    if len(data) > getattr(limits, line_limit):
        _refuse_too_many_rows(data, encoding, name, limits, line_limit)
    grid = Grid()
    shared: dict[str, str] = {}
    has_formulas = b'="' in data or encoding == "utf_16"
    for rows, position in _chunks(data, encoding, name, grid):
        _make_room(grid, rows, len(data), name)
        for column, raw in zip_longest(grid.columns, zip_longest(*rows, fillvalue="")):
            cells = list(map(str.strip, raw)) if raw else [""] * len(rows)
            if raw and len(column) < INDENTED_ROWS and tuple(cells) != raw:
                grid.note_indents(grid.row_numbers[len(column) :], raw)
            if has_formulas:
                cells = [_unwrapped(cell) if cell[:2] == '="' else cell for cell in cells]
            column.extend(map(shared.setdefault, cells, cells))
        if len(shared) > REMEMBERED_CELLS:
            shared.clear()
        if len(grid) % (20 * CHUNK_ROWS) < len(rows) or position == len(data):
            progress("Reading", position, len(data))
    return grid


def _encoding(data: bytes, name: str) -> str:
    # The smallest sample makes the library go by whether the bytes decode, not by how they read.
    match = from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_a_table(name)
    return match.encoding


def _not_a_table(name: str) -> InputError:
    return InputError(
        f"{name} is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252: "
        "save it as XLSX or CSV."
    )


def _chunks(
    data: bytes, encoding: str, name: str, grid: Grid
) -> Iterator[tuple[list[list[str]], int]]:
    """Rows that are not empty, and the bytes read. Notes their numbers and delimiter in `grid`."""
    stream = io.BytesIO(data)
    text = io.TextIOWrapper(stream, encoding, newline="")
    head = list(islice(text, SAMPLE_LINES))
    if not head:
        return
    head[0] = head[0].removeprefix("\ufeff")
    if "\0" in head[0] or head[0].lstrip().lower().startswith(("%pdf", "<?xml", "<html", "<!doc")):
        raise _not_a_table(name)
    if declared := DECLARED_DELIMITER.fullmatch(head[0]):
        head[0] = "\n"
    grid.delimiter = declared[1] if declared else _delimiter(head)
    # Other spaces are kept for now, as they may be indents.
    opening = f'{grid.delimiter} "'
    spaced = opening in "".join(head) or opening.encode() in data
    rows: list[list[str]] = []
    done = 0
    try:
        reader = csv.reader(
            chain(head, text), delimiter=grid.delimiter, skipinitialspace=spaced, strict=True
        )
        while True:
            rows = []
            rows.extend(islice(reader, CHUNK_ROWS))
            if not rows:
                return
            grid.row_numbers.extend(compress(range(done + 1, done + len(rows) + 1), rows))
            done += len(rows)
            yield list(filter(None, rows)), stream.tell()
    except UnicodeError as error:
        raise _not_a_table(name) from error
    except (csv.Error, ValueError) as error:
        place = f"{name}, row {done + len(rows) + 1}"
        if "field limit" in str(error):
            raise LimitError(
                f"{place} has a cell of more than {csv.field_size_limit():,} characters, "
                "or a quotation mark that is never closed."
            ) from error
        raise InputError(
            f"{place} has a quotation mark that is not closed at the end of its cell."
        ) from error


def _delimiter(lines: list[str]) -> str:
    """The delimiter that gives a header, or else splits the most lines into as many cells."""
    sample = "".join(lines)
    present = [delimiter for delimiter in DELIMITERS if delimiter in sample]
    if present in ([], [","]) or LONE_HEADER.fullmatch(lines[0]):
        return ","

    def fit(delimiter: str) -> tuple[bool, int, bool]:
        try:
            rows = [row for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1]
        except csv.Error:
            rows = []
        has_header = any(sum(map(_is_header_word, row[:50])) > 1 for row in rows)
        return has_header, max(Counter(map(len, rows)).values(), default=0), delimiter != "|"

    best = max(present, key=fit)
    return best if fit(best)[1] else ","


def _is_header_word(cell: str) -> bool:
    return cell.strip().lower() in terms.HEADERS


def _refuse_too_many_rows(
    data: bytes, encoding: str, name: str, limits: Limits, line_limit: str
) -> None:
    """Count the rows of a file that may be too long, before any memory is spent on them."""
    breaks = max(data.count(b"\n"), data.count(b"\r"))
    if breaks <= getattr(limits, line_limit):
        return
    # Even a double-spaced file, or one with addresses in its cells, has few breaks to a line.
    limits.check("max_ledger_lines", breaks // 8 - SPARE_ROWS, f"lines in {name}")
    scratch = Grid()
    filled = total = 0
    for rows, _ in _chunks(data, encoding, name, scratch):
        filled, total = filled + sum(map(any, rows)), total + len(rows)
        scratch.row_numbers.clear()
        limits.check(line_limit, max(filled, total // 2) - SPARE_ROWS, f"lines in {name}")


def _refuse_too_many_cells(data: bytes, name: str, limits: Limits) -> None:
    for start in range(0, len(data) - LONGEST_ROW, LONGEST_ROW):
        if all(data.find(end, start, start + LONGEST_ROW) < 0 for end in b"\n\r"):
            raise LimitError(f"{name} has a row of more than {LONGEST_ROW // MEGABYTE} MB.")
    cells = max(map(data.count, DELIMITERS.encode()))
    limits.check("max_unpacked_bytes", cells * CELL_BYTES, f"bytes in the cells of {name}")


def _make_room(grid: Grid, rows: list[list[str]], size: int, name: str) -> None:
    """Widen the grid for `rows`, unless padding them would take far more memory than the file."""
    if len(grid.widths) < INDENTED_ROWS:
        grid.widths.extend(map(len, rows))
    width = max(len(grid.columns), max(map(len, rows), default=0))
    if width > MOST_COLUMNS or width * len(grid) > 1_000_000 + 4 * size:
        raise LimitError(f"{name} has a row of {width:,} cells, far more than a table's rows have.")
    while len(grid.columns) < width:
        grid.columns.append([""] * (len(grid) - len(rows)))


def _unwrapped(cell: str) -> str:
    match = QUOTED_FORMULA.fullmatch(cell)
    return match[1].strip() if match else cell
