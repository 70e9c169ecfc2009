"""Writes each line's cells as ledgers do: in full, abbreviated, run together or cut short."""

import re
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.abbreviations import short_forms
from inkledger.budget.starter.composing import NONE, Indices, Lines
from inkledger.budget.starter.vocabulary import BORROWED, PLACEHOLDER, Vocabulary
from inkledger.budget.taxonomy import TEXT_FIELDS

# The fields that each part fills, and how often the second repeats it in other words.
FIELDS = {
    "activity": ("Function_Description", "Facility_or_Department", 0.25),
    "job": ("Job_Title_Description", "Position_Extra", 0.25),
    "pay": ("Object_Description", "Sub_Object_Description", 0.15),
    "purchase": ("Object_Description", "Sub_Object_Description", 0.15),
    "program": ("Program_Description", "Text_1", 0.15),
    "fund": ("Fund_Description", "SubFund_Description", 0.3),
    "place": ("Location_Description", "Text_3", 0.05),
    "heading": ("Text_2", "Text_3", 0.1),
    "category": ("Text_4", "Text_3", 0.1),
    "series": ("Sub_Object_Description", "Text_3", 0.05),
}
# How often a field left empty holds words that say nothing about the labels.
FILLER = {"text": 0.4, "Text_1": 0.3, "Text_3": 0.2}

ABBREVIATED = 0.35
CUT_SHORT = 0.15
RUN_TOGETHER = 0.03
COLUMN_WIDTHS = (15, 20, 24, 25, 28, 30, 30, 30, 35, 40, 50)
# One character holds the place of borrowed wording, so that shortening cannot damage it. The job
# comes first, because a job's title may borrow the activity in turn.
_MARKS = {part: chr(index + 1) for index, part in enumerate(BORROWED)}
_SEPARATORS = re.compile(r"[ ,/]+")
_INNER_VOWELS = re.compile(r"(?<=\w)[aeiou]")


def write_cells(
    vocabulary: Vocabulary, lines: Lines, shown: Lines, random: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """For each text field, every line's cell or None."""
    writer = _Writer(vocabulary, random)
    count = len(lines["activity"])
    cells = {field: np.full(count, None) for field in TEXT_FIELDS}
    for part, (first, second, repeats) in FIELDS.items():
        again = np.where(random.random(count) < repeats, shown[part], NONE)
        written = writer.write_part(part, np.concatenate([shown[part], again])).reshape(2, count)
        for field, texts in zip((first, second), written, strict=True):
            cells[field] = np.where(texts != "", texts, cells[field])
    for field, share in FILLER.items():
        at = np.flatnonzero(~cells[field].astype(bool) & (random.random(count) < share))
        cells[field][at] = writer.write("filler", len(at))
    for part, mark in _MARKS.items():
        borrowed = writer.write_part(part, lines[part])
        for column in cells.values():
            for line, cell in enumerate(column.tolist()):
                if cell and mark in cell:
                    column[line] = cell.replace(mark, borrowed[line]).strip() or None
    return cells


class _Writer:
    """Writes cells for the groups of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary, random: np.random.Generator) -> None:
        self._parts = vocabulary.parts
        self._phrases = vocabulary.phrases
        self._short_forms = short_forms()
        self._arrays = random
        # Python's generator is several times quicker than NumPy's for one value at a time.
        self._random = Random(int(random.integers(2**63)))

    def write_part(self, part: str, which: Indices) -> NDArray[Any]:
        """A cell for each line's group of a part, or an empty one where it has no phrases."""
        cells = np.full(len(which), "", object)
        for index, group in enumerate(self._parts[part]):
            if group.phrases:
                at = np.flatnonzero(which == index)
                cells[at] = self.write(group.name, len(at))
        return cells

    def write(self, group: str, count: int) -> NDArray[Any]:
        """Cells for a group. Every phrase has its turn, then the earlier ones come up most."""
        phrases = self._phrases[group]
        # Ledgers repeat their wording, so the cells are drawn from a smaller set.
        distinct = min(count, 3 * len(phrases) + count // 4)
        templates = [
            *phrases[:distinct],
            *(self._pick(group) for _ in range(len(phrases), distinct)),
        ]
        cells = np.array([self._shorten(self._fill(each)) for each in templates], object)
        return cells[self._arrays.permutation(count) % max(distinct, 1)]

    def _pick(self, group: str) -> str:
        phrases = self._phrases[group]
        return phrases[int(len(phrases) * self._random.random() ** 1.7)]

    def _fill(self, phrase: str) -> str:
        return PLACEHOLDER.sub(
            lambda match: _MARKS.get(match[1]) or self._fill(self._pick(match[1])), phrase
        )

    def _shorten(self, phrase: str) -> str:
        if self._random.random() < ABBREVIATED:
            phrase = self._abbreviate(_SEPARATORS.split(phrase))
        if self._random.random() < RUN_TOGETHER:
            phrase = phrase.replace(" ", "", 1)
        if self._random.random() < CUT_SHORT:
            phrase = phrase[: self._random.choice(COLUMN_WIDTHS)].rstrip()
        return phrase

    def _abbreviate(self, words: list[str]) -> str:
        written = []
        while words:
            length = next((n for n in (4, 3, 2) if " ".join(words[:n]) in self._short_forms), 1)
            written.append(self._short_form(" ".join(words[:length])))
            words = words[length:]
        return " ".join(written)

    def _short_form(self, term: str) -> str:
        chance = self._random.random()
        if term in self._short_forms and chance < 0.7:
            return self._random.choice(self._short_forms[term])
        if len(term) > 5 and term.isalpha():
            if chance > 0.9:
                return _INNER_VOWELS.sub("", term)
            if chance > 0.78:
                return term[: self._random.randint(4, 7)]
        return term
