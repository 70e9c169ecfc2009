"""Gives a composed line its probability of each class, from what its parts say."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.starter.composing import NONE, Lines, is_base_pay, values
from inkledger.budget.starter.vocabulary import Shares, Vocabulary
from inkledger.budget.taxonomy import CLASSES, NO_LABEL, STATUS, USE_OF_FUNCTION

# For each label, an array of (lines, classes).
Chances = dict[str, NDArray[np.float32]]

# Where parts disagree about a label, the earlier one wins.
PRECEDENCE = ("place", "purchase", "pay", "job", "activity", "program", "fund")
# How often a label follows something that the line does not show.
UNEXPLAINED = {"Function": 0.04, "Object_Type": 0.015, "Position_Type": 0.02, "Sharing": 0.02}
# A new district may have a habit that none seen so far has: of leaving a label out.
LEFT_UNLABELLED = {"Reporting": 0.025, "Sharing": 0.04, "Student_Type": 0.03, "Use": 0.04}
# Some districts give no position to pay that names no job.
UNNAMED_JOB_WITHOUT_POSITION = 0.25
# Empty accounts and reversals are often left out of operating spending. An account that holds
# only rounding, or the one dollar that keeps it open, is as good as empty.
SET_ASIDE_IF_EMPTY = 0.55
SET_ASIDE_IF_NEGATIVE = 0.16
SET_ASIDE_OTHERWISE = 0.025
TOKEN_DOLLARS = 1
# A salary for a post is the best documented line of a ledger, so it keeps little of the doubt.
SALARY_DOLLARS = 10_000
DOUBT_OF_A_SALARY = 0.2

OPERATING = CLASSES[STATUS].index("PreK-12 Operating")


def chances_if_operating(
    vocabulary: Vocabulary, lines: Lines, shown: Lines, totals: NDArray[np.float64]
) -> Chances:
    """The chances of each operating status, and of the other labels if the line is operating."""
    chances = {label: _resolve(vocabulary, lines, label) for label in CLASSES if label != "Use"}
    unnamed = (lines["pay"] != NONE) & (shown["job"] == NONE)
    _move(chances, "Position_Type", "Non-Position", unnamed * UNNAMED_JOB_WITHOUT_POSITION)
    salary = is_base_pay(vocabulary, lines) & (totals >= SALARY_DOLLARS)
    doubt = np.where(salary, DOUBT_OF_A_SALARY, 1).astype(np.float32)
    set_aside = np.select(
        [abs(totals) <= TOKEN_DOLLARS, totals < 0],
        [SET_ASIDE_IF_EMPTY, SET_ASIDE_IF_NEGATIVE],
        SET_ASIDE_OTHERWISE * doubt,
    )
    _move(chances, STATUS, "Non-Operating", set_aside)
    grants = values(vocabulary.parts["fund"], "set_aside", lines["fund"]) * doubt
    _move(chances, STATUS, "Non-Operating", np.where(np.isnan(totals), grants / 3, grants))
    for label, share in UNEXPLAINED.items():
        usual = chances[label].sum(axis=0) / max(len(unnamed), 1)
        chances[label] += share * doubt[:, None] * (usual - chances[label])
    for label, habits in vocabulary.habits.items():
        changes = _table([habits.get(name, {}) for name in CLASSES[label]], label)[:-1]
        chances[label] = chances[label] @ (changes + np.diag(1 - changes.sum(axis=1)))
    chances["Use"] = chances["Function"] @ _uses()
    for label, share in LEFT_UNLABELLED.items():
        _move(chances, label, NO_LABEL, share * np.where(np.isnan(totals), 0.3, 1))
    return chances


def probabilities(chances: Chances) -> NDArray[np.float32]:
    """The (lines, 104) probabilities. A line that is not operating has no other label."""
    outside = 1 - chances[STATUS][:, OPERATING]
    chances = dict(chances)
    for label in CLASSES.keys() - {STATUS}:
        _move(chances, label, NO_LABEL, outside)
    return np.hstack([chances[label] for label in CLASSES]).clip(0, 1)


def draw_classes(chances: Chances, random: np.random.Generator) -> dict[str, NDArray[np.object_]]:
    """One class of each label for each line, such that the nine agree."""
    drawn = {label: _draw(chances[label], random) for label in CLASSES}
    drawn["Use"] = _uses().argmax(axis=1)[drawn["Function"]]
    for label in CLASSES.keys() - {STATUS}:
        drawn[label][drawn[STATUS] != OPERATING] = CLASSES[label].index(NO_LABEL)
    return {label: np.array(CLASSES[label], object)[drawn[label]] for label in CLASSES}


def _draw(chances: NDArray[np.float32], random: np.random.Generator) -> NDArray[np.intp]:
    running = chances.cumsum(axis=1)
    passed = running > random.random((len(running), 1)) * running[:, -1:]
    return np.asarray(passed.argmax(axis=1))


def _resolve(vocabulary: Vocabulary, lines: Lines, label: str) -> NDArray[np.float32]:
    """Each part takes its shares of what is still open: first to decide, then to suggest."""
    claims = [
        ([getattr(group, strength).get(label, {}) for group in vocabulary.parts[part]], lines[part])
        for strength in ("decides", "suggests")
        for part in PRECEDENCE
    ]
    paid = (lines["pay"] != NONE).astype(np.intp)
    claims.append(([vocabulary.defaults[part][label] for part in ("purchase", "pay")], paid))
    chances = np.zeros((len(paid), len(CLASSES[label])), np.float32)
    still_open = np.ones(len(paid), np.float32)
    for shares, which in claims:
        if any(shares):
            table = _table(shares, label)
            chances += still_open[:, None] * table[which]
            still_open *= (1 - table.sum(axis=1))[which]
    return chances


def _table(shares: Sequence[Shares], label: str) -> NDArray[np.float32]:
    """One row of class shares for each entry, then an empty row, which NONE picks."""
    rows = [[each.get(name, 0) for name in CLASSES[label]] for each in [*shares, {}]]
    return np.array(rows, np.float32)


def _uses() -> NDArray[np.float32]:
    uses = [{USE_OF_FUNCTION[name]: 1.0} for name in CLASSES["Function"]]
    return _table(uses, "Use")[:-1]


def _move(chances: Chances, label: str, name: str, share: NDArray[np.floating]) -> None:
    """Give one class a share of each line's probability."""
    moved = (chances[label] * (1 - share[:, None])).astype(np.float32)
    moved[:, CLASSES[label].index(name)] += share
    chances[label] = moved
