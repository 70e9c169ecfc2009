"""Probabilities as text: JSON members, and CSV in the competition's submission format."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkledger.budget.taxonomy import Schema
from inkledger.cells import as_csv_cell

DECIMALS = 9
BLANK = b"0." + b"0" * DECIMALS
_THREE_DIGITS = np.array([list(b"%03d" % number) for number in range(1000)], np.uint8)


def rounded(probabilities: NDArray[np.floating]) -> NDArray[np.float64]:
    """The numbers that a `Form` writes."""
    return np.asarray(_billionths(probabilities) / 10**DECIMALS)


class Form:
    """A line of text with a blank after each prefix.

    Filling blanks of one width is ten times as quick as a general writer of floats.
    """

    def __init__(self, prefixes: Sequence[str], suffix: str) -> None:
        parts = [prefix.encode() + BLANK for prefix in prefixes]
        self._line = np.frombuffer(b"".join(parts) + suffix.encode(), np.uint8)
        self._blanks = np.array(list(accumulate(map(len, parts))), np.int64) - len(BLANK)

    def fill(self, probabilities: NDArray[np.floating]) -> list[bytes]:
        lines = np.empty((len(probabilities), len(self._line)), np.uint8)
        lines[:] = self._line
        _write(lines, self._blanks, _billionths(probabilities))
        filled: list[bytes] = lines.view(f"V{len(self._line)}").ravel().tolist()
        return filled


@lru_cache(maxsize=4)
def json_form(schema: Schema) -> Form:
    """Gives `"Label":{"Class":0.5,...},...`, to stand between a prediction's braces."""
    prefixes: list[str] = []
    for label, classes in schema.classes.items():
        opening = ("}," if prefixes else "") + json.dumps(label) + ":{"
        for index, name in enumerate(classes):
            prefixes.append(("," if index else opening) + json.dumps(name) + ":")
    return Form(prefixes, "}")


def probabilities_csv(
    schema: Schema, ids: Sequence[object] | None, probabilities: NDArray[np.floating]
) -> bytes:
    """One line a row: its id (its position, where there are none), then each `Label__Class`."""
    header, form = _csv_form(schema)
    names = map(_cell, range(len(probabilities)) if ids is None else ids)
    lines = zip(names, form.fill(probabilities), strict=True)
    return b"".join([header, *(part for line in lines for part in line)])


@lru_cache(maxsize=4)
def _csv_form(schema: Schema) -> tuple[bytes, Form]:
    header = b",".join(map(_cell, ("id", *schema.columns))) + b"\r\n"
    return header, Form([","] * len(schema.columns), "\r\n")


def _cell(value: object) -> bytes:
    if isinstance(value, str):
        return as_csv_cell(value).encode()
    return b"" if value is None else str(value).encode()


def _billionths(probabilities: NDArray[np.floating]) -> NDArray[np.uint32]:
    """At least one, so that every class stays above zero."""
    counts = np.rint(np.multiply(probabilities, 10**DECIMALS, dtype=np.float64))
    return np.ascontiguousarray(np.minimum(np.maximum(counts, 1), 10**DECIMALS), np.uint32)


@njit(cache=True, nogil=True)
def _write(lines: NDArray[np.uint8], blanks: NDArray[np.int64], counts: NDArray[np.uint32]) -> None:
    thousand = np.uint32(1000)
    for row in range(len(lines)):
        line = lines[row]
        for column, start in enumerate(blanks):
            count = counts[row, column]
            for at in (start + 8, start + 5, start + 2):
                group = np.uint32(count % thousand)
                count = np.uint32(count // thousand)
                for place in range(3):
                    line[np.uint32(at + place)] = _THREE_DIGITS[group, place]
            line[np.uint32(start)] += count
