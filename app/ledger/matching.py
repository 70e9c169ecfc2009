"""Finds the lines whose text holds some words, however a ledger spells them."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from app.budget.starter.vocabulary import load_vocabulary
from app.budget.words import words
from app.errors import InputError
from app.ledger.wordings import Wordings

MOST_WORDS = 12
LONGEST_COMPOUND = 3  # Words that may be written as one: "pre k", "text book", "e text book".


def matching_lines(wordings: Wordings, sought: str) -> NDArray[np.bool_]:
    """The lines that have every word of `sought`, in any order and any of their cells."""
    wanted = words(sought)
    if not 1 <= len(wanted) <= MOST_WORDS:
        raise InputError(f"--matching takes 1 to {MOST_WORDS} words.", option="--matching")
    spans = {
        (start, end): set(spellings(wanted[start:end]))
        for start in range(len(wanted))
        for end in range(start + 1, len(wanted) + 1)
    }
    holds = {span: np.zeros(len(wordings.phrases), np.bool_) for span in spans}
    for index, phrase in enumerate(wordings.phrases):
        present = compounds(phrase.split())
        for span, forms in spans.items():
            if not forms.isdisjoint(present):
                holds[span][index] = True

    # found[n]: the wordings that have the first n words, singly or run together.
    found = np.zeros((len(wanted) + 1, len(wordings)), np.bool_)
    found[0] = True
    for (start, end), in_phrase in holds.items():
        found[end] |= found[start] & in_phrase[wordings.cells].any(axis=1)
    return np.asarray(found[-1][wordings.of_line])


def compounds(phrase: Sequence[str]) -> set[str]:
    """Every spelling of each word of a phrase, and of each short run of its words."""
    return {
        form
        for start in range(len(phrase))
        for end in range(start + 1, min(start + LONGEST_COMPOUND, len(phrase)) + 1)
        for form in spellings(phrase[start:end])
    }


def spellings(run: Sequence[str]) -> Iterator[str]:
    """Some words as one: as they are written, and with their abbreviations spelt out."""
    if len(run) > 1 and run[0][-1].isdigit() and run[1][0].isdigit():
        return  # Grades "1 2" are not grade "12".
    joined = "".join(run)
    yield from map(singular, meanings(joined))
    if len(run) > 1:
        yield from (singular("".join(parts)) for parts in islice(product(*map(meanings, run)), 64))


def meanings(word: str) -> tuple[str, ...]:
    known = expansions()
    return (word, *(known.get(word) or known.get(word.removesuffix("s"), ())))


@cache
def expansions() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for full, short_forms in load_vocabulary().short_forms.items():
        for short in short_forms:
            found.setdefault("".join(words(short)), []).append("".join(words(full)))
    return found


def singular(word: str) -> str:
    """A stem that a word shares with its plural. It need not be a word itself."""
    if word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 3:
        word = word[:-1]
    if word.endswith(("sse", "use", "xe", "che", "she", "ie")) and len(word) > 3:
        word = word[:-1]
    return word[:-1] + "i" if word.endswith("y") else word.replace("buss", "bus")
