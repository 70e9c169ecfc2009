"""Refuses an output that would replace a person's work."""

import filecmp
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from inkledger.errors import InputError
from inkledger.ledger.export.columns import answers_in
from inkledger.ledger.export.seal import unbroken_seal
from inkledger.limits import PEEKED_BYTES, Limits
from inkledger.tables.source import Source, is_workbook
from inkledger.tables.table import read_tables

ADDED_HEADER = re.compile(rb"\((?:predicted|answer)\)", re.IGNORECASE)


def set_aside_path(output: Path) -> Path:
    return output.with_suffix(".set-aside.csv")


def protect_work(output: Path, new: pl.DataFrame, inputs: Sequence[Path], limits: Limits) -> None:
    """Whatever was saved in a file is work, be it an amount, a note or a colour."""
    if not output.is_file() or any(filecmp.cmp(output, one, shallow=False) for one in inputs):
        return
    seal, beside = unbroken_seal(output), set_aside_path(output)
    if seal is None:
        if _may_be_reviewed(output):
            raise _refusal(output, "is not as classify wrote it, and may hold answers or edits")
    elif seal.has_answers and _counted(_lines_in(output, new, limits)) - _counted(new):
        raise _refusal(output, "holds answers")
    elif seal.set_aside and beside.is_file() and zlib.crc32(beside.read_bytes()) != seal.set_aside:
        raise _refusal(beside, "is not as classify wrote it, and may hold edits")


def _may_be_reviewed(output: Path) -> bool:
    with output.open("rb") as file:
        start = file.read(PEEKED_BYTES)
    # UTF-16 has a zero beside each letter.
    return is_workbook(start) or bool(ADDED_HEADER.search(start.replace(b"\0", b"")))


def _lines_in(output: Path, new: pl.DataFrame, limits: Limits) -> pl.DataFrame:
    return read_tables(Source(output.name, output), limits, expected=new.columns)[0].cells


def _counted(lines: pl.DataFrame) -> Counter[tuple[str, str]]:
    """How often each answer is given, since the lines may have been sorted."""
    return Counter((c.name, cell) for c in answers_in(lines) for cell in c.drop_nulls())


def _refusal(path: Path, work: str) -> InputError:
    return InputError(
        f"{path} {work} that this would erase. Name another output, and keep any answers with "
        "--answers-from; or delete it."
    )
