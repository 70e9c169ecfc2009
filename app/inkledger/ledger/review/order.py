"""Picks the lines whose answers would settle the most of a ledger."""

import heapq
from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inkledger.ledger.reading.wordings import Doubles, Indices, Wordings, largest_in_each
from inkledger.ledger.review.classify import Labelled

# Set with scripts/bench/review_accuracy.py. A few lines hold most of a ledger's dollars, so even
# this weight puts the large ones first.
DOLLAR_WEIGHT = 0.1
SHARED_DOUBT = 0.4  # The quantile of a label's doubt that is put down to the district's habits.
LEAST_DOUBT = 0.02  # The model can be sure and wrong.
TRANSFER = 0.9  # How much of a nearly identical wording an answer settles.
POOL = 1500  # Wordings that are weighed against each other.


def review_order(labelled: Labelled, size: int) -> list[int]:
    """The largest line of each of up to `size` wordings that nobody has answered, best first."""
    if not size:
        return []
    ledger, wordings = labelled.ledger, labelled.ledger.wordings
    worth = wordings.sum(worths(labelled))
    answered = np.unique(wordings.of_line[list(labelled.answers)])
    worth[answered] = 0

    pool, standing = sample(worth)
    likeness = likenesses(wordings, pool, answered[-POOL:])
    settled = likeness[len(pool) :].max(axis=0, initial=0)
    # A sampled wording stands for others too, which its answer settles only in part.
    np.fill_diagonal(likeness, TRANSFER + (1 - TRANSFER) * worth[pool] / standing)
    chosen = pool[cover(likeness[: len(pool)], standing, settled, size)]

    worth[chosen] = 0
    rest = np.argsort(-worth, kind="stable")[: min(size - len(chosen), np.count_nonzero(worth))]
    largest = largest_in_each(wordings.of_line, np.abs(ledger.amounts))
    return list(largest[np.concatenate([chosen, rest])].tolist())


def worths(labelled: Labelled) -> Doubles:
    """What settling each line is worth: part for its doubt, and part for its doubtful dollars."""
    doubt = np.zeros(len(labelled.probabilities))
    for label in labelled.schema.classes:
        unsure = 1 - labelled.of_label(label).max(axis=1)
        # Doubt that nearly every line shares is about the district's habit: any answer settles it.
        doubt += np.maximum(unsure - np.quantile(unsure, SHARED_DOUBT), 0)
    doubt = doubt / len(labelled.schema.classes) + LEAST_DOUBT
    dollars = np.abs(labelled.ledger.amounts) * np.sqrt(doubt)
    return np.asarray(
        DOLLAR_WEIGHT * dollars / (dollars.sum() or 1) + (1 - DOLLAR_WEIGHT) * doubt / doubt.sum()
    )


def sample(worth: Doubles) -> tuple[Indices, Doubles]:
    """A pool of wordings, and the worth that each stands for (priority sampling).

    Hundreds of small, similar wordings thus count for as much as one large one.
    """
    priority = worth / (1 - np.random.default_rng(0).random(len(worth)))
    ranked = np.argsort(-priority, kind="stable")[: np.count_nonzero(worth)]
    threshold = priority[ranked[POOL]] if len(ranked) > POOL else 0
    return ranked[:POOL], np.maximum(worth[ranked[:POOL]], threshold)


def likenesses(wordings: Wordings, pool: Indices, answered: Indices) -> NDArray[np.float32]:
    """How far an answer to each of `pool`, then `answered`, settles each of `pool`."""
    members = np.concatenate([pool, answered])
    numbers: dict[str, int] = defaultdict(count().__next__)
    terms = [
        sorted({numbers[word] for p in sorted(wordings.phrases_of(member)) for word in p.split()})
        for member in members.tolist()
    ]
    owners = np.repeat(np.arange(len(members)), list(map(len, terms)))
    columns = np.array([term for found in terms for term in found], np.intp)
    rarity = np.log((1 + len(members)) / np.bincount(columns))[columns]
    weights = rarity / np.sqrt(np.bincount(owners, rarity**2))[owners]
    vectors = csr_array(
        (weights.astype(np.float32), (owners, columns)), shape=(len(members), len(numbers))
    )
    cosines: NDArray[np.float32] = (vectors @ vectors[: len(pool)].T).toarray()
    return np.float32(TRANSFER) * cosines**2


def cover(
    likeness: NDArray[np.float32], worth: Doubles, settled: NDArray[np.float32], size: int
) -> list[int]:
    """Take, again and again, the wording that settles the most worth that is still open."""

    def gain(candidate: int) -> float:
        return float(np.maximum(likeness[candidate] - settled, 0) @ worth)

    # Gains only fall, so a stale one is an upper bound and few need working out again.
    waiting = sorted((-gain(candidate), candidate) for candidate in range(len(worth)))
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
