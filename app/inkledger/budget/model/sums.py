"""Adds up a table's lines for each row's features.

A ledger says the same few things again and again, so each cell is summed apart and its sum is kept.
Only hashes and sums are kept, never text, and no answer depends on what is remembered.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPES, Features, Keys
from inkledger.budget.model.index import Index, Positions, look_up
from inkledger.budget.model.kernels import kernel, kernel_part, prefetch

Floats = NDArray[np.float32]

REMEMBERED_BYTES = 4_000_000
_PLACES = 2**16


class Adder:
    def __init__(self, keys: Keys, table: NDArray[np.int8], steps: Floats) -> None:
        index = Index(keys)
        self._weights = index.slots, index.types, table, steps
        self._width = table.shape[1] + TYPES
        self._memories: list[tuple[NDArray[Any], ...]] = []  # Each thread at work takes one out.

    def add(self, features: Features) -> Floats:
        """Each row's sum, followed by how many features of each type went into it."""
        try:
            memory = self._memories.pop()
        except IndexError:
            memory = self._blank_memory()
        sums = np.zeros((len(features.sizes), self._width), np.float32)
        found = np.empty(len(features.keys), np.uint32)
        _add_rows(*features[:4], *self._weights, *memory, found, sums)
        self._memories.append(memory)
        return sums

    def _blank_memory(self) -> tuple[NDArray[Any], ...]:
        """A ring: each hash's likely line, each line's hash and sum, and the newest line."""
        lines = min(1 + REMEMBERED_BYTES // (4 * self._width), _PLACES)
        places, sums = np.zeros(_PLACES, np.uint16), np.zeros((lines, self._width), np.float32)
        return places, np.zeros(lines, np.int64), sums, np.zeros(1, np.int64)


@kernel
def _add_rows(
    starts: NDArray[np.int64],
    keys: Keys,
    sizes: NDArray[np.int32],
    hashes: Keys,
    slots: Keys,
    types: NDArray[np.bool_],
    table: NDArray[np.int8],
    steps: Floats,
    places: NDArray[np.uint16],
    held: Keys,
    remembered: Floats,
    newest: NDArray[np.int64],
    found: Positions,
    sums: Floats,
) -> None:
    width = table.shape[1]
    for row in range(len(sums)):
        # The row's own features are fetched while its cells are added.
        own = keys[starts[row + 1] - sizes[row, -1] : starts[row + 1]]
        lines = found[: _find_lines(slots, types, table, own, found, sums[row])]
        room, end = found[len(own) :], starts[row]
        for field in range(sizes.shape[1] - 1):
            if row + 1 < len(sums) and sizes[row + 1, field]:
                _fetch(remembered, places[hashes[row + 1, field] % _PLACES])
            if not sizes[row, field]:
                continue
            hashed, start, end = hashes[row, field], end, end + sizes[row, field]
            line = np.int64(places[hashed % _PLACES])
            if held[line] != hashed:
                line = newest[0] = (newest[0] + 1) % len(held)
                places[hashed % _PLACES], held[line], total = line, hashed, remembered[line]
                for column in range(len(total)):
                    total[column] = 0
                count = _find_lines(slots, types, table, keys[start:end], room, total)
                add_lines(total[:width], table, room[:count], steps)
            add_scaled(sums[row], remembered[line], np.float32(1))
        add_lines(sums[row, :width], table, lines, steps)


@kernel_part
def _find_lines(
    slots: Keys,
    types: NDArray[np.bool_],
    table: NDArray[np.int8],
    keys: Keys,
    room: Positions,
    total: Floats,
) -> int:
    count = look_up(slots, types, keys, room, total[table.shape[1] :])
    for line in room[:count]:
        _fetch(table, line)
    return count


@kernel_part
def _fetch(table: NDArray[Any], line: int) -> None:
    width, step = table.shape[1], 64 // table.itemsize
    for column in range(0, width + step - 1, step):
        prefetch(table, line * width + column)


@kernel_part
def add_scaled(total: Floats, line: Floats | NDArray[np.int8], factor: np.float32) -> None:
    for column in range(len(total)):
        total[column] += factor * np.float32(line[column])


@kernel_part
def add_lines(
    total: Floats, table: Floats | NDArray[np.int8], lines: Positions, factors: Floats
) -> None:
    """Add `factors[line] * table[line]` for each of the lines: four at a time is twice as fast."""
    width, in_fours = len(total), len(lines) - len(lines) % 4
    for at in range(0, in_fours, 4):
        a, b, c, d = lines[at], lines[at + 1], lines[at + 2], lines[at + 3]
        of_a, of_b, of_c, of_d = factors[a], factors[b], factors[c], factors[d]
        for column in range(width):
            total[column] += (
                of_a * np.float32(table[a, column])
                + of_b * np.float32(table[b, column])
                + of_c * np.float32(table[c, column])
                + of_d * np.float32(table[d, column])
            )
    for line in lines[in_fours:]:
        add_scaled(total, table[line], factors[line])
