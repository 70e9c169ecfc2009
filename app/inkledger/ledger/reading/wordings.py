"""Finds the lines that say the same thing, whatever their case, punctuation and column order."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inkledger.text import words

Indices = NDArray[np.intp]
Doubles = NDArray[np.float64]
Chances = NDArray[np.float32]


class Wordings:
    """A phrase is the words of one cell, and a wording is the phrases of one line."""

    def __init__(self, columns: Sequence[Sequence[str]]) -> None:
        numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        cells = np.empty((len(columns[0]), len(columns)), np.int32)
        for index, column in enumerate(columns):
            phrase_of = {cell: numbers[" ".join(words(cell))] for cell in dict.fromkeys(column)}
            cells[:, index] = list(map(phrase_of.__getitem__, column))
        cells.sort(axis=1)
        whole_lines = cells.view(f"V{cells.itemsize * len(columns)}").ravel()
        _, first_lines, self.of_line = np.unique(
            whole_lines, return_index=True, return_inverse=True
        )
        self.phrases = list(numbers)
        self.cells = cells[first_lines]  # Shape (wordings, columns), with 0 for a blank.

    def __len__(self) -> int:
        return len(self.cells)

    def phrases_of(self, wording: int) -> frozenset[str]:
        """What identifies a wording from one file to another."""
        return frozenset(self.phrases[phrase] for phrase in self.cells[wording].tolist() if phrase)

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return np.asarray(~self.cells.any(axis=1))

    def sum(self, by_line: Doubles | None = None) -> Doubles:
        """Add up a figure over each wording's lines, or count them."""
        return np.bincount(self.of_line, by_line, len(self)).astype(np.float64)


def largest_in_each(sets: Indices, sizes: Doubles) -> Indices:
    """The position of the largest member of each set, in the order of the sets' numbers."""
    by_size = np.argsort(-sizes, kind="stable")
    return by_size[np.unique(sets[by_size], return_index=True)[1]]


def adder(sets: Indices, size: int, weights: Doubles) -> csr_array:
    """A matrix that adds up weighted rows by their set: `adder(...) @ rows`."""
    return csr_array((weights, (sets, np.arange(len(sets)))), shape=(size, len(sets)))
