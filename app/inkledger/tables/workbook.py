"""Reads XLSX, XLS and ODS workbooks into grids, in a process whose memory is capped.

The library lays each sheet out as a full rectangle, and aborts its process if it cannot. Two
cells in opposite corners are enough for that, so it never runs in the caller's process.
"""

import io
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

from inkledger.errors import InputError, LimitError
from inkledger.limits import MEGABYTE, Limits
from inkledger.tables.delimited import SPARE_ROWS
from inkledger.tables.faults import DamagedError, PasswordError, TooLargeError
from inkledger.tables.grid import Grid

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
# A few times what an ordinary workbook needs, for its size in the file and its size unpacked.
BASE_MEMORY = 384 * MEGABYTE
MEMORY_PER_BYTE = 50
MEMORY_PER_UNPACKED_BYTE = 8
# The least memory that the library takes for a cell.
CELL_BYTES = 48
# Ordinary sheets shrink to a tenth, and an ODS file's to a hundredth.
HIGHEST_COMPRESSION = 250


def read_workbook(data: bytes, name: str, limits: Limits, line_limit: str) -> list[Grid]:
    unpacked = _unpacked_size(data, name, limits) if data.startswith(ZIP_SIGNATURE) else 0
    in_proportion = max(MEMORY_PER_BYTE * len(data), MEMORY_PER_UNPACKED_BYTE * unpacked)
    memory = BASE_MEMORY + min(in_proportion, 3 * limits.max_unpacked_bytes)
    most_rows = getattr(limits, line_limit) + SPARE_ROWS
    caps = map(str, (memory, most_rows, limits.max_unpacked_bytes // CELL_BYTES))
    done = subprocess.run(
        [sys.executable, "-P", "-m", "inkledger.tables.unpacking", *caps],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        check=False,
    )
    if done.returncode:
        # The library aborts when it is refused memory.
        outcome: object = MemoryError() if done.returncode < 0 else DamagedError()
    else:
        outcome = pickle.loads(done.stdout)
    match outcome:
        case list():
            return outcome
        case MemoryError():
            raise LimitError(
                f"{name} needs far more memory than a workbook of its size should: delete any "
                "cells far outside its table, or save it as CSV."
            )
        case PasswordError():
            raise InputError(f"{name} is protected by a password: save a copy without one.")
        case TooLargeError(rows=rows, cells=cells):
            limits.check("max_unpacked_bytes", cells * CELL_BYTES, f"bytes in the cells of {name}")
            limits.check(line_limit, rows, f"lines in {name}")
    raise _damaged(name)


def _unpacked_size(data: bytes, name: str, limits: Limits) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise _damaged(name) from error
    limits.check("max_unpacked_bytes", unpacked, f"bytes in {name} once unpacked")
    if unpacked > 64 * MEGABYTE + HIGHEST_COMPRESSION * len(data):
        raise LimitError(
            f"{name} unpacks to {unpacked // len(data):,} times its size, and the limit is "
            f"{HIGHEST_COMPRESSION}: save it as CSV."
        )
    return unpacked


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged, or is not an XLSX, XLS or ODS workbook.")
