"""How far the true total of a class may lie from its expected dollars.

A total is a sum of amounts that each count with some probability. Its variance and skew have
closed forms, and the gamma curve with those moments gives the range.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from app.ledger.wordings import Floats, Indices, Wordings, adder

TAIL = 0.05
# Lines with one wording are right or wrong together. Beyond that, wordings that share a phrase
# err alike, and so does a whole ledger, whose district has habits of its own.
OWN_SPREAD = 1.0
PHRASE_SPREAD = 1.0
LEDGER_SPREAD = 0.5
MOST_SKEW = 3.0
CLASSES_AT_ONCE = 8  # Bounds the memory of a large ledger.


def margins(
    probabilities: NDArray[np.float32],
    amounts: Floats,
    group_of_line: Indices,
    groups: int,
    wordings: Wordings,
) -> tuple[Floats, Floats]:
    """How far the 90% range reaches below and above each total. Shapes: (groups, classes)."""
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

    below, above = np.empty((2, groups, probabilities.shape[1]))
    for start in range(0, probabilities.shape[1], CLASSES_AT_ONCE):
        part = slice(start, start + CLASSES_AT_ONCE)
        chance = probabilities[:, part].astype(np.float64).clip(0, 1)
        doubt = chance * (1 - chance)
        variance = OWN_SPREAD**2 * (into_groups @ (into_units @ np.sqrt(doubt)) ** 2)
        lean = into_units @ np.cbrt(doubt * (1 - 2 * chance))
        third_moment = OWN_SPREAD**3 * (into_groups @ (lean * lean * lean))

        # A shift in the log-odds moves a probability in proportion to its doubt.
        pull = into_units @ doubt
        variance += PHRASE_SPREAD**2 * (phrases_into_groups @ (into_phrases @ pull) ** 2)
        variance += LEDGER_SPREAD**2 * (into_groups @ pull) ** 2

        down, up = gamma_margins(variance, third_moment)
        # No total can pass what it would be if every open line went one way.
        can_leave, can_join = chance * (doubt > 0), (1 - chance) * (doubt > 0)
        below[:, part] = np.minimum(down, debits @ can_leave + credits @ can_join)
        above[:, part] = np.minimum(up, debits @ can_join + credits @ can_leave)
    return below, above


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


def gamma_margins(variance: Floats, third_moment: Floats) -> tuple[Floats, Floats]:
    deviation = np.sqrt(variance)
    skew = third_moment / np.maximum(deviation, 1e-9) ** 3
    shape = 4 / np.abs(skew).clip(0.01, MOST_SKEW) ** 2
    short = deviation * (shape - gammaincinv(shape, TAIL)) / np.sqrt(shape)
    long = deviation * (gammaincinv(shape, 1 - TAIL) - shape) / np.sqrt(shape)
    return np.where(skew > 0, short, long), np.where(skew > 0, long, short)
