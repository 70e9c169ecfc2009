"""Turns a file into grids. The format is found from the content, never from the name."""

import codecs
import io
import re
from pathlib import Path

from charset_normalizer import from_bytes

from inkledger.errors import InputError, excerpt
from inkledger.limits import PEEKED_BYTES, Limits
from inkledger.tables.delimited import read_delimited
from inkledger.tables.grid import SPARE_ROWS, Grid
from inkledger.tables.source import Source, is_workbook
from inkledger.tables.workbook import read_workbook

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MARKUP = re.compile(rb"\s*<(?:[?!]|html|(?:.*?<)?table)", re.IGNORECASE | re.DOTALL)


def read_grids(
    source: Source,
    limits: Limits,
    encoding: str | None = None,
    *,
    line_limit: str = "max_ledger_lines",
    delimiter: str | None = None,
    keep_empty: bool = False,
) -> list[Grid]:
    """The sheets that hold anything, in order: at least one.

    `keep_empty` keeps a text file's rows of empty cells, though not its empty lines.
    """
    name, data = source.name, _content(source, limits)
    if is_workbook(data) or MARKUP.match(data := _in_utf8(data, name, encoding)):
        grids = read_workbook(data, name, limits, line_limit)
    else:
        grids = [
            read_delimited(data, name, limits.for_file(data), line_limit, delimiter, keep_empty)
        ]
    grids = [grid for grid in grids if any(map(grid.is_used, grid.cells.columns))]
    if not grids:
        raise InputError(f"{name} is empty.")
    limits.check(line_limit, sum(map(len, grids)) - SPARE_ROWS, f"lines in {name}")
    for grid in grids:
        grid.check_lengths(limits.max_field_characters)
    return grids


def _content(source: Source, limits: Limits) -> bytes:
    data, what = source.content, f"bytes in {source.name}"
    if isinstance(data, Path):
        try:
            with io.BufferedReader(io.FileIO(data), PEEKED_BYTES) as file:
                allowed = limits.for_file(file.peek())
                allowed.check("max_ledger_bytes", data.stat().st_size, what)
                # A pipe has no size, so the reading itself is bounded too.
                data = file.read(allowed.max_ledger_bytes + 1)
        except OSError as error:
            raise InputError(f"Cannot read {source.content!s}: {error.strerror}.") from error
    limits.for_file(data).check("max_ledger_bytes", len(data), what)
    return data


def _in_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    if data.startswith(b"%PDF"):
        raise InputError(f"{name} is a PDF: export the report as XLSX or CSV.")
    codec = encoding or _encoding(data, name)
    try:
        if encoding or codec != "utf_8":
            data = data.decode(codec).encode()
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{name} cannot be read in the encoding {excerpt(codec)}.", option="--encoding"
        ) from error
    if b"\0" in data[:64]:
        raise _not_text(name)
    # DOS programs end a file with Ctrl-Z.
    return data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a\0")


def _encoding(data: bytes, name: str) -> str:
    # The smallest sample makes the library go by whether the bytes decode, not by how they read.
    match = from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(name)
    return match.encoding


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252: "
        "save it as XLSX or CSV, or name its encoding with --encoding.",
        option="--encoding",
    )
