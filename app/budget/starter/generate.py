"""Composes labelled budget lines from the vocabulary. A seed always gives the same lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.budget.starter.composing import Lines, choose_parts, choose_shown, values
from app.budget.starter.labelling import Chances, chances_if_operating, draw_classes, probabilities
from app.budget.starter.vocabulary import Vocabulary, load_vocabulary
from app.budget.starter.wording import Writer
from app.budget.taxonomy import TEXT_FIELDS

Records = list[dict[str, Any]]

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


def generate_examples(count: int, seed: int) -> tuple[Records, NDArray[np.float32]]:
    """Budget lines, and the (count, 104) probabilities that a labeller would give them."""
    rows, chances = _generate(count, np.random.default_rng(seed))
    return rows, probabilities(chances)


def generate_rows(count: int, seed: int) -> tuple[Records, Records]:
    """The same lines, each with one class a label, drawn from those probabilities."""
    random = np.random.default_rng(seed)
    rows, chances = _generate(count, random)
    return rows, _records(draw_classes(load_vocabulary(), chances, random))


def _generate(count: int, random: np.random.Generator) -> tuple[Records, Chances]:
    vocabulary = load_vocabulary()
    lines = choose_parts(vocabulary, count, random)
    shown = choose_shown(vocabulary, lines, random)
    cells = _write(vocabulary, shown, random) | _numbers(vocabulary, lines, random)
    return _records(cells), chances_if_operating(vocabulary, lines, shown)


def _records(columns: dict[str, NDArray[Any]]) -> Records:
    return [
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        for cells in zip(*(column.tolist() for column in columns.values()), strict=True)
    ]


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
    salary = values(vocabulary.parts["job"], "dollars", lines["job"])
    typical = sum(
        values(vocabulary.parts[part], "dollars", lines[part]) for part in ("pay", "purchase")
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
