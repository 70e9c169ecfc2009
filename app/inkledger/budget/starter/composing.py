"""Chooses the parts of each line: its activity, job, object, program, fund and place."""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.starter.vocabulary import PARTS, Group, Vocabulary

Indices = NDArray[np.intp]
# For each part, the index of each line's group, or NONE.
Lines = dict[str, Indices]
NONE = -1

# Any job, purchase or fund turns up in any activity now and then.
OUT_OF_PLACE = {"job": 0.05, "purchase": 0.05, "program": 0.03, "fund": 0.02, "place": 0.02}
# Each line raises its parts' chances of showing to one of these powers, from full to terse.
TERSENESS = (0.3, 0.6, 1.0, 1.0, 2.0, 4.0, 6.0)
# The share of lines from ledgers of accounts, which have no column for the job.
WITHOUT_JOB_COLUMN = 0.12
# The share of salaries from rosters of posts, which give a job, a place and little else.
FROM_ROSTERS = 0.25


def choose_parts(vocabulary: Vocabulary, count: int, random: np.random.Generator) -> Lines:
    """An activity for each line, then each other part from the latest group with a say in it."""
    weights = np.array([group.weight for group in vocabulary.parts["activity"]])
    lines = {"activity": random.choice(len(weights), count, p=weights / weights.sum())}
    for part in PARTS[1:]:
        names = [group.name for group in vocabulary.parts[part]]
        chosen = np.full(count, NONE)
        for earlier, which in lines.items():
            for index, group in enumerate(vocabulary.parts[earlier]):
                if shares := group.goes_with.get(part):
                    at = np.flatnonzero(which == index)
                    options = [names.index(name) for name in shares]
                    chosen[at] = random.choice(options, len(at), p=list(shares.values()))
        if part in OUT_OF_PLACE:
            chosen = np.where(
                random.random(count) < OUT_OF_PLACE[part], random.permutation(chosen), chosen
            )
        if part == "purchase":
            # A line pays a person or buys something, never both.
            chosen[lines["pay"] != NONE] = NONE
        lines[part] = chosen
    return lines


def choose_shown(vocabulary: Vocabulary, lines: Lines, random: np.random.Generator) -> Lines:
    """The parts that a line's text shows. The hidden ones teach the model its doubt."""
    power = random.choice(TERSENESS, len(lines["activity"]))
    rosters = is_base_pay(vocabulary, lines) & (random.random(len(power)) < FROM_ROSTERS)
    power[rosters] = max(TERSENESS)
    shown = {}
    for part, which in lines.items():
        chance = values(vocabulary.parts[part], "shown", which) ** power
        shown[part] = np.where(random.random(len(which)) < chance, which, NONE)
    accounts = random.random(len(power)) < WITHOUT_JOB_COLUMN
    shown["job"][accounts] = shown["category"][accounts] = NONE
    for part in ("job", "place"):
        shown[part][rosters] = lines[part][rosters]
    wordless = np.all([shown[part] == NONE for part in ("job", "pay", "purchase")], axis=0)
    shown["activity"] = np.where(wordless, lines["activity"], shown["activity"])
    return shown


def is_base_pay(vocabulary: Vocabulary, lines: Lines) -> NDArray[np.bool_]:
    """Whether each line pays a share of its job's salary."""
    dollars = values(vocabulary.parts["pay"], "dollars", lines["pay"])
    return np.asarray((lines["pay"] != NONE) & (dollars == 0))


def values(groups: list[Group], attribute: str, which: Indices) -> NDArray[np.float64]:
    """An attribute of each line's group, or zero where the line has none."""
    return np.array([*(getattr(group, attribute) for group in groups), 0.0])[which]
