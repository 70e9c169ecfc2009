"""Finds features among those that a model knows."""

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray


class Index:
    """A hash table from distinct keys to their positions."""

    def __init__(self, keys: NDArray[np.int64]) -> None:
        self.keys = keys
        self._slots = np.full(1 << (4 * len(keys)).bit_length(), -1, np.int32)
        _fill(self._slots, keys)

    def find(self, wanted: NDArray[np.int64]) -> NDArray[np.int32]:
        """The position of each wanted key, or -1."""
        positions = np.empty(len(wanted), np.int32)
        _find(self._slots, self.keys, wanted, positions, np.empty(len(wanted), np.uint32))
        return positions


@register_jitable
def _slot_of(slots: NDArray[np.int32], keys: NDArray[np.int64], key: int) -> int:
    last = len(slots) - 1
    slot = (key >> 4) & last
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & last
    return slot


@njit(cache=True, nogil=True)
def _fill(slots: NDArray[np.int32], keys: NDArray[np.int64]) -> None:
    for position, key in enumerate(keys):
        slots[_slot_of(slots, keys, key)] = position


@njit(cache=True, nogil=True)
def _find(
    slots: NDArray[np.int32],
    keys: NDArray[np.int64],
    wanted: NDArray[np.int64],
    positions: NDArray[np.int32],
    unsettled: NDArray[np.uint32],
) -> None:
    # Most keys are settled by their first slot. With no branch, those reads of memory overlap.
    for at, key in enumerate(wanted):
        positions[at] = slots[np.uint64((key >> 4) & (len(slots) - 1))]
    count = 0
    for at, key in enumerate(wanted if len(keys) else wanted[:0]):
        unsettled[np.uint64(count)] = at
        count += (positions[at] >= 0) & (keys[np.uint32(max(positions[at], 0))] != key)
    for later in unsettled[:count]:
        positions[later] = slots[_slot_of(slots, keys, wanted[later])]
