"""Composes labelled budget lines from the vocabulary. A seed always gives the same lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.places import place_kind
from inkledger.budget.starter.composing import (
    NONE,
    Book,
    Indices,
    Lines,
    choose_shown,
    compose,
    is_base_pay,
    values,
)
from inkledger.budget.starter.labelling import (
    Chances,
    chances_if_operating,
    draw_classes,
    probabilities,
)
from inkledger.budget.starter.vocabulary import Vocabulary, load_vocabulary
from inkledger.budget.starter.wording import write_cells

Records = list[dict[str, Any]]

# The share of lines written as ledger work hands them over: no numbers, and a place's kind alone.
# The first is of full accounts, and the second of the other books.
FROM_LEDGERS = (0.3, 0.85)
FULL_SALARY = 55_000


def generate_examples(count: int, seed: int) -> tuple[Records, NDArray[np.float32]]:
    """Budget lines, and the (count, 104) probabilities that a labeller would give them."""
    rows, chances = _generate(count, np.random.default_rng(seed))
    return rows, probabilities(chances)


def generate_rows(count: int, seed: int) -> tuple[Records, Records]:
    """The same lines, each with one class a label, drawn from those probabilities."""
    random = np.random.default_rng(seed)
    rows, chances = _generate(count, random)
    return rows, _records(draw_classes(chances, random))


def _generate(count: int, random: np.random.Generator) -> tuple[Records, Chances]:
    vocabulary = load_vocabulary()
    lines, books = compose(vocabulary, count, random)
    shown = choose_shown(vocabulary, lines, books, random)
    fte, totals = _numbers(vocabulary, lines, random)
    cells = write_cells(vocabulary, lines, shown, books, random)
    from_ledgers = random.random(count) < _ledger_chances(vocabulary, lines, books)
    fte[from_ledgers] = totals[from_ledgers] = np.nan
    places = cells["Location_Description"]
    for line in np.flatnonzero(from_ledgers & places.astype(bool)):
        places[line] = place_kind(places[line]) or None
    for field, numbers in (("FTE", fte), ("Total", totals)):
        cells[field] = np.where(np.isnan(numbers), np.array(None), numbers.round(2))
    return _records(cells), chances_if_operating(vocabulary, lines, shown, totals)


def _ledger_chances(vocabulary: Vocabulary, lines: Lines, books: Indices) -> NDArray[np.float64]:
    """Ledger work adds up dollars, so its lines lean to the jobs and pay that cost the most."""
    salaries = values(vocabulary.parts["job"], "dollars", lines["job"]) / FULL_SALARY
    stakes = salaries.clip(0.15, 1) * np.where(is_base_pay(vocabulary, lines), 1, 0.5)
    stakes[lines["pay"] == NONE] = 0.6
    stakes[(books == Book.REGISTER) | ((lines["pay"] == NONE) & (books == Book.CHART))] = 1
    return np.asarray(stakes * np.where(books == Book.ACCOUNTS, *FROM_LEDGERS))


def _records(columns: dict[str, NDArray[Any]]) -> Records:
    return [
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        for cells in zip(*(column.tolist() for column in columns.values()), strict=True)
    ]


def _numbers(
    vocabulary: Vocabulary, lines: Lines, random: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each line's FTE and total, or NaN. A line may be one pay slip or a whole account."""
    count = len(lines["activity"])
    salary, pay, price = (
        values(vocabulary.parts[part], "dollars", lines[part])
        for part in ("job", "pay", "purchase")
    )

    def sometimes(share: float | NDArray[np.float64]) -> NDArray[np.bool_]:
        return random.random(count) < share

    salaried = pay + price == 0
    fte = np.where(sometimes(0.6), 1.0, random.random(count) ** 2)
    fte *= np.where(sometimes(0.15), random.lognormal(1.5, 1.0, count), 1.0)
    totals = np.where(
        salaried,
        salary * fte * random.lognormal(0, 0.35, count),
        (pay + price) * random.lognormal(0, 2.2, count),
    )
    totals = np.where(sometimes(0.01), random.random(count), totals)  # Left over from rounding.
    totals *= random.choice([1, -1, 0, np.nan], count, p=[0.86, 0.06, 0.04, 0.04])
    fte[~salaried | sometimes(0.05)] = 0
    fte[sometimes(np.where(salaried, 0.3, 0.8))] = np.nan
    return fte, totals
