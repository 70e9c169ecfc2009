"""Probabilities as text: JSON members, and CSV in the competition's submission format."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.kernels import kernel
from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Schema
from inkledger.cells import as_csv_cell

DECIMALS = 9
ONE = 10**DECIMALS
BLANK = b"0." + b"0" * DECIMALS
# Each number below 10,000 as four characters in one word, the first of them lowest.
_FOUR_DIGITS = np.frombuffer(b"".join(b"%04d" % number for number in range(10_000)), "<u4")


def rounded(probabilities: Floats) -> NDArray[np.float64]:
    """The numbers that a `Form` writes."""
    return np.asarray(np.rint(probabilities.astype(np.float64) * ONE).clip(1, ONE) / ONE)


class Form:
    """A line of text with a blank after each prefix.

    Filling blanks of one width is ten times as quick as a general writer of floats.
    """

    def __init__(self, prefixes: Sequence[str], suffix: str) -> None:
        parts = [prefix.encode() + BLANK for prefix in prefixes]
        self._line = bytearray(b"".join(parts) + suffix.encode())
        self._blanks = np.array(list(accumulate(map(len, parts))), np.uint32) - len(BLANK)

    def fill(self, probabilities: Floats) -> list[memoryview]:
        text, width = memoryview(self._line * len(probabilities)), len(self._line)
        _write(np.asarray(text).reshape(-1, width), self._blanks, probabilities)
        return [text[start : start + width] for start in range(0, len(text), width)]


@lru_cache(maxsize=4)
def json_form(schema: Schema) -> Form:
    """Gives `"Label":{"Class":0.5,...},...`, to stand between a prediction's braces."""
    prefixes: list[str] = []
    for label, classes in schema.classes.items():
        opening = ("}," if prefixes else "") + json.dumps(label) + ":{"
        for index, name in enumerate(classes):
            prefixes.append(("," if index else opening) + json.dumps(name) + ":")
    return Form(prefixes, "}")


def probabilities_csv(schema: Schema, ids: Sequence[object] | None, probabilities: Floats) -> bytes:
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


@kernel
def _write(lines: NDArray[np.uint8], blanks: NDArray[np.uint32], probabilities: Floats) -> None:
    for row in range(len(lines)):
        for column, start in enumerate(blanks):
            # At least one billionth, so that every class stays above zero.
            count = min(max(np.rint(np.float64(probabilities[row, column]) * ONE), 1), ONE)
            high, low = divmod(np.uint32(count), np.uint32(10_000))
            tenths, middle = divmod(high, np.uint32(10_000))
            lines[row, start] = ord("0") + (tenths == 10)
            lines[row, start + 2] = ord("0") + tenths * (tenths < 10)
            eight = np.int64(_FOUR_DIGITS[low]) << 32 | _FOUR_DIGITS[middle]
            for place in range(8):
                lines[row, np.uint64(start + 3 + place)] = eight >> 8 * place
