"""Turns rows into hashed features: words, their pieces and pairs, whole phrases and numbers."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from inkledger.budget.roles import ROLES, role_of
from inkledger.budget.taxonomy import Rows, Schema
from inkledger.text import CELL_BREAK, PHRASE_BREAK, spaced_cells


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


TYPE_MASK = 15
PAIRED_PHRASES = 12
# Of one row. Normalising can make text ten times longer, and each byte costs a hundred more.
BYTES_READ = 1_000_000
_VENDOR = ROLES.index("vendor")
# Where the hashes of a vendor's words start, so that they share none: `Coach Lines` is no coach.
_APART = 1 << 32
_VOWELS = tuple(b"aeiou")
_CELL_BREAK, _PHRASE_BREAK, _SPACE = map(ord, (CELL_BREAK, PHRASE_BREAK, " "))


class Features(NamedTuple):
    """Row `i` has the distinct features `keys[starts[i]:starts[i + 1]]`, in reading order."""

    starts: NDArray[np.int64]
    keys: NDArray[np.int64]
    has_words: NDArray[np.bool_]

    def take(self, rows: NDArray[np.intp]) -> "Features":
        parts = [self.keys[self.starts[row] : self.starts[row + 1]] for row in rows]
        starts = np.cumsum([0, *map(len, parts)])
        return Features(starts, np.concatenate(parts), self.has_words[rows])


@dataclass
class Lines:
    """Rows with their features, found once however many models read them."""

    schema: Schema
    rows: Rows

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Shape (rows, numeric fields), with NaN where a number is missing."""
        values = [row.get(field) for row in self.rows for field in self.schema.numeric]
        return np.array(values, np.float64).reshape(len(self.rows), len(self.schema.numeric))

    @cached_property
    def features(self) -> Features:
        fields, count = self.schema.text, len(self.rows)
        text = spaced_cells([row.get(field) or "" for row in self.rows for field in fields])
        beyond_text = PAIRED_PHRASES**2 // 2 + len(_BIN_WIDTHS) * len(self.schema.numeric)
        # No text makes more than four keys a byte.
        keys = np.empty(4 * min(len(text), count * BYTES_READ) + count * beyond_text, np.int64)
        starts, has_words = np.zeros(count + 1, np.int64), np.empty(count, np.bool_)
        inputs = np.frombuffer(text, np.uint8), self.numbers, *_meanings(self.schema)
        _extract(*inputs, starts, keys, has_words)
        return Features(starts, keys[: starts[-1]], has_words)


def word_keys(words: Sequence[str], of_vendors: bool = False) -> NDArray[np.int64]:
    """The `WORD` key of each word, which must be as `text.words` gives it."""
    keys = np.empty(len(words), np.int64)
    text = np.frombuffer(" ".join([*words, ""]).encode(), np.uint8)
    _word_keys(text, _APART if of_vendors else 0, keys)
    return keys


@lru_cache(maxsize=8)
def _meanings(schema: Schema) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each text field's role and each number's name, by which the starter reads any schema."""
    roles = [ROLES.index(role_of(field)) if schema.by_role else 0 for field in schema.text]
    names = [zlib.crc32(field.encode()) for field in schema.numeric]
    return np.array(roles, np.int64), np.array(names, np.int64)


@register_jitable
def _mix(state: int, value: int) -> int:
    # Saved models hold these hashes: a change here is a change of their format.
    # The product is unsigned because Numba leaves signed overflow undefined.
    product = np.uint64(state ^ value ^ 0x232BE59BD9B4E019) * np.uint64(0x2545F4914F6CDD1D)
    return np.int64(product ^ (product >> np.uint64(29)))  # type: ignore[return-value]


@register_jitable
def _key(kind: int, first: int, second: int) -> int:
    return _mix(_mix(first, kind), second) & ~TYPE_MASK | kind


@njit(cache=True, nogil=True)
def _word_keys(text: NDArray[np.uint8], apart: int, keys: NDArray[np.int64]) -> None:
    count, word = 0, apart
    for letter in text:
        if letter == _SPACE:
            keys[count] = _key(FeatureType.WORD.value, word, 0)
            count, word = count + 1, apart
        else:
            word = _mix(word, letter)


@register_jitable
def _text_keys(text: NDArray[np.uint8], roles: NDArray[np.int64], keys: NDArray[np.int64]) -> int:
    """Write the keys of one row's text, and return how many there are."""
    phrases = np.zeros(PAIRED_PHRASES, np.int64)
    count = phrase_count = field = phrase = previous = start = 0
    for end in range(len(text)):
        if text[end] > _SPACE:
            continue
        if end > start:
            word_at = count
            count += 1
            word = consonants = apart = _APART if roles[field] == _VENDOR else 0
            letters = _SPACE
            for at in range(start, end):
                word = _mix(word, text[at])
                letters = (letters << 8 | text[at]) & 0xFFFFFFFF
                if at == start or (text[at] not in _VOWELS and text[at] != text[at - 1]):
                    consonants = _mix(consonants, text[at])
                if 2 <= at - start <= 6:
                    keys[count] = _key(FeatureType.PREFIX.value, word, 0)
                    count += 1
                if at - start >= 3:
                    keys[count] = _key(FeatureType.LETTERS.value, letters, apart)
                    count += 1
            keys[word_at] = _key(FeatureType.WORD.value, word, 0)
            keys[count] = _key(FeatureType.WORD_IN_FIELD.value, word, field)
            keys[count + 1] = _key(FeatureType.CONSONANTS.value, consonants, 0)
            count += 2
            if roles[field] > _VENDOR:
                keys[count] = _key(FeatureType.WORD_IN_ROLE.value, word, roles[field])
                count += 1
            if phrase:
                keys[count] = _key(FeatureType.WORD_PAIR.value, previous, word)
                count += 1
            previous = word
            phrase = _mix(phrase, word)
        start = end + 1
        if phrase and (text[end] == _CELL_BREAK or text[end] == _PHRASE_BREAK):
            keys[count] = _key(FeatureType.PHRASE.value, phrase, 0)
            keys[count + 1] = _key(FeatureType.FIELD.value, field, 0)
            keys[count + 2] = _key(FeatureType.ROLE.value, roles[field], 0)
            count += 2 + (roles[field] > 0)
            if phrase_count < PAIRED_PHRASES:
                for other in phrases[:phrase_count]:
                    keys[count] = _key(
                        FeatureType.PHRASE_PAIR.value, min(phrase, other), max(phrase, other)
                    )
                    count += 1
                phrases[phrase_count] = phrase
                phrase_count += 1
            phrase = 0
        field += text[end] == _CELL_BREAK
    return count


# A number falls in one bin of each width, in powers of two. The widest holds all of one sign.
_BIN_WIDTHS = (1e9, 4.0, 1.0, 1 / 4, 1 / 32, 1 / 4096)
_SIZE_BINS = 2


@register_jitable
def _number_keys(
    numbers: NDArray[np.float64], names: NDArray[np.int64], keys: NDArray[np.int64]
) -> int:
    count = 0
    for field, number in enumerate(numbers):
        if not math.isfinite(number):
            continue
        signed_field = 3 * names[field] + (number > 0) + (number >= 0)
        size = math.log2(abs(number)) + 2048 if number else 0.0
        for level, width in enumerate(_BIN_WIDTHS):
            kind = FeatureType.SIZE.value if level < _SIZE_BINS else FeatureType.VALUE.value
            keys[count] = _key(kind, _mix(signed_field, level << 40), int(size / width))
            count += 1
    return count


@njit(cache=True, nogil=True)
def _extract(
    text: NDArray[np.uint8],
    numbers: NDArray[np.float64],
    roles: NDArray[np.int64],
    names: NDArray[np.int64],
    starts: NDArray[np.int64],
    keys: NDArray[np.int64],
    has_words: NDArray[np.bool_],
) -> None:
    """Fill the last three. Arrays that a kernel makes for itself take long to compile."""
    end = 0
    for row in range(len(has_words)):
        begin, cells = end, 0
        while cells < len(roles):
            cells += text[end] == _CELL_BREAK
            end += 1
        found = keys[starts[row] :]
        count = _text_keys(text[begin:end][:BYTES_READ], roles, found)
        has_words[row] = count > 0
        count += _number_keys(numbers[row], names, found[count:])
        starts[row + 1] = starts[row] + _keep_distinct(found[:count])


@register_jitable
def _keep_distinct(keys: NDArray[np.int64]) -> int:
    """Move the first of each key to the front, and return how many there are."""
    size = 16
    while size < 4 * len(keys):
        size *= 2
    seen = np.zeros(size, np.int64)
    count = 0
    for key in keys:
        slot = (key >> 4) & (size - 1)
        while seen[slot] != 0 and seen[slot] != key:
            slot = (slot + 1) & (size - 1)
        keys[count] = key
        count += seen[slot] == 0
        seen[slot] = key
    return count
