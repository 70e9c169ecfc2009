"""Search the network's odds for the likeliest texts that a caller would accept.

This is a prefix beam search for connectionist temporal classification (Graves, 2006). A point
and a comma count as one sign, since a hand seldom tells them apart and the value is the same.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkledger.images.arrays import Floats
from inkledger.numbers.model.expected import ANY_NUMBER, Expected
from inkledger.numbers.model.layers import SIGNS

POINT, COMMA = SIGNS.index("."), SIGNS.index(",")
BEAM = 10
# Signs and texts less likely than this, beside the best, are not followed in a quick search.
SLIGHT = 2e-3


class Candidate(NamedTuple):
    chance: float
    text: str
    # The step at which each sign is likeliest to begin.
    steps: tuple[int, ...] = ()
    # The part of its chance in which the last step was still its last sign, and not a gap.
    held: float = 0
    # Of the automata for any number and for the caller's pattern.
    states: tuple[int, int] = (0, 0)


def candidates(chances: Floats, expected: Expected = ANY_NUMBER) -> list[Candidate]:
    """Best first. `chances` has a row for each step and a column for each of SIGNS."""
    merged = chances.astype(np.float64)
    merged[:, POINT] += merged[:, COMMA]
    merged[:, COMMA] = 0
    rows = list(enumerate(merged.tolist()))
    # Nothing happens in a sure gap that follows another.
    gaps = [row[0] > 1 - SLIGHT for _, row in rows]
    busy = [
        each for each, pair in zip(rows, pairwise([False, *gaps]), strict=True) if not all(pair)
    ]
    return _search(busy, expected, SLIGHT) or _search(rows, expected, 0)


def _search(
    rows: list[tuple[int, list[float]]], expected: Expected, slight: float
) -> list[Candidate]:
    number, pattern = expected.shapes
    beam = [Candidate(1, "")]
    for done, (step, row) in enumerate(rows, 1):
        grown: dict[str, Candidate] = {}
        for chance, text, steps, held, states in beam:
            held *= row[SIGNS.index(text[-1:])]
            grown[text] = Candidate(chance * row[0] + held, text, steps, held, states)
        floor = slight * beam[0].chance
        signs = [(sign, each) for sign, each in zip(SIGNS, row, strict=True) if each > slight]
        for chance, text, steps, held, states in beam:
            in_number, in_pattern = number.moves[states[0]], pattern.moves[states[1]]
            for sign, likelihood in signs:
                if sign not in in_number or sign not in in_pattern:
                    continue
                # The same sign twice needs a gap between.
                gain, longer = likelihood * (chance - held * text.endswith(sign)), text + sign
                if known := grown.get(longer):
                    begun = (*steps, step) if gain > known.chance else known.steps
                    grown[longer] = Candidate(
                        known.chance + gain, longer, begun, known.held + gain, known.states
                    )
                elif gain > floor and expected.in_range(longer, whole=False):
                    reached = in_number[sign], in_pattern[sign]
                    grown[longer] = Candidate(gain, longer, (*steps, step), gain, reached)

        left, beam = len(rows) - done, []
        for each in sorted(grown.values(), reverse=True):
            if len(beam) == BEAM or each.chance <= (slight * beam[0].chance if beam else 0):
                break
            can_end = number.needs[each.states[0]] <= left >= pattern.needs[each.states[1]]
            if can_end and (left or expected.in_range(each.text, whole=True)):
                beam.append(each)
        if not beam:
            break
    return beam
