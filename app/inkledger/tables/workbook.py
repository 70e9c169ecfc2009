"""Reads workbooks into grids, by way of a process whose memory is capped.

The library lays each sheet out as a full rectangle, and aborts its process if it cannot. Two
cells in opposite corners are enough for that, so it never runs in the caller's process.
"""

import io
import os
import pickle
import subprocess
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.errors import InputError, LimitError
from inkledger.limits import MEGABYTE, PEEKED_BYTES, Limits
from inkledger.tables.grid import SPARE_ROWS, Grid, margin, stripped
from inkledger.tables.places import column_letters
from inkledger.tables.source import ZIP_SIGNATURE
from inkledger.tables.workbooks.sheet import CELL_BYTES, STORED, Book, TooLargeError

# A few times what an ordinary workbook needs, for its size in the file and its size unpacked.
BASE_MEMORY = 384 * MEGABYTE
MEMORY_PER_BYTE = 50
MEMORY_PER_UNPACKED_BYTE = 8
# Ordinary sheets shrink to a tenth, and an ODS file's to a hundredth.
HIGHEST_COMPRESSION = 250
FIRST_HEADER_IN = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml", "content.xml")


def read_workbook(data: bytes, name: str, limits: Limits, line_limit: str) -> list[Grid]:
    unpacked, start = _look_inside(data, name) if data.startswith(ZIP_SIGNATURE) else (0, b"")
    limits = limits.for_file(start)
    limits.check("max_unpacked_bytes", unpacked, f"bytes in {name} once unpacked")
    if unpacked > 64 * MEGABYTE + HIGHEST_COMPRESSION * len(data):
        raise LimitError(
            f"{name} unpacks to {unpacked // len(data):,} times its size, and the limit is "
            f"{HIGHEST_COMPRESSION}: save it as CSV."
        )
    in_proportion = max(MEMORY_PER_BYTE * len(data), MEMORY_PER_UNPACKED_BYTE * unpacked)
    memory = BASE_MEMORY + min(in_proportion, 3 * limits.max_unpacked_bytes)
    most_rows = getattr(limits, line_limit) + SPARE_ROWS
    match _unpacked(data, memory, most_rows, limits.max_unpacked_bytes // CELL_BYTES):
        case Book() as book:
            return list(_grids(book, name))
        case InputError() as error:
            raise InputError(f"{name} {error}")
        case MemoryError():
            raise LimitError(
                f"{name} needs far more memory than a workbook of its size should: delete any "
                "cells far outside its table, or save it as CSV."
            )
        case TooLargeError(args=(rows, cells)):
            limits.check("max_unpacked_bytes", cells * CELL_BYTES, f"bytes in the cells of {name}")
            limits.check(line_limit, rows, f"lines in {name}")
    raise _damaged(name)


def _unpacked(data: bytes, *caps: int) -> object:
    done = subprocess.run(
        [sys.executable, "-P", "-m", "inkledger.tables.workbooks", *map(str, caps)],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        check=False,
    )
    if done.returncode:
        # The library aborts when it is refused memory.
        return MemoryError() if done.returncode < 0 else None
    return pickle.loads(done.stdout)


def _grids(book: Book, name: str) -> Iterator[Grid]:
    """Each different text is looked at once, whatever the number of cells and sheets."""
    text = pl.col("text")
    texts, stored, margins, filled = pl.DataFrame({"text": book.texts}, {"text": pl.String}).select(
        stripped(text.str.strip_prefix(STORED)),
        stored=text.str.starts_with(STORED).fill_null(False),
        margin=margin(text),
        filled=stripped(text).is_not_null(),
    )
    is_filled, margin_of = filled.to_numpy(), margins.to_numpy()
    for sheet, indices in book.sheets:
        cells = np.array(indices)
        rows = np.flatnonzero(is_filled[cells].any(axis=0))
        cells, numbers = cells[:, rows], (rows + 1).tolist()
        spaces = margin_of[cells].sum(axis=0).tolist()
        indents = Counter({row: n for row, n in zip(numbers, spaces, strict=True) if n})
        yield Grid(
            name,
            sheet.name,
            _laid_out(texts, cells),
            pl.Series("row", numbers, pl.Int32),
            stored=_laid_out(stored, cells),
            merged=sheet.merged,
            sums=sheet.sums,
            indents=dict(indents + sheet.indents),
            hidden_rows=sorted(set(sheet.hidden_rows).intersection(numbers)),
            filtered=sheet.filtered,
            hidden=sheet.hidden,
        )


def _laid_out(values: pl.Series, indices: NDArray[np.uint32]) -> pl.DataFrame:
    (width, height), cells = indices.shape, values[indices.ravel()]
    return pl.DataFrame(
        {column_letters(at): cells.slice(at * height, height) for at in range(width)}
    )


def _look_inside(data: bytes, name: str) -> tuple[int, bytes]:
    """An archive's size once unpacked, and the start of the part that has its first header."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            for member in filter(archive.namelist().__contains__, FIRST_HEADER_IN):
                with archive.open(member) as file:
                    return unpacked, file.read(PEEKED_BYTES)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError) as error:
        raise _damaged(name) from error
    return unpacked, b""


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged, or is not an XLSX, XLS or ODS workbook.")
