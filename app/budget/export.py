"""Probabilities as CSV, in the competition's submission format."""

import csv
import io
from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from app.budget.taxonomy import Schema
from app.cells import as_text

DECIMALS = 9


def rounded(probabilities: NDArray[np.floating]) -> NDArray[np.float64]:
    """Short enough to write quickly, and still above zero."""
    return np.maximum(probabilities.astype(np.float64).round(DECIMALS), 10.0**-DECIMALS)


def probabilities_csv(
    schema: Schema, ids: Sequence[object] | None, probabilities: NDArray[np.floating]
) -> bytes:
    """One line a row: its id (its position, where there are none), then each `Label__Class`."""
    names = range(len(probabilities)) if ids is None else ids
    lines = [_cells("id", *schema.columns)]
    for name, row in zip(names, rounded(probabilities), strict=True):
        # A JSON array of numbers is a CSV line in brackets, and ten times as quick to write.
        lines.append(_cells(name) + b"," + msgspec.json.encode(row.tolist())[1:-1])
    return b"\r\n".join(lines) + b"\r\n"


def _cells(*values: object) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(as_text(v) if isinstance(v, str) else v for v in values)
    return line.getvalue().removesuffix("\r\n").encode()
