"""Finds the lines whose text holds some words, however a ledger spells them."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, product

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.abbreviations import short_forms
from inkledger.errors import InputError
from inkledger.ledger.reading.wordings import Wordings
from inkledger.text import words

MOST_WORDS = 12
MOST_CHARACTERS = 200
LONGEST_COMPOUND = 3  # Words that may be written as one: "pre k", "e text book".
MOST_READINGS = 64  # Of a run of abbreviations that each have several meanings.
# Abbreviations that are words too: a search for "bus" must not find the business office.
PLAIN_WORDS = {
    "allow",
    "bus",
    "cap",
    "cent",
    "class",
    "except",
    "kind",
    "mat",
    "off",
    "path",
    "tag",
}


def matching_lines(wordings: Wordings, sought: str) -> NDArray[np.bool_]:
    """The lines that have every word of `sought`, in any order and any of their cells."""
    wanted = words(sought)
    if not 1 <= len(wanted) <= MOST_WORDS or len(sought) > MOST_CHARACTERS:
        raise InputError(
            f"--matching takes 1 to {MOST_WORDS} words, of {MOST_CHARACTERS} characters in all.",
            option="--matching",
        )
    spans = {
        (start, end): spellings(wanted[start:end])
        for start in range(len(wanted))
        for end in range(start + 1, len(wanted) + 1)
    }
    holds = {span: np.zeros(len(wordings.phrases), np.bool_) for span in spans}
    for index, run in likely_runs(wordings.phrases, set().union(*spans.values())):
        present = spellings(run)
        for span, forms in spans.items():
            holds[span][index] |= not forms.isdisjoint(present)

    # found[n]: the wordings that have the first n words, singly or run together.
    found = np.zeros((len(wanted) + 1, len(wordings)), np.bool_)
    found[0] = True
    for (start, end), in_phrase in holds.items():
        found[end] |= found[start] & in_phrase[wordings.cells].any(axis=1)
    return np.asarray(found[-1][wordings.of_line])


def likely_runs(phrases: Sequence[str], forms: set[str]) -> Iterator[tuple[int, list[str]]]:
    """Each short run of words that begins as one of `forms` may, with its phrase's position."""
    forms = forms | {short for short in expansions() if not forms.isdisjoint(spellings([short]))}
    beginnings = {form[: end + 1] for form in forms for end in range(len(form))}

    @cache
    def could_begin(word: str) -> bool:
        return not beginnings.isdisjoint(spellings([word]))

    for index, phrase in enumerate(map(str.split, phrases)):
        for start, word in enumerate(phrase):
            if could_begin(word):
                for end in range(start, min(start + LONGEST_COMPOUND, len(phrase))):
                    yield index, phrase[start : end + 1]


def spellings(run: Sequence[str]) -> set[str]:
    """Some words as one, singular and as written, with their abbreviations spelt out or not."""
    joined = "".join(run)
    if any(one[-1].isdigit() and other[0].isdigit() for one, other in pairwise(run)):
        return set()  # Grades "1 2" are not grade "12".
    readings = [*meanings(joined)]
    if len(run) > 1:
        readings += map("".join, islice(product(*map(meanings, run)), MOST_READINGS))
    return {form for reading in readings for form in (reading, *singulars(reading))}


def meanings(word: str) -> list[str]:
    known = expansions()
    return [word, *(full for form in (word, *singulars(word)) for full in known.get(form, ()))]


@cache
def expansions() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for full, shorts in short_forms().items():
        for short in set(shorts) - PLAIN_WORDS:
            found.setdefault("".join(words(short)), []).append("".join(words(full)))
    return found


def singulars(word: str) -> list[str]:
    """What a word could be the plural of. The wrong guesses are not words, so match nothing."""
    if len(word) < 3 or not word.endswith("s") or word.endswith("ss"):
        return []
    if word.endswith("ies"):
        return [word[:-1], word[:-3] + "y"]
    if word.endswith(("sses", "zzes")):
        return [word[:-2], word[:-3]]
    if word.endswith(("ses", "xes", "ches", "shes", "oes")) and len(word) > 4:
        return [word[:-1], word[:-2]]
    return [word[:-1]]
