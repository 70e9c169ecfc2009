"""Reads CSV and its relatives into a grid."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import polars as pl

from inkledger.errors import InputError, LimitError
from inkledger.limits import MEGABYTE, Limits
from inkledger.tables.grid import SPARE_ROWS, Grid, filled_rows, margin, stripped
from inkledger.tables.places import column_letters
from inkledger.tables.quoting import quoting_for
from inkledger.tables.ragged import refuse_shifted_rows

# Each delimiter where it is not likely to be punctuation or part of a number. The first wins a tie.
DIVIDERS = {
    "\t": re.compile(r"\t"),
    ";": re.compile(r";(?! )"),
    ",": re.compile(r"(?<!\d),(?! )|,(?! |\d{1,3}\b(?!\.\d{3}))"),
    "|": re.compile(r"\|(?! )"),
}
DECLARED_DELIMITER = re.compile(rb'"?sep=([\t -!#-~])"?[,;\t]*(?=\r?\n)', re.IGNORECASE)
QUOTED = re.compile(r'(?<![^\t;,|\n ])"(?:[^"]|"")*+"(?![^\t;,|\r\n ])')
SAMPLE_BYTES = 65_536
SAMPLE_LINES = 60
SHORT_NAMES = re.compile(r"[\w ]{1,40}(?:[,;|] [\w ]{1,40})*\s*")
SENTENCE_END = re.compile(r"[a-z][.?!]\s*$")
ALIGNED_FIGURE = re.compile(r"[^\s,;|] {2,}[-$(]*\d")
MOST_COLUMNS = 16_384
LONGEST_ROW = 4 * MEGABYTE
# Even a double-spaced file has few rows to a line.
ROWS_PER_LINE = 8
# The memory that even an empty cell takes.
CELL_BYTES = 16
# Only a printed report shows its outline by indents, and it is not long.
INDENTED_ROWS = 30_000


def read_delimited(
    data: bytes, name: str, limits: Limits, line_limit: str, delimiter: str | None, keep_empty: bool
) -> Grid:
    if b"\r" in data and data.count(b"\r") != data.count(b"\r\n"):
        data = re.sub(rb"\r(?!\n)", b"\n", data)
    for start in range(0, len(data) - LONGEST_ROW, LONGEST_ROW):
        if data.find(b"\n", start, start + LONGEST_ROW) < 0:
            raise LimitError(f"{name} has a row of more than {LONGEST_ROW // MEGABYTE} MB.")
    if declared := DECLARED_DELIMITER.match(data):
        delimiter, data = declared[1].decode(), data[declared.end() :]
    sample = QUOTED.sub('""', data[:SAMPLE_BYTES].decode(errors="ignore")).split("\n", SPARE_ROWS)
    lines = [line for line in sample[:-1] + sample[-1].split("\n", 1)[:1] if line.strip()]
    if not lines:
        raise InputError(f"{name} is empty.")
    _refuse_prose(lines[:SAMPLE_LINES], name)
    delimiter = delimiter or _delimiter(lines[:SAMPLE_LINES])
    widths = Counter(line.count(delimiter) + 1 for line in lines)
    if b'"' in data:
        data = quoting_for(delimiter).mended(data, name, widths.most_common(1)[0][0])

    most_rows = ROWS_PER_LINE * (getattr(limits, line_limit) + SPARE_ROWS)
    try:
        raw = _cells(data, name, limits, delimiter, max(widths), most_rows)
    except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
        # A later row is wider than those of the sample.
        width = max(map(len, _records(data, name, delimiter)))
        raw = _cells(data, name, limits, delimiter, width, most_rows)
    limits.check(line_limit, len(raw) // ROWS_PER_LINE, f"lines in {name}")
    if set(widths) != {raw.width} or raw[:, -1].has_nulls():
        refuse_shifted_rows(raw, _records(data, name, delimiter), name, delimiter)
    grid = _grid(raw, name, delimiter)
    kept = filled_rows(grid)
    if keep_empty and not kept.all():
        has_cells = pl.Series(list(map(bool, _records(data, name, delimiter))))
        kept = has_cells & kept.cum_max() & kept.cum_max(reverse=True)
    return grid if kept.all() else grid[kept]


def _grid(raw: pl.DataFrame, name: str, delimiter: str) -> Grid:
    rows = pl.int_range(1, len(raw) + 1, dtype=pl.Int32, eager=True).alias("row")
    size, stripped_size = pl.all().str.len_bytes(), pl.all().str.strip_chars().str.len_bytes()
    # Stripping copies a column, and most need none. Streaming finds that out with no copy.
    needs_it = raw.lazy().select((stripped_size < size.clip(1)).any()).collect(engine="streaming")
    untidy = [column.name for column in needs_it if column.item()]
    if not untidy:
        return Grid(name, None, raw, rows, delimiter)
    indents = raw.head(INDENTED_ROWS).select(pl.sum_horizontal(margin(pl.col(untidy)))).to_series()
    set_in = {index + 1: indents[index] for index in (indents > 0).arg_true()}
    cells = raw.with_columns(stripped(pl.col(untidy)))
    return Grid(name, None, cells, rows, delimiter, indents=set_in)


def _delimiter(lines: list[str]) -> str:
    def score(mark: str) -> int:
        marked = [line for line in lines if mark in line]
        return len(marked) + sum(map(bool, map(DIVIDERS[mark].search, marked)))

    best = max(DIVIDERS, key=score)
    return best if any(best in line for line in lines) else ","


def _refuse_prose(lines: list[str], name: str) -> None:
    """Where commas are only punctuation, to split at them would make figures of parts of others."""
    if any(divider.search(line.rstrip(",\r")) for divider in DIVIDERS.values() for line in lines):
        return
    if 2 * sum(map(bool, map(ALIGNED_FIGURE.search, lines))) > len(lines):
        raise InputError(f"{name} has columns lined up by spaces: export it as CSV or XLSX.")
    if (
        not SHORT_NAMES.fullmatch(lines[0])
        and any(map(SENTENCE_END.search, lines))
        and not any(re.search(r"[,;|] +[-$(]*[\d.]+\)?\s*(?:[,;|]|$)", line) for line in lines)
    ):
        raise InputError(f"{name} is not a table: it has sentences, and no columns.")


def _cells(
    data: bytes, name: str, limits: Limits, delimiter: str, width: int, most_rows: int
) -> pl.DataFrame:
    rows = data.count(b"\n") + 1
    cells = width * min(rows, most_rows)
    if width > MOST_COLUMNS or cells > 1_000_000 + 4 * len(data):
        raise LimitError(f"{name} has a row of {width:,} cells, far more than a table's rows have.")
    limits.check("max_unpacked_bytes", cells * CELL_BYTES, f"bytes in the cells of {name}")
    return pl.read_csv(
        # Polars takes some texts that start with an x for compressed data.
        codecs.BOM_UTF8 + data if data.startswith(b"x") else data,
        has_header=False,
        separator=delimiter,
        schema=dict.fromkeys(map(column_letters, range(width)), pl.String),
        missing_columns="insert",
        n_rows=most_rows if rows > most_rows else None,
    )


def _records(data: bytes, name: str, delimiter: str) -> Iterator[list[str]]:
    """The rows with as many cells as each really has, which Polars does not tell."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    try:
        yield from csv.reader(text, delimiter=delimiter)
    except csv.Error as error:
        longest = csv.field_size_limit()
        raise LimitError(f"{name} has a cell of more than {longest:,} characters.") from error
