"""Whether a file's title for a code is the chart's, however it is shortened."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from math import log, sqrt
from typing import NamedTuple

from inkledger.budget.abbreviations import short_forms
from inkledger.ledger.charts.chart import REMEMBERED
from inkledger.ledger.charts.coding import Entry
from inkledger.text import words

IDLE_WORDS = frozenset(("a", "and", "by", "for", "from", "in", "of", "on", "or", "s", "the", "to"))
# Words that start with the same letters, as many as this, are one: salary and salaries.
STEM = 5
# A shorter start than this could be any word's.
SHORTEST_START = 3
# The cosine from which two titles are the same.
ALIKE = 0.5


class Likeness(NamedTuple):
    """The entries that go by a title, and whether one has all its words, as a memo's seldom has."""

    entries: list[Entry]
    wholly: bool


class Titles:
    """The titles of some entries, with each word weighed by how few of them use it."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._titles = [
            (entry, _stems(title)) for entry in entries for title in (entry.title, *entry.also)
        ]
        uses = Counter(stem for stems in {stems for _, stems in self._titles} for stem in stems)
        self._weights = {stem: log(1 + len(self._titles) / n) ** 2 for stem, n in uses.items()}
        # A word that the chart never uses, such as a school's name, counts as its commonest does.
        self._unknown = min(self._weights.values(), default=1)
        self._sizes = [sum(map(self._weights.__getitem__, stems)) for _, stems in self._titles]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, (_, stems) in enumerate(self._titles):
            for stem in stems:
                self._holders[stem].append(index)
        self._started: dict[str, set[str]] = defaultdict(set)
        for stem in uses:
            for length in range(min(SHORTEST_START, len(stem)), len(stem) + 1):
                self._started[stem[:length]].add(stem)
        self.like = lru_cache(REMEMBERED)(self._like)

    def _like(self, title: str) -> Likeness:
        shared: dict[int, set[str]] = defaultdict(set)
        matched: Counter[int] = Counter()
        size, said = 0.0, _words(title)
        for word in said:
            stems = self._started.get(_stem(word), set()) | (
                self._weights.keys() & _long_forms().get(word, frozenset())
            )
            size += min((self._weights[stem] for stem in stems), default=self._unknown)
            matched.update({index for stem in stems for index in self._holders[stem]})
            for stem in stems:
                for index in self._holders[stem]:
                    shared[index].add(stem)
        alike = [
            index
            for index, stems in shared.items()
            if min(size, sum(map(self._weights.__getitem__, stems)))
            >= ALIKE * sqrt(size * self._sizes[index])
        ]
        entries = [self._titles[index][0] for index in alike]
        return Likeness(entries, any(matched[index] == len(said) for index in alike))


def _words(title: str) -> set[str]:
    return {word for word in words(title) if word not in IDLE_WORDS and not word.isdecimal()}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:STEM]


@cache
def _stems(title: str) -> frozenset[str]:
    return frozenset(map(_stem, _words(title)))


@cache
def _long_forms() -> dict[str, frozenset[str]]:
    stems: dict[str, frozenset[str]] = {}
    for full, shorts in short_forms().items():
        for short in shorts:
            stems[short] = stems.get(short, frozenset()) | _stems(full)
    return stems
