"""Writes a group's phrases as ledgers do: in full, abbreviated, or cut at a column's width."""

import re
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.budget.starter.vocabulary import PLACEHOLDER, Vocabulary

ABBREVIATED = 0.3
CUT_SHORT = 0.15
COLUMN_WIDTHS = (15, 20, 24, 25, 28, 30, 30, 30, 35, 40, 50)
_INNER_VOWELS = re.compile(r"(?<=\w)[aeiou]")


class Writer:
    """Writes cells for the groups of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary, random: np.random.Generator) -> None:
        self._phrases = vocabulary.phrases
        self._short_forms = vocabulary.short_forms
        self._arrays = random
        # Python's generator is several times quicker than NumPy's for one value at a time.
        self._random = Random(int(random.integers(2**63)))

    def write(self, group: str, count: int) -> NDArray[Any]:
        """Cells for a group. Every phrase has its turn, then the earlier ones come up most."""
        phrases = self._phrases[group]
        # Ledgers repeat their wording, so the cells are drawn from a smaller set.
        distinct = min(count, 3 * len(phrases) + count // 8)
        templates = [
            *phrases[:distinct],
            *(self._pick(group) for _ in range(len(phrases), distinct)),
        ]
        cells = np.array([self._shorten(self._fill(each)) for each in templates], object)
        return cells[self._arrays.permutation(count) % max(distinct, 1)]

    def _pick(self, group: str) -> str:
        phrases = self._phrases[group]
        return phrases[int(len(phrases) * self._random.random() ** 2)]

    def _fill(self, phrase: str) -> str:
        return PLACEHOLDER.sub(lambda match: self._fill(self._pick(match[1])), phrase)

    def _shorten(self, phrase: str) -> str:
        if self._random.random() < ABBREVIATED:
            phrase = self._abbreviate(phrase.split())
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
        if len(term) > 6 and term.isalpha():
            if chance > 0.94:
                return _INNER_VOWELS.sub("", term)
            if chance > 0.82:
                return term[: self._random.randint(4, 7)]
        return term
