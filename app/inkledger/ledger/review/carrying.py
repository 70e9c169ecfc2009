"""Carries answers from one file to the like lines of another, whose columns may differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.ledger.plan import EVIDENCE, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.answers import NONE, Answers
from inkledger.ledger.review.duplicates import Doubles, Indices, distinct, largest_in_each, respelt
from inkledger.ledger.review.spelling import forms
from inkledger.ledger.review.votes import agreed
from inkledger.ledger.review.wordings import kinds_of_place, plain, sizes_of
from inkledger.text import name_key, words

# These say who pays and where, so lines that share no more than them are not alike.
VAGUE_ROLES = (Role.FUND, Role.PLACE)
CODE = "code:"
LEADING_CODE = re.compile(r"^\d{3}[\d ]* (?=\D)")


class Fate(StrEnum):
    CARRIED = "carried"
    GONE = "with no line here that says the same"
    ANSWERED = "already answered here"
    CONTRARY = "that disagree about lines that say the same"
    VAGUE = "that only a column missing here tells from other lines"


@dataclass(frozen=True)
class Outline:
    """A ledger's wordings, each with its largest line, its dollars and that line's cells."""

    wordings: Indices
    lines: Indices
    sizes: Doubles
    cells: pl.DataFrame
    roles: Mapping[str, Role]

    @classmethod
    def of(cls, ledger: Ledger, of_line: Indices) -> "Outline":
        sizes = sizes_of(ledger)
        lines = largest_in_each(of_line, sizes)
        roles = {c.name: c.role for c in ledger.flat_plan.columns if c.role in EVIDENCE}
        columns = [ledger.cells[name].gather(lines) for name in roles]
        columns = [kinds_of_place(c) if roles[c.name] == Role.PLACE else c for c in columns]
        columns = [
            respelt(cells, lambda cell: LEADING_CODE.sub("", plain(cell))) for cells in columns
        ]
        for role in EVIDENCE:
            if role != Role.PLACE and f"{role}_code" in ledger.lines:
                codes = ledger.lines[f"{role}_code"].gather(lines)
                columns.append(respelt(codes, name_key).alias(CODE + role))
                roles[CODE + role] = role
        cells = pl.DataFrame(columns)
        # A cent more, so that lines with no amount count too.
        totals = np.bincount(of_line, sizes + 1).astype(np.float64)
        return cls(of_line[lines], lines, totals[of_line[lines]], cells, roles)


def carry(
    old: Outline,
    answered: Indices,
    classes: NDArray[np.int16],
    new: Outline,
    is_taken: NDArray[np.bool_],
) -> tuple[Answers, Counter[Fate]]:
    """Give the answers to the largest line of each like wording that is not taken.

    `answered` is the wording of each row of `classes`. Lines are alike if they agree in the
    columns that both files have.
    """
    at = np.searchsorted(old.wordings, answered)
    old_keys, new_keys = _keys(old, new, at)
    keys = 1 + max(old_keys.max(initial=0), new_keys.max(initial=0))
    is_answered = np.isin(np.arange(len(old_keys)), at)
    # Without the dropped columns, an answer may be about a small part of the lines with its key.
    is_clear = np.bincount(old_keys, np.where(is_answered, old.sizes, -old.sizes), keys) >= 0
    by_key = np.where(is_clear[:, None], agreed(old_keys[at], classes, keys), NONE)
    by_wording = agreed(answered, classes, len(is_taken))
    is_same = np.isin(new.wordings, old.wordings)
    given = np.where(is_same[:, None], by_wording[new.wordings], by_key[new_keys])
    is_open = ~is_taken[new.wordings]
    gets = is_open & (given != NONE).any(axis=1)

    def reaches(targets: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.isin(answered, new.wordings[targets]) | (
            np.isin(old_keys[at], new_keys[targets & ~is_same]) & is_clear[old_keys[at]]
        )

    fates = np.select(
        [
            reaches(gets),
            reaches(is_open),
            reaches(~is_open),
            np.isin(old_keys[at], new_keys),
        ],
        [Fate.CARRIED, Fate.CONTRARY, Fate.ANSWERED, Fate.VAGUE],
        Fate.GONE,
    )
    order = np.argsort(new.lines[gets])
    carried = Answers(new.lines[gets][order], given[gets][order].astype(np.int16))
    return carried, Counter(map(Fate, fates.tolist()))


def described(name: str, fates: Counter[Fate]) -> str:
    lost = [f"{fates[fate]:,} {fate}" for fate in Fate if fates[fate] and fate != Fate.CARRIED]
    rest = f" Not carried: {'; '.join(lost)}." if lost else ""
    return f"Answers carried from {name}: {fates[Fate.CARRIED]:,} of {fates.total():,}.{rest}"


def _keys(old: Outline, new: Outline, answered: Indices) -> tuple[Indices, Indices]:
    """A number for each wording of either file, which those that are alike share."""
    pairs = _paired(old, new)
    if all(old.roles[name] in VAGUE_ROLES for name in pairs):
        keys = np.arange(len(old.lines) + len(new.lines))
    else:
        both = pl.DataFrame(
            pl.concat([_respelt_as(old.cells[name], new.cells[other], answered), new.cells[other]])
            for name, other in pairs.items()
        )
        telling = [name for name in pairs if old.roles[name] not in VAGUE_ROLES]
        is_blank = both.select(pl.all_horizontal(pl.col(telling).is_null())).to_series().to_numpy()
        keys = np.where(is_blank, len(both) + np.arange(len(both)), distinct(both)[1])
    return keys[: len(old.lines)], keys[len(old.lines) :]


def _paired(old: Outline, new: Outline) -> dict[str, str]:
    """Each old column's new one: that with its name, else with its words, else with its role."""
    old_words, new_words = (
        {c.name: set(words(" ".join(c.drop_nulls().unique()))) for c in side.cells if c.count()}
        for side in (old, new)
    )
    scores = {}
    for name, its in old_words.items():
        for other, others in new_words.items():
            shared = len(its & others) / min(len(its), len(others))
            score = (
                name_key(name) == name_key(other),
                shared >= 0.5,
                old.roles[name] == new.roles[other],
            )
            if score[0] if CODE in name + other else any(score):
                scores[name, other] = (*score, shared)
    pairs: dict[str, str] = {}
    for name, other in sorted(scores, key=scores.__getitem__, reverse=True):
        if name not in pairs and other not in pairs.values():
            pairs[name] = other
    return pairs


def _respelt_as(old: pl.Series, new: pl.Series, answered: Indices) -> pl.Series:
    """The old column, where a value that is gone gives way to the new one with the same words."""
    olds, news = set(old.drop_nulls()), set(new.drop_nulls())
    gone = set(old.gather(answered).drop_nulls()) - news
    if not gone:
        return old
    by_form = defaultdict(set)
    for value in news - olds:
        for form in _forms(_without_code(value)):
            by_form[form].add(value)
    spellings = {}
    for value in gone:
        said = _without_code(value)
        holding = [set().union(*(by_form[form] for form in forms(word))) for word in said]
        known = _forms(said)
        same = [
            other
            for other in (set.intersection(*holding) if holding else ())
            if all(forms(word) & known for word in _without_code(other))
        ]
        if len(same) == 1:
            spellings[value] = same[0]
    return old.replace(spellings)


def _without_code(value: str) -> list[str]:
    """The words of `100 general fund`. The number in `grade 1` is no code."""
    found = words(value)
    start = next((at for at, word in enumerate(found) if not word.isdecimal()), 0)
    end = len(found) - (len(found) - start > 1 and found[-1].isdecimal() and len(found[-1]) > 2)
    return [word.lstrip("0") or word for word in found[start:end]]


def _forms(said: Collection[str]) -> set[str]:
    return {form for word in said for form in forms(word)}
