"""The two recipes as scikit-learn estimators, each round the predictor that the server uses."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
from threadpoolctl import threadpool_limits

from inkledger.digits.inks import Ink, list_inks
from inkledger.digits.model.classic import METRICS, classic_state
from inkledger.digits.model.recipes import restore
from inkledger.digits.reading import Readings, read_digits
from inkledger.digits.training.datasets import DIGIT_NAMES
from inkledger.digits.training.fitting import (
    Hyperparameters,
    LabelledTiles,
    builtin_examples,
    fit_neighbours,
)
from inkledger.errors import InputError, excerpt
from inkledger.images.arrays import BLANK, DIGITS, Doubles, Floats, Integers
from inkledger.images.held import as_images
from inkledger.images.inputs import Images
from inkledger.images.tiles import as_tile
from inkledger.limits import UNLIMITED
from inkledger.progress import Progress, silent
from inkledger.store.trained import State


class DataError(InputError, ValueError):
    """scikit-learn's tools expect a ValueError."""


class DigitClassifier(ClassifierMixin, BaseEstimator):
    """X holds images: an array (n, height, width) or (n, side * side), or a list of arrays, text
    bitmaps, paths, Pillow pictures and the contents of picture files. y holds digits, as numbers or
    as text. Where no built-in digits join in, it may hold up to ten labels of any kind.
    """

    recipe: ClassVar[str]
    k: int

    def fit(self, X: Any, y: Any) -> Self:
        if y is None:
            raise DataError("Training requires y to be passed, but the target y is None.")
        inks = list_inks(self._images(X, reset=True), UNLIMITED)
        y = column_or_1d(y, warn=True)
        if len(y) != len(inks):
            raise DataError(f"The training data has {len(inks):,} images but {len(y):,} labels.")
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        classes, rows = np.unique(y, return_inverse=True)
        digits = self._digits_for(classes)
        self.fit_inks(inks, digits[rows])
        if len(classes):
            self.classes_, self.digits_ = classes, digits
        return self

    def fit_inks(self, inks: Sequence[Ink], labels: Integers, progress: Progress = silent) -> Self:
        if self.k < 1:
            raise DataError(f"k must be 1 or more, not {self.k}.")
        state, self.scores_ = self._fit([ink.pixels for ink in inks], labels, progress)
        return self.adopt(state)

    def adopt(self, state: State) -> Self:
        """Become fitted, from a saved state."""
        self.state_ = state
        self.predictor_ = restore(self.recipe, state)
        # `digits_` says under which digit the predictor knows each class.
        self.classes_ = self.digits_ = np.arange(DIGITS)
        return self

    def predict_proba(self, X: Any) -> Doubles:
        """A column for each of `classes_`."""
        return self._shares(self._read(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """Shape (n,). A blank is -1 among whole numbers, and empty among texts."""
        readings = self._read(X)
        labels = self.classes_[self._shares(readings).argmax(axis=1)]
        blank = readings.labels == BLANK
        nothing = "" if labels.dtype.kind in "OUS" else np.int8(BLANK)
        return np.where(blank, nothing, labels) if blank.any() else labels

    def _shares(self, readings: Readings) -> Doubles:
        shares = readings.probabilities[:, self.digits_] + np.finfo(float).tiny
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _read(self, X: Any) -> Readings:
        check_is_fitted(self)
        return read_digits(self.predictor_, self._images(X, reset=False), limits=UNLIMITED)

    def _images(self, X: Any, *, reset: bool) -> Images:
        images: Images = X if issparse(X) else as_images(X)
        if reset and getattr(images, "ndim", None) == 2:
            return np.asarray(validate_data(self, X))
        if issparse(X) or getattr(images, "ndim", 3) < 3:
            return np.asarray(check_array(X))
        return images

    def _digits_for(self, classes: NDArray[Any]) -> Integers:
        texts = [str(label).removesuffix(".0") for label in classes]
        others = [text for text in texts if text not in DIGIT_NAMES]
        if not others:
            return np.array(texts, np.int64)
        if not getattr(self, "alone", True) or len(classes) > DIGITS:
            raise DataError(f"The label {excerpt(others[0])} is not a digit from 0 to 9.")
        return np.arange(len(classes))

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
            sets.append(LabelledTiles.of(np.stack(list(map(as_tile, inks))), labels, own=True))
        chosen = Hyperparameters(*(getattr(self, name) for name in Hyperparameters._fields))
        # A second thread gains little on matrices this small, and would change the rounding.
        with threadpool_limits(1):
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
            raise DataError(f"The metric is {' or '.join(METRICS)}, not {excerpt(self.metric)}.")
        if self.k > len(labels):
            raise DataError(f"k is {self.k}, but there are only {len(labels):,} training digits.")
        return classic_state(inks, labels, int(self.k), str(self.metric)), {}


ESTIMATORS = {each.recipe: each for each in (NeighbourClassifier, ClassicClassifier)}


def restore_estimator(recipe: str, parameters: dict[str, Any], state: State) -> DigitClassifier:
    restore(recipe, state)  # It refuses a recipe that this release lacks.
    estimator: DigitClassifier = ESTIMATORS[recipe](**parameters)
    return estimator.adopt(state)


def _need_two_digits(labels: Integers) -> None:
    if len(set(labels)) < 2:
        raise DataError(
            "Training without the built-in digits needs at least two different digits, "
            "not one class."
        )
