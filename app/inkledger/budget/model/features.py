"""Turns rows into hashed features: words, their pieces and pairs, whole phrases and numbers."""

import math
import secrets
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.kernels import kernel, kernel_part
from inkledger.budget.roles import ROLES, role_of
from inkledger.budget.taxonomy import Records, Rows, Schema
from inkledger.text import ASCII_SPACING, CELL_BREAK, PHRASE_BREAK, spaced


class FeatureType(IntEnum):
    """What a feature stands for. It is kept in the low bits of the feature's key."""

    WORD = 1
    WORD_PAIR = 2
    PREFIX = 3
    LETTERS = 4  # Any four in a row.
    PHRASE = 5
    WORD_IN_FIELD = 6
    PHRASE_PAIR = 7
    SIZE = 8  # A number's sign and rough size.
    VALUE = 9  # Its finer bins.
    FIELD = 10  # That the field is filled.
    CONSONANTS = 11  # What `strategy` and `STRTGY` share.
    WORD_IN_ROLE = 12  # `principal` as a job, and as an object.
    ROLE = 13  # That the line has words of this role.


TYPES = 16
TYPE_MASK = TYPES - 1
PAIRED_PHRASES = 12
# Of one row. Normalising can make text ten times longer, and each byte costs a hundred more.
BYTES_READ = 1_000_000
_VENDOR = ROLES.index("vendor")
# Where the hashes of a vendor's words start, so that they share none: `Coach Lines` is no coach.
_APART = 1 << 32
# Without this, nobody can write a cell that has the hash of another. No result depends on it.
_SECRET = secrets.randbits(62)
_IS_CONSONANT = ~np.isin(np.arange(256), list(b"aeiou"))
_CELL_BREAK, _PHRASE_BREAK, _SPACE = map(ord, (CELL_BREAK, PHRASE_BREAK, " "))

Letters = NDArray[np.uint8]
Keys = NDArray[np.int64]
# Shape (rows, types): how many features of each type a row has.
Counts = NDArray[np.int32]


class Features(NamedTuple):
    """Row `i` has the distinct features `keys[starts[i]:starts[i + 1]]`, in reading order."""

    starts: NDArray[np.int64]
    keys: Keys
    # Shape (rows, text fields + 1): how many features each cell adds to those before it. The last
    # are those of the row as a whole: its pairs of phrases, and its numbers.
    sizes: NDArray[np.int32]
    hashes: Keys  # (rows, text fields) Of what each cell adds.
    counts: Counts

    @property
    def has_words(self) -> NDArray[np.bool_]:
        return self.counts[:, FeatureType.WORD.value] > 0

    def take(self, rows: NDArray[np.intp]) -> "Features":
        parts = [self.keys[self.starts[row] : self.starts[row + 1]] for row in rows]
        starts = np.cumsum([0, *map(len, parts)])
        keys = np.concatenate(parts)
        return Features(starts, keys, self.sizes[rows], self.hashes[rows], self.counts[rows])


@dataclass
class Lines:
    """Rows with their features, found once however many models read them."""

    schema: Schema
    rows: Rows

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Shape (rows, numeric fields), with NaN where a number is missing."""
        first, count = len(self.schema.text), len(self.schema.numeric)
        values = [value for row in self._values for value in row[first : first + count]]
        return np.array(values, np.float64).reshape(len(self.rows), count)

    @cached_property
    def features(self) -> Features:
        fields, count = len(self.schema.text), len(self.rows)
        cells = chain.from_iterable(map(itemgetter(slice(fields)), self._values))
        text, breaks = _joined(list(cells))
        row_starts = breaks[:: fields or 1]
        longest = max((row_starts[1:] - row_starts[:-1]).tolist(), default=0)
        # No text makes more than four keys a byte.
        beyond_text = PAIRED_PHRASES**2 // 2 + len(_BIN_WIDTHS) * len(self.schema.numeric)
        keys = np.empty(4 * min(len(text), count * BYTES_READ) + count * beyond_text, np.int64)
        most = 4 * min(longest, BYTES_READ) + beyond_text
        spare = min(32 * count, 8191)  # A batch repays a sparser table, with fewer collisions.
        seen = np.zeros((1 << max(most, spare).bit_length(), 2), np.int64)
        found = Features(
            np.zeros(count + 1, np.int64),
            keys,
            np.zeros((count, fields + 1), np.int32),
            np.zeros((count, fields), np.int64),
            np.zeros((count, TYPES), np.int32),
        )
        inputs = text, breaks, self.numbers, *_meanings(self.schema), _SECRET
        _extract(*inputs, np.empty(PAIRED_PHRASES + 1, np.int64), seen, *found)
        return found._replace(keys=keys[: found.starts[-1]])

    @cached_property
    def _values(self) -> Sequence[tuple[Any, ...]]:
        if isinstance(self.rows, Records) and self.rows.schema.fields == self.schema.fields:
            return self.rows.values
        return list(map(self.schema.record, self.rows))


def distinct_words(keys: Keys) -> Keys:
    return np.unique(keys[keys & TYPE_MASK == FeatureType.WORD])


def _joined(cells: list[Any]) -> tuple[Letters, NDArray[np.intp]]:
    """The cells' words in UTF-8, and where the break before and after each cell is."""
    try:
        whole = CELL_BREAK.join(["", *cells, ""])
    except TypeError:  # Looking for None beforehand would take three times as long.
        cells = [cell or "" for cell in cells]
        whole = CELL_BREAK.join(["", *cells, ""])
    if whole.isascii() and len((found := _letters(whole))[1]) == len(cells) + 1:
        return found
    plain = [
        cell
        if cell.isascii() and CELL_BREAK not in cell
        else spaced(cell.replace(CELL_BREAK, " ")).replace(PHRASE_BREAK, "|")
        for cell in cells
    ]
    return _letters(CELL_BREAK.join(["", *plain, ""]))


def _letters(text: str) -> tuple[Letters, NDArray[np.intp]]:
    letters = np.frombuffer(text.encode().translate(ASCII_SPACING), np.uint8)
    return letters, np.flatnonzero(letters == _CELL_BREAK)


@lru_cache(maxsize=8)
def _meanings(schema: Schema) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each text field's role and each number's name, by which the starter reads any schema."""
    roles = [ROLES.index(role_of(field)) if schema.by_role else 0 for field in schema.text]
    names = [zlib.crc32(field.encode()) for field in schema.numeric]
    return np.array(roles, np.int64), np.array(names, np.int64)


@kernel_part
def _mix(state: int, value: int) -> int:
    # Saved models hold these hashes: a change here is a change of their format.
    # The product is unsigned because Numba leaves signed overflow undefined.
    product = np.uint64(state ^ value ^ 0x232BE59BD9B4E019) * np.uint64(0x2545F4914F6CDD1D)
    return np.int64(product ^ (product >> np.uint64(29)))  # type: ignore[return-value]


@kernel_part
def _put(keys: Keys, count: int, kind: FeatureType, first: int, second: int, wanted: bool) -> int:
    """An unwanted key is written too, for the next to overwrite: that is quicker than a branch."""
    keys[np.uint64(count)] = _mix(_mix(first, kind.value), second) & ~TYPE_MASK | kind.value
    return count + wanted


@kernel_part
def _cell_keys(text: Letters, field: int, role: int, keys: Keys, phrases: Keys) -> int:
    """Write the keys of a cell, and return how many there are.

    Its phrases join those of its row in `phrases`, whose first item counts the others.
    """
    word = consonants = apart = _APART if role == _VENDOR else 0
    count = word_at = length = letters = previous = phrase = 0
    for letter in text:
        if letter > _SPACE:
            is_sounded = (length == 0) | _IS_CONSONANT[letter] & (letter != letters & 0xFF)
            consonants ^= (consonants ^ _mix(consonants, letter)) * is_sounded
            word, letters = _mix(word, letter), (letters << 8 | letter) & 0xFFFFFFFF
            count += length == 0  # The word's own key goes before those of its pieces.
            length += 1
            if length >= 3:
                count = _put(keys, count, FeatureType.PREFIX, word, 0, length <= 7)
                count = _put(keys, count, FeatureType.LETTERS, letters, apart, length >= 4)
            continue
        if length:
            _put(keys, word_at, FeatureType.WORD, word, 0, True)
            count = _put(keys, count, FeatureType.WORD_IN_FIELD, word, field, True)
            count = _put(keys, count, FeatureType.CONSONANTS, consonants, 0, True)
            count = _put(keys, count, FeatureType.WORD_IN_ROLE, word, role, role > _VENDOR)
            count = _put(keys, count, FeatureType.WORD_PAIR, previous, word, phrase != 0)
            previous, phrase = word, _mix(phrase, word)
            word, consonants, length = apart, apart, 0
        if phrase and letter != _SPACE:
            count = _put(keys, count, FeatureType.PHRASE, phrase, 0, True)
            count = _put(keys, count, FeatureType.FIELD, field, 0, True)
            count = _put(keys, count, FeatureType.ROLE, role, 0, role > 0)
            if phrases[0] < PAIRED_PHRASES:
                phrases[0] += 1
                phrases[phrases[0]] = phrase
            phrase = 0
        word_at = count
    return word_at  # This leaves out a word that `BYTES_READ` cut short.


# A number falls in one bin of each width, in powers of two. The widest holds all of one sign.
_BIN_WIDTHS = (1e9, 4.0, 1.0, 1 / 4, 1 / 32, 1 / 4096)
_SIZE_BINS = 2


@kernel_part
def _row_keys(phrases: Keys, numbers: NDArray[np.float64], names: Keys, keys: Keys) -> int:
    count = 0
    for at, phrase in enumerate(phrases):
        for other in phrases[:at]:
            low, high = min(phrase, other), max(phrase, other)
            count = _put(keys, count, FeatureType.PHRASE_PAIR, low, high, True)
    for field, number in enumerate(numbers):
        if not math.isfinite(number):
            continue
        signed_field = 3 * names[field] + (number > 0) + (number >= 0)
        size = math.log2(abs(number)) + 2048 if number else 0.0
        for level, width in enumerate(_BIN_WIDTHS):
            kind = FeatureType.SIZE if level < _SIZE_BINS else FeatureType.VALUE
            scale = _mix(signed_field, level << 40)
            count = _put(keys, count, kind, scale, int(size / width), True)
    return count


@kernel
def _extract(
    text: Letters,
    breaks: NDArray[np.int64],
    numbers: NDArray[np.float64],
    roles: Keys,
    names: Keys,
    secret: int,
    phrases: Keys,
    seen: Keys,
    starts: NDArray[np.int64],
    keys: Keys,
    sizes: NDArray[np.int32],
    hashes: Keys,
    counts: Counts,
) -> None:
    """Fill the arrays of `Features`. A cell lies between two of `breaks`."""
    end = 0
    for row in range(len(counts)):
        phrases[0], own = 0, breaks[row * len(roles) :]
        for field, role in enumerate(roles):
            cell = text[own[field] + 1 : min(own[field + 1], own[0] + BYTES_READ) + 1]
            if len(cell) > 1:
                count = _cell_keys(cell, field, role, keys[end:], phrases)
                size = _keep_new(keys[end : end + count], row + 1, seen, counts[row])
                hashed = 0
                for at in range(size):
                    hashed += _mix(secret + at, keys[np.uint64(end + at)])
                sizes[row, field], hashes[row, field], end = size, hashed, end + size
        count = _row_keys(phrases[1 : phrases[0] + 1], numbers[row], names, keys[end:])
        sizes[row, -1] = _keep_new(keys[end : end + count], row + 1, seen, counts[row])
        end = starts[row + 1] = end + sizes[row, -1]


@kernel_part
def _keep_new(keys: Keys, mark: int, seen: Keys, counts: Counts) -> int:
    """Move the keys that are new to the row to the front, and return how many they are.

    `seen` is a hash table of keys and their rows' marks, so it need not be cleared between rows.
    """
    count, last = 0, len(seen) - 1
    for key in keys:
        slot = np.uint64((key >> 4) & last)
        while (seen[slot, 1] == mark) & (seen[slot, 0] != key):
            slot = np.uint64((np.int64(slot) + 1) & last)
        is_new = seen[slot, 1] != mark
        seen[slot, 0], seen[slot, 1] = key, mark
        keys[np.uint64(count)] = key
        counts[key & TYPE_MASK] += is_new
        count += is_new
    return count
