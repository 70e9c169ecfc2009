"""The two recipes as scikit-learn estimators, each round the predictor that the server uses."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from inkledger.digits.model.classic import METRICS, as_bitmaps
from inkledger.digits.model.recipes import check_recipe, restore
from inkledger.digits.reading import Readings, read_digits
from inkledger.digits.training.datasets import as_labels
from inkledger.digits.training.fitting import (
    Hyperparameters,
    LabelledTiles,
    builtin_examples,
    fit_neighbours,
)
from inkledger.errors import InputError, excerpt
from inkledger.images.arrays import DIGITS, Doubles, Floats, Integers
from inkledger.images.inputs import Images, list_inks
from inkledger.images.tiles import as_tile
from inkledger.limits import Limits
from inkledger.progress import Progress, silent
from inkledger.store.trained import State

# The limits on a request guard a server. A Python caller's data is already in memory.
UNLIMITED = Limits(max_batch=2**62, max_request_pixels=2**62)


class DigitClassifier(ClassifierMixin, BaseEstimator):
    """X holds images: an array (n, height, width) or (n, side * side), or a list of arrays, text
    bitmaps and the contents of picture files. y holds digits from 0 to 9.
    """

    recipe: ClassVar[str]
    k: int

    def fit(self, X: Any, y: Any) -> Self:
        inks = list_inks(_as_images(X), UNLIMITED)
        return self.fit_inks(inks, as_labels(y, len(inks), "the training data"))

    def fit_inks(
        self, inks: Sequence[Floats], labels: Integers, progress: Progress = silent
    ) -> Self:
        if self.k < 1:
            raise InputError(f"k must be 1 or more, not {self.k}.")
        state, self.scores_ = self._fit(inks, labels, progress)
        return self.adopt(state)

    def adopt(self, state: State) -> Self:
        """Become fitted, from a saved state."""
        self.state_ = state
        self.predictor_ = restore(self.recipe, state)
        self.classes_ = np.arange(DIGITS)
        return self

    def predict_proba(self, X: Any) -> Doubles:
        """Shape (n, 10)."""
        return self._read(X).probabilities

    def predict(self, X: Any) -> Integers:
        """Shape (n,), with -1 for a blank."""
        return self._read(X).labels

    def _read(self, X: Any) -> Readings:
        check_is_fitted(self)
        return read_digits(self.predictor_, _as_images(X), limits=UNLIMITED)

    def _fit(
        self, inks: Sequence[Floats], labels: Integers, progress: Progress
    ) -> tuple[State, dict[str, float]]:
        raise NotImplementedError


class NeighbourClassifier(DigitClassifier):
    """Nearest neighbours under a learned distance. Unless `alone`, the built-in digits join X."""

    recipe = "default"

    def __init__(
        self,
        k: int = 5,
        alone: bool = False,
        random_state: int | None = 0,
        *,
        variants: int = 240_000,
        epochs: int = 3,
        hidden_units: int = 384,
        learning_rate: float = 0.5,
    ) -> None:
        self.k = k
        self.alone = alone
        self.random_state = random_state
        self.variants = variants
        self.epochs = epochs
        self.hidden_units = hidden_units
        self.learning_rate = learning_rate

    def _fit(
        self, inks: Sequence[Floats], labels: Integers, progress: Progress
    ) -> tuple[State, dict[str, float]]:
        random = np.random.default_rng(self.random_state)
        sets = []
        if self.alone:
            _need_two_digits(labels)
        else:
            progress("Loading the built-in digits", 0, 0)
            sets.append(builtin_examples(random))
        if len(inks):
            sets.append(
                LabelledTiles.of(np.stack([as_tile(ink) for ink in inks]), labels, own=True)
            )
        chosen = Hyperparameters(
            int(self.k), self.variants, self.epochs, self.hidden_units, self.learning_rate
        )
        return fit_neighbours(sum(sets[1:], sets[0]), chosen, random, progress)


class ClassicClassifier(DigitClassifier):
    """The k nearest 32 by 32 bitmaps vote."""

    recipe = "classic"

    def __init__(self, k: int = 3, metric: str = "euclidean") -> None:
        self.k = k
        self.metric = metric

    def _fit(
        self, inks: Sequence[Floats], labels: Integers, progress: Progress
    ) -> tuple[State, dict[str, float]]:
        _need_two_digits(labels)
        if self.metric not in METRICS:
            raise InputError(f"The metric is {' or '.join(METRICS)}, not {excerpt(self.metric)}.")
        if self.k > len(labels):
            raise InputError(f"k is {self.k}, but there are only {len(labels):,} training digits.")
        tiles = np.concatenate([as_bitmaps(ink[None]) for ink in inks]) * np.uint8(255)
        stored = {"labels": labels, "tiles": tiles, "own": np.ones(len(labels), np.bool_)}
        return stored | {"k": int(self.k), "metric": str(self.metric)}, {}


ESTIMATORS = {each.recipe: each for each in (NeighbourClassifier, ClassicClassifier)}


def restore_estimator(recipe: str, parameters: dict[str, Any], state: State) -> DigitClassifier:
    check_recipe(recipe)
    estimator: DigitClassifier = ESTIMATORS[recipe](**parameters)
    return estimator.adopt(state)


def _need_two_digits(labels: Integers) -> None:
    if len(set(labels)) < 2:
        raise InputError(
            "Training without the built-in digits needs at least two different digits."
        )


def _as_images(X: Any) -> Images:
    if hasattr(X, "__array__"):
        return np.asarray(X)
    return [image if isinstance(image, str | bytes) else np.asarray(image) for image in X]
