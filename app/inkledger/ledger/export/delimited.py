"""Writes tables as CSV that a spreadsheet opens as it was meant."""

import codecs
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import polars as pl

from inkledger.cells import FORMULA_STARTS, QUOTED_MARKS, as_csv_cell
from inkledger.progress import Progress, silent

CHUNK_ROWS = 100_000
NEGATIVE_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"


def is_ascii(tables: Iterable[pl.DataFrame]) -> bool:
    """Whether the tables can do without a byte-order mark, as in `cells.for_excel`."""
    for table in tables:
        texts = [pl.Series(table.columns), *(_texts(column) for column in table)]
        if any((text.str.len_bytes() != text.str.len_chars()).any() for text in texts):
            return False
    return True


def write_csv(
    file: BinaryIO,
    table: pl.DataFrame,
    money: Collection[str],
    *,
    marked: bool,
    progress: Progress = silent,
) -> None:
    file.write(codecs.BOM_UTF8 if marked else b"")
    file.write(",".join(map(as_csv_cell, table.columns)).encode() + b"\n")
    # Polars gives a step on one column one core.
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        table = pl.DataFrame(list(threads.map(lambda c: _as_cells(c, c.name in money), table)))
    for start in range(0, len(table), CHUNK_ROWS):
        # Cells are quoted here, since Polars would leave a semicolon bare.
        chunk = table.slice(start, CHUNK_ROWS)
        chunk.write_csv(file, include_header=False, quote_style="never")
        progress("Writing", start + len(chunk), len(table))


def _texts(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Enum):
        return column.dtype.categories
    return column if column.dtype == pl.String else pl.Series(dtype=pl.String)


def _as_cells(column: pl.Series, is_money: bool) -> pl.Series:
    if isinstance(column.dtype, pl.Enum):
        return _recoded(
            column, list(map(as_csv_cell, column.dtype.categories)), column.to_physical()
        )
    if column.dtype == pl.Float32:
        thousandths = (column * 1000).round().cast(pl.UInt16)
        return _recoded(column, [f"{step / 1000:.3f}" for step in range(1001)], thousandths)
    if column.dtype == pl.Float64:
        return _as_money(column) if is_money else column.cast(pl.String).str.strip_suffix(".0")
    return _as_text(column) if column.dtype == pl.String else column


def _recoded(column: pl.Series, cells: list[str], indices: pl.Series) -> pl.Series:
    return pl.Series(column.name, cells, pl.Enum(cells)).gather(indices)


def _as_money(values: pl.Series) -> pl.Series:
    cents = values.cast(pl.Decimal(38, 2), strict=False)
    is_whole = (values - cents.cast(pl.Float64)).abs() < 1e-9
    if is_whole.all() and cents.null_count() == values.null_count():
        return cents
    # 1.234 could be read back as a thousand and more, and 1.2340 could not.
    exact = values.cast(pl.String).str.replace(r"\.\d{3}$", "${0}0")
    return cents.cast(pl.String).zip_with(is_whole.fill_null(False), exact)


def _as_text(column: pl.Series) -> pl.Series:
    """`cells.as_csv_cell` for a whole column. Most columns are written as they are."""
    is_formula = column.str.contains(f"^[{''.join(map(pl.escape_regex, FORMULA_STARTS))}]")
    if is_formula.any():
        is_formula &= ~column.str.contains(NEGATIVE_NUMBER)
        column = _changed(column, is_formula, "'" + pl.first())
    quoted = '"' + pl.first().str.replace_all('"', '""', literal=True) + '"'
    return _changed(column, column.str.contains_any(list(QUOTED_MARKS)), quoted)


def _changed(column: pl.Series, where: pl.Series, change: pl.Expr) -> pl.Series:
    if not where.any():
        return column
    indices = where.arg_true()
    return column.clone().scatter(
        indices, column.gather(indices).to_frame().select(change).to_series()
    )
