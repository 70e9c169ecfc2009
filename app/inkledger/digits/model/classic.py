"""The classic recipe: raw pixels and a majority vote."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkledger.images.arrays import DIGITS, SIDE, Doubles, Floats, Integers
from inkledger.store.trained import State

METRICS = ("euclidean", "manhattan")
# Too small to show in a probability, yet enough to settle a tied vote.
TIE_BREAK = 1e-9


def as_bitmaps(inks: Floats) -> NDArray[np.bool_]:
    """Resized to SIDE by SIDE and cut at half, with no centring."""
    if inks.shape[1:] != (SIDE, SIDE):
        from PIL import Image

        pictures = (Image.fromarray(ink) for ink in inks)
        inks = np.array([each.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for each in pictures])
    return np.asarray(inks > inks.max(axis=(1, 2), keepdims=True) / 2)


def classic_state(inks: Sequence[Floats], labels: Integers, k: int, metric: str) -> State:
    tiles = np.concatenate([as_bitmaps(ink[None]) for ink in inks]) * np.uint8(255)
    own = np.ones(len(labels), np.bool_)
    return {"labels": labels, "tiles": tiles, "own": own, "k": k, "metric": metric}


def vote(neighbour_labels: Integers) -> Doubles:
    """Shares of the vote, from labels in order of distance. A tie goes to the nearer digit."""
    k = neighbour_labels.shape[1]
    ballots = neighbour_labels[:, :, None] == np.arange(DIGITS)
    head_start = np.where(ballots.any(axis=1), k - ballots.argmax(axis=1), 0)
    votes = ballots.sum(axis=1) + TIE_BREAK * head_start
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


class ClassicPredictor:
    def __init__(self, state: State) -> None:
        self.labels, self.tiles, self.own = state["labels"], state["tiles"], state["own"]
        self.k, self.metric = state["k"], state["metric"]
        self._words = _packed(self.tiles > 0).T.copy()

    def predict_proba(self, inks: Floats) -> Doubles:
        places, _ = self.nearest(inks, self.k)
        return np.asarray(vote(self.labels[places]) * (inks.max(axis=(1, 2)) > 0)[:, None])

    def nearest(self, inks: Floats, count: int) -> tuple[Integers, Floats]:
        stored = len(self.labels)
        count = min(count, stored)
        differing = np.zeros((len(inks), stored), np.uint16)
        for asked, kept in zip(_packed(as_bitmaps(inks)).T, self._words, strict=True):
            differing += np.bitwise_count(asked[:, None] ^ kept)
        # One key for distance and position: at equal distance, the digit stored first is nearer.
        keys = differing.astype(np.int64) * stored + np.arange(stored)
        pixels, places = np.divmod(np.sort(np.partition(keys, count - 1)[:, :count]), stored)
        return places, (np.sqrt(pixels) if self.metric == "euclidean" else pixels).astype("f4")


def _packed(bitmaps: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(bitmaps.reshape(len(bitmaps), -1), axis=1).view(np.uint64)
