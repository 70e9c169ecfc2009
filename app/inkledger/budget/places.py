"""A place's kind, so that no proper name can change a label."""

from configparser import ConfigParser
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from inkledger.text import words

SCHOOL = "school"
PRESCHOOL = "preschool"


@cache
def _lists() -> dict[str, frozenset[str]]:
    parser = ConfigParser(interpolation=None)
    parser.read(Path(__file__).with_suffix(".ini"), encoding="utf-8")
    return {kind: frozenset(text.split()) for kind, text in parser["words"].items()}


@lru_cache(maxsize=10_000)
def place_kind(name: str) -> str:
    """`school`, `preschool`, a department's general words, or nothing for a bare number.

    Only listed words come out, and a kind is its own kind. Most named places are schools, so a
    place is one unless its name proves a department.
    """
    lists = _lists()
    found = [word for word in words(name) if not word.isdecimal()]
    general = [word for word in found if word in lists["department"] or word in lists["general"]]
    if not found:
        return ""
    if lists["department"].intersection(found) and not _names_a_school(found, general):
        return " ".join(general)
    early = lists[PRESCHOOL].intersection(found) and not lists["level"].intersection(found)
    return PRESCHOOL if early else SCHOOL


def _names_a_school(found: list[str], general: list[str]) -> bool:
    """`Health Services Academy` and `School of Finance` do. `School Nutrition` does not."""
    lists = _lists()
    marks = lists[SCHOOL] | lists["level"]
    if marks.isdisjoint(found) or {found[0], found[-1]} & lists["office"]:
        return False
    heads = {found[-1], *(word for word, after in pairwise(found) if after in ("of", "for"))}
    return len(general) < len(found) or (found != ["summer", SCHOOL] and bool(heads & marks))
