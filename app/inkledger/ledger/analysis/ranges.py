"""How far the true total of a class may lie from its expected dollars.

Three kinds of error add as squares. The lines of one wording are right or wrong together. The
model may misjudge a phrase wherever it appears. And it may misjudge a class throughout a ledger,
until answers show the district's own habits.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from inkledger.ledger.reading.wordings import Chances, Doubles, Indices, Wordings, adder

TAIL = 0.05
# Set with scripts/bench/review_accuracy.py, so that nine ranges in ten hold the true total.
WORDING_SPREAD = 1.1
PHRASE_ODDS = 3.0  # How many times too high or low the odds of a phrase's lines may be.
LEDGER_ODDS = 5.0  # The same for a whole ledger with no answers,
LEARNT_ODDS = 2.0  # and with very many.
HALF_LEARNT = 10  # The answers that show half of a district's habits.
FIGURES_AT_ONCE = 200_000  # Keeps the working arrays in the processor's cache.


def margins(
    probabilities: Chances,
    amounts: Doubles,
    group_of_line: Indices,
    groups: int,
    wordings: Wordings,
    answers: int = 0,
) -> Doubles:
    """How far the 90% range reaches below and above each total. Shape: (2, groups, classes)."""
    # A unit is the lines of one wording in one group.
    units, unit_of_line = np.unique(
        group_of_line * len(wordings) + wordings.of_line, return_inverse=True
    )
    group_of_unit, wording_of_unit = np.divmod(units, len(wordings))
    into_units = adder(unit_of_line, len(units), amounts)
    into_groups = adder(group_of_unit, groups, np.ones(len(units)))
    into_phrases, phrases_into_groups = phrase_adders(
        wordings.cells[wording_of_unit], group_of_unit, groups
    )
    debits = adder(group_of_line, groups, np.maximum(amounts, 0))
    credits = adder(group_of_line, groups, np.maximum(-amounts, 0))
    ledger_odds = LEARNT_ODDS + (LEDGER_ODDS - LEARNT_ODDS) / (1 + answers / HALF_LEARNT)

    def reach(chance: Chances) -> Doubles:
        doubt = chance * (1 - chance)
        spread = into_units @ np.sqrt(doubt)
        lean = into_units @ np.cbrt(doubt * (1 - 2 * chance))
        own = skewed_margins(into_groups @ spread**2, into_groups @ (lean * lean * lean))
        squares = (WORDING_SPREAD * own) ** 2

        moves = [into_phrases @ (into_units @ shift) for shift in shifts(chance, PHRASE_ODDS)]
        squares += [phrases_into_groups @ side**2 for side in extremes(*moves)]
        moves = [(debits - credits) @ shift for shift in shifts(chance, ledger_odds)]
        squares += np.square(extremes(*moves))

        # No total can pass what it would be if every open line went one way.
        leaving, joining = chance * (doubt > 0), (1 - chance) * (doubt > 0)
        most = [debits @ leaving + credits @ joining, debits @ joining + credits @ leaving]
        return np.asarray(np.minimum(np.sqrt(squares), most))

    step = 1 + FIGURES_AT_ONCE // (1 + len(amounts))
    starts = range(0, probabilities.shape[1], step)
    parts = [reach(probabilities[:, start : start + step].clip(0, 1)) for start in starts]
    return np.concatenate(parts, axis=2)


def evened_out(probabilities: Chances, amounts: Doubles, wordings: Wordings) -> Doubles:
    """How far each class's total moves if the lines of a wording lean to one probability.

    A school's name nudges the model, and that alone must not make one school the bigger spender.
    """
    sizes = np.abs(amounts)
    weights = np.maximum(wordings.sum(sizes), 1e-9)
    moves = []
    for chance in probabilities.T:
        common = (wordings.sum(sizes * chance) / weights)[wordings.of_line]
        lower, higher = shifts(chance.clip(0, 1), PHRASE_ODDS)
        moves.append(amounts @ np.clip(common - chance, lower, higher))
    return np.array(moves)


def shifts(chance: Chances, odds: float) -> list[Chances]:
    """How much each probability changes if its odds are that many times lower, or higher."""
    return [times * chance / (1 - chance + times * chance) - chance for times in (1 / odds, odds)]


def extremes(one: Doubles, other: Doubles) -> tuple[Doubles, Doubles]:
    """The furthest that either of two moves goes down, and up. Credits move the other way."""
    return np.minimum(one, other).clip(max=0), np.maximum(one, other).clip(min=0)


def phrase_adders(
    cells: NDArray[np.int32], group_of_unit: Indices, groups: int
) -> tuple[csr_array, csr_array]:
    """Matrices that add units up by phrase within each group, and those sums by group."""
    unit, column = np.nonzero(cells)
    phrases = int(cells.max(initial=0)) + 1
    sets, set_of_cell = np.unique(
        group_of_unit[unit] * phrases + cells[unit, column], return_inverse=True
    )
    weights = np.count_nonzero(cells, axis=1)[unit] ** -0.5
    into_phrases = csr_array((weights, (set_of_cell, unit)), shape=(len(sets), len(cells)))
    return into_phrases, adder(sets // phrases, groups, np.ones(len(sets)))


def skewed_margins(variance: Doubles, third_moment: Doubles) -> Doubles:
    """The margins of the gamma curve with these moments. A few large lines make it lopsided."""
    deviation = np.sqrt(variance)
    skew = third_moment / np.maximum(deviation, 1e-9) ** 3
    shape = 4 / np.abs(skew).clip(0.01, 100) ** 2
    short = deviation * (shape - gammaincinv(shape, TAIL)) / np.sqrt(shape)
    long = deviation * (gammaincinv(shape, 1 - TAIL) - shape).clip(min=0) / np.sqrt(shape)
    return np.where(skew > 0, [short, long], [long, short])
