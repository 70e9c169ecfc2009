"""Composes labelled budget lines from the vocabulary."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.budget.starter.vocabulary import PARTS, Group, Shares, Vocabulary, load_vocabulary
from app.budget.starter.wording import Writer
from app.budget.taxonomy import CLASSES, TEXT_FIELDS

Indices = NDArray[np.intp]
# For each part, the index of each line's group.
Lines = dict[str, Indices]
NONE = -1

# Where parts disagree about a label, the earlier one wins.
PRECEDENCE = ("place", "purchase", "pay", "job", "activity", "program", "fund")
# How often a label follows something that the line does not show.
UNEXPLAINED = {"Function": 0.03, "Object_Type": 0.015, "Position_Type": 0.015, "Sharing": 0.02}
# Some districts give no position to pay that names no job.
UNNAMED_JOB_WITHOUT_POSITION = 0.25

# The fields that each part fills, and how often the second repeats it in other words.
FIELDS = {
    "activity": ("Function_Description", "Facility_or_Department", 0.3),
    "job": ("Job_Title_Description", "Position_Extra", 0.25),
    "pay": ("Object_Description", "Sub_Object_Description", 0.2),
    "purchase": ("Object_Description", "Sub_Object_Description", 0.2),
    "program": ("Program_Description", "Text_1", 0.15),
    "fund": ("Fund_Description", "SubFund_Description", 0.3),
    "place": ("Location_Description", "Text_3", 0.05),
    "heading": ("Text_2", "Text_3", 0.1),
    "category": ("Text_4", "Text_3", 0.1),
}
# How often a field left empty holds words that say nothing about the labels.
FILLER = {"text": 0.35, "Text_1": 0.25, "Text_3": 0.15}
# Each line raises its parts' chances of showing to one of these powers, from full to terse.
TERSENESS = (0.3, 0.6, 1.0, 1.0, 1.5, 3.0)


def generate_rows(count: int, seed: int) -> tuple[list[dict[str, Any]], list[dict[str, str]]]:
    """Budget lines, and the class of each of their nine labels. A seed always gives the same."""
    vocabulary = load_vocabulary()
    random = np.random.default_rng(seed)
    lines = _choose_groups(vocabulary, count, random)
    shown = _choose_shown(vocabulary, lines, random)
    labels = _label(vocabulary, lines, shown, random)
    cells = _write(vocabulary, shown, random) | _numbers(vocabulary, lines, random)
    names = {label: np.array(CLASSES[label], object)[labels[label]] for label in CLASSES}
    return _records(cells), _records(names)


def _records(columns: dict[str, NDArray[Any]]) -> list[dict[str, Any]]:
    return [
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        for cells in zip(*(column.tolist() for column in columns.values()), strict=True)
    ]


def _draw(
    tables: Sequence[Shares], which: Indices, names: Sequence[str], random: np.random.Generator
) -> Indices:
    """For each line, an index into `names` drawn from its table, or NONE for the share left over."""
    drawn = np.full(len(which), NONE)
    chance = random.random(len(which))
    for index, shares in enumerate(tables):
        if shares:
            at = np.flatnonzero(which == index)
            outcomes = np.array([*map(names.index, shares), NONE])
            drawn[at] = outcomes[np.cumsum(list(shares.values())).searchsorted(chance[at])]
    return drawn


def _overlay(base: Indices, top: Indices) -> Indices:
    return np.where(top == NONE, base, top)


def _choose_groups(vocabulary: Vocabulary, count: int, random: np.random.Generator) -> Lines:
    weights = np.array([group.weight for group in vocabulary.parts["activity"]])
    lines = {"activity": random.choice(len(weights), count, p=weights / weights.sum())}
    for part in PARTS[1:]:
        names = [group.name for group in vocabulary.parts[part]]
        chosen = np.full(count, NONE)
        for earlier, which in lines.items():
            tables = [group.goes_with.get(part, {}) for group in vocabulary.parts[earlier]]
            chosen = _overlay(chosen, _draw(tables, which, names, random))
        # A line pays a person or buys something, never both.
        lines[part] = np.where(lines["pay"] == NONE, chosen, NONE) if part == "purchase" else chosen
    return lines


def _values(groups: list[Group], attribute: str, which: Indices) -> NDArray[np.float64]:
    """An attribute of each line's group, or zero where the line has none."""
    return np.array([*(getattr(group, attribute) for group in groups), 0.0])[which]


def _choose_shown(vocabulary: Vocabulary, lines: Lines, random: np.random.Generator) -> Lines:
    """The parts that a line's text shows. The hidden ones teach the model its doubt."""
    power = random.choice(TERSENESS, len(lines["activity"]))
    shown = {}
    for part, which in lines.items():
        chance = _values(vocabulary.parts[part], "shown", which) ** power
        shown[part] = np.where(random.random(len(which)) < chance, which, NONE)
    wordless = np.all([shown[part] == NONE for part in ("job", "pay", "purchase")], axis=0)
    shown["activity"] = np.where(wordless, lines["activity"], shown["activity"])
    return shown


def _label(
    vocabulary: Vocabulary, lines: Lines, shown: Lines, random: np.random.Generator
) -> dict[str, Indices]:
    labels = {
        label: _resolve(vocabulary, lines, label, random) for label in CLASSES if label != "Use"
    }
    count = len(lines["activity"])
    unnamed = (lines["pay"] != NONE) & (shown["job"] == NONE)
    unnamed &= random.random(count) < UNNAMED_JOB_WITHOUT_POSITION
    labels["Position_Type"][unnamed] = CLASSES["Position_Type"].index("Non-Position")
    for label, share in UNEXPLAINED.items():
        stray = random.random(count) < share
        labels[label] = np.where(stray, random.permutation(labels[label]), labels[label])
    for label, habits in vocabulary.habits.items():
        tables = [habits.get(name, {}) for name in CLASSES[label]]
        labels[label] = _overlay(
            labels[label], _draw(tables, labels[label], CLASSES[label], random)
        )
    uses = [CLASSES["Use"].index(vocabulary.use_of_function[name]) for name in CLASSES["Function"]]
    labels["Use"] = np.array(uses)[labels["Function"]]
    outside = labels["Operating_Status"] != CLASSES["Operating_Status"].index("PreK-12 Operating")
    for label in labels.keys() - {"Operating_Status"}:
        labels[label][outside] = CLASSES[label].index("NO_LABEL")
    return labels


def _resolve(
    vocabulary: Vocabulary, lines: Lines, label: str, random: np.random.Generator
) -> Indices:
    """The class from the first part that decides the label, else the first that suggests one."""
    classes = CLASSES[label]
    result = np.full(len(lines["activity"]), NONE)
    for strength in ("decides", "suggests"):
        for part in PRECEDENCE:
            tables = [getattr(group, strength).get(label, {}) for group in vocabulary.parts[part]]
            result = _overlay(_draw(tables, lines[part], classes, random), result)
    return np.where(result == NONE, classes.index(vocabulary.defaults[label]), result)


def _write(
    vocabulary: Vocabulary, shown: Lines, random: np.random.Generator
) -> dict[str, NDArray[Any]]:
    writer = Writer(vocabulary, random)
    count = len(shown["activity"])
    cells = {field: np.full(count, None) for field in TEXT_FIELDS}
    for part, (first, second, repeats) in FIELDS.items():
        for index, group in enumerate(vocabulary.parts[part]):
            at = np.flatnonzero(shown[part] == index)
            if group.phrases:
                again = at[random.random(len(at)) < repeats]
                written = writer.write(group.name, len(at) + len(again))
                cells[first][at], cells[second][again] = written[: len(at)], written[len(at) :]
    _join(cells, "Job_Title_Description", "Facility_or_Department", 0.4, random)
    _join(cells, "Object_Description", "Job_Title_Description", 0.12, random)
    for field, share in FILLER.items():
        at = np.flatnonzero(~cells[field].astype(bool) & (random.random(count) < share))
        cells[field][at] = writer.write("filler", len(at))
    return cells


def _join(
    cells: dict[str, NDArray[Any]], kept: str, moved: str, share: float, random: np.random.Generator
) -> None:
    """Write two parts in one cell, as in `Director, Payroll` and `Salaries, Nurse`."""
    both = cells[kept].astype(bool) & cells[moved].astype(bool)
    at = np.flatnonzero(both & (random.random(len(both)) < share))
    cells[kept][at] += ", " + cells[moved][at]
    cells[moved][at] = None


def _numbers(
    vocabulary: Vocabulary, lines: Lines, random: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """Amounts run from one pay slip to a whole district's account, so they say little."""
    count = len(lines["activity"])
    salary = _values(vocabulary.parts["job"], "dollars", lines["job"])
    typical = sum(
        _values(vocabulary.parts[part], "dollars", lines[part]) for part in ("pay", "purchase")
    )
    # Pay with no typical amount of its own is a share of the job's salary.
    salaried = typical == 0
    fte = np.where(random.random(count) < 0.6, 1.0, random.random(count) ** 2)
    fte *= np.where(random.random(count) < 0.15, random.lognormal(1.5, 1.0, count), 1.0)
    total = np.where(
        salaried,
        salary * fte * random.lognormal(0, 0.35, count),
        typical * random.lognormal(0, 2.2, count),
    )
    total *= random.choice([1, -1, 0], count, p=[0.89, 0.05, 0.06])
    has_fte = random.random(count) < np.where(salaried, 0.7, 0.2)
    return {
        "FTE": np.where(has_fte, np.where(salaried, fte.round(2), 0.0).astype(object), None),
        "Total": np.where(random.random(count) < 0.92, total.round(2).astype(object), None),
    }
