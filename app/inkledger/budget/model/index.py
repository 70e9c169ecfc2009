"""Finds features among those that a model knows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPE_MASK, TYPES, Counts, Features, Keys
from inkledger.budget.model.kernels import kernel, kernel_part, prefetch

Positions = NDArray[np.uint32]


class Known(NamedTuple):
    """The known features of row `i` are at `positions[starts[i]:starts[i + 1]]` in the index."""

    starts: NDArray[np.int64]
    positions: Positions
    counts: Counts


class Index:
    """A hash table from distinct keys to their positions.

    A slot holds a key with its position written over the bits that chose the slot, so that a search
    reads memory once.
    """

    def __init__(self, keys: Keys) -> None:
        self.types = np.bincount(keys & TYPE_MASK, minlength=TYPES) > 0
        self.slots = np.zeros(1 << (3 * len(keys)).bit_length(), np.int64)
        _fill(self.slots, keys)

    def find(self, features: Features) -> Known:
        positions = np.empty(len(features.keys), np.uint32)
        starts, counts = np.empty_like(features.starts), np.zeros(features.counts.shape, np.int32)
        _find(self.slots, self.types, features.starts, features.keys, starts, positions, counts)
        return Known(starts, positions[: starts[-1]], counts)


@kernel_part
def _slot_of(slots: Keys, key: int) -> np.uint64:
    """The one that holds the key, or else the empty one that would."""
    last = len(slots) - 1
    slot = np.uint64((key >> 4) & last)
    while (slots[slot] != 0) & ((slots[slot] ^ key) & ~(last << 4) != 0):
        slot = np.uint64((np.int64(slot) + 1) & last)
    return slot


@kernel
def _fill(slots: Keys, keys: Keys) -> None:
    for position, key in enumerate(keys):
        slots[_slot_of(slots, key)] = key & ~((len(slots) - 1) << 4) | position << 4


@kernel
def _find(
    slots: Keys,
    types: NDArray[np.bool_],
    starts: NDArray[np.int64],
    keys: Keys,
    known_starts: NDArray[np.int64],
    positions: Positions,
    counts: Counts,
) -> None:
    known_starts[0] = 0
    for row in range(len(counts)):
        own, first = keys[starts[row] : starts[row + 1]], known_starts[row]
        known_starts[row + 1] = first + look_up(slots, types, own, positions[first:], counts[row])


@kernel_part
def look_up(
    slots: Keys, types: NDArray[np.bool_], keys: Keys, positions: Positions, counts: NDArray[Any]
) -> int:
    """Write the positions of the known keys, add them to `counts`, and return how many they are."""
    # Each list is written whether or not it grows: a branch would be guessed wrongly too often.
    wanted = found = 0
    for at, key in enumerate(keys):
        positions[np.uint64(wanted)] = at
        wanted += types[key & TYPE_MASK]
    for at in positions[:wanted]:
        prefetch(slots, (keys[at] >> 4) & (len(slots) - 1))
    for at in positions[:wanted]:
        entry = slots[_slot_of(slots, keys[at])]
        counts[keys[at] & TYPE_MASK] += entry != 0
        positions[np.uint64(found)] = (entry >> 4) & (len(slots) - 1)
        found += entry != 0
    return found
