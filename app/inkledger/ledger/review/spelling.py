"""The other ways in which a ledger may write a word."""

from functools import cache

from inkledger.budget.abbreviations import short_forms
from inkledger.text import words

# Abbreviations that are words too: a search for "bus" must not find the business office.
PLAIN_WORDS = {
    *("allow", "bus", "cap", "cent", "class", "except", "kind", "mat", "off", "path", "tag"),
}


def meanings(word: str) -> list[str]:
    """The word, and all that it may be short for."""
    known = expansions()
    return [word, *(full for form in (word, *singulars(word)) for full in known.get(form, ()))]


def forms(word: str) -> set[str]:
    """Two words may be the same one if they share a form."""
    return {form for meaning in meanings(word) for form in (meaning, *singulars(meaning))}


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
