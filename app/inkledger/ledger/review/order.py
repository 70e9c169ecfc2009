"""Picks the lines whose answers would settle the most of a ledger."""

import heapq

import numpy as np
from numpy.typing import NDArray

from inkledger.ledger.review.duplicates import Doubles, Indices, largest_in_each
from inkledger.ledger.review.labelled import Basis, Labelled
from inkledger.ledger.review.likeness import Likeness
from inkledger.ledger.review.wordings import Wordings, sizes_of

# Set with scripts/bench/review_accuracy.py. A few lines hold most of a ledger's dollars, so even
# this weight puts the large ones first.
DOLLAR_WEIGHT = 0.1
SHARED_DOUBT = 0.4  # The quantile of a label's doubt that is put down to the district's habits.
LEAST_DOUBT = 0.02  # The model can be sure and wrong.
SIZE_APPEAL = 0.03  # Of wordings that would settle about as much, a person expects the largest.
POOL = 1500  # Wordings that are weighed against each other.
MANY_WORDINGS = 20_000  # Past this, the pool alone shows which words are rare.


def review_order(labelled: Labelled, at: int, size: int) -> list[int]:
    """The largest line of each of up to `size` unanswered wordings of one ledger, best first."""
    if not size:
        return []
    of_line, sizes = labelled.of_line[at], sizes_of(labelled.ledgers[at])
    worth = worths(labelled, of_line, sizes)
    answered = np.flatnonzero((labelled.basis == Basis.ANSWER).any(axis=1))
    worth[answered] = 0

    ranked = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)]
    pool = ranked[:POOL]
    likeness = likenesses(labelled.wordings, pool, answered[-POOL:])
    settled = likeness[len(pool) :].max(axis=0, initial=0)
    np.fill_diagonal(likeness, 1)
    appeal = np.power(np.bincount(of_line, sizes, len(worth))[pool] + 1, SIZE_APPEAL)
    chosen = pool[cover(likeness[: len(pool)], worth[pool], appeal, settled, size)]

    largest = largest_in_each(of_line, sizes)
    return list(largest[np.searchsorted(of_line[largest], [*chosen, *ranked[POOL:size]])].tolist())


def worths(labelled: Labelled, of_line: Indices, sizes: Doubles) -> Doubles:
    """What settling each wording is worth: part for its doubt, part for its doubtful dollars."""
    counts = np.bincount(of_line, minlength=len(labelled.wordings))
    unsure = 1 - labelled.confidence
    # Doubt that nearly every line shares is about the district's habit: any answer settles it.
    shared = np.quantile(unsure[counts > 0], SHARED_DOUBT, axis=0)
    doubt = np.maximum(unsure - shared, 0).mean(axis=1) + LEAST_DOUBT
    dollars = np.bincount(of_line, sizes, len(counts)) * np.sqrt(doubt)
    lines = counts * doubt
    return np.asarray(
        DOLLAR_WEIGHT * dollars / (dollars.sum() or 1) + (1 - DOLLAR_WEIGHT) * lines / lines.sum()
    )


def likenesses(wordings: Wordings, pool: Indices, answered: Indices) -> NDArray[np.float32]:
    """How far an answer to each of `pool`, then `answered`, settles each of `pool`."""
    likeness, members = wordings.likeness, wordings.originals[np.concatenate([pool, answered])]
    if len(wordings) > MANY_WORDINGS:
        likeness, members = Likeness(wordings.words[members]), np.arange(len(members))
    rows = likeness.words[members]
    return np.asarray((rows @ rows[: len(pool)].T).toarray() ** 2)


def cover(
    likeness: NDArray[np.float32],
    worth: Doubles,
    appeal: Doubles,
    settled: NDArray[np.float32],
    size: int,
) -> list[int]:
    """Take, again and again, the wording that settles the most worth that is still open."""

    def gain(candidate: int) -> float:
        return float(np.maximum(likeness[candidate] - settled, 0) @ worth * appeal[candidate])

    # Gains only fall, so a stale one is an upper bound and few need working out again.
    bounds = np.maximum(likeness - settled, 0) @ worth.astype(np.float32) * appeal
    waiting = sorted(zip((-bounds).tolist(), range(len(worth)), strict=True))
    chosen: list[int] = []
    while waiting and len(chosen) < size:
        _, candidate = heapq.heappop(waiting)
        fresh = (-gain(candidate), candidate)
        if waiting and fresh > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            chosen.append(candidate)
            settled = np.maximum(settled, likeness[candidate])
    return chosen
