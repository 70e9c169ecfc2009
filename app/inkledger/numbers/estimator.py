"""The number reader as a scikit-learn estimator, round the predictor that the server uses."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from inkledger.images.held import as_images
from inkledger.images.inputs import measure
from inkledger.limits import UNLIMITED
from inkledger.numbers.model.reader import RECIPE, restore
from inkledger.numbers.reading import read_numbers
from inkledger.numbers.training.datasets import Dataset
from inkledger.numbers.training.evaluation import evaluate
from inkledger.numbers.training.train import train
from inkledger.store.trained import State


class NumberReader(BaseEstimator):
    """X holds images, as for the digit estimators, and y holds their texts."""

    def __init__(self, steps: int | None = None, random_state: int = 0) -> None:
        self.steps = steps
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        return self.adopt(RECIPE, train(_labelled(X, y), self.steps, self.random_state).state)

    def adopt(self, recipe: str, state: State) -> Self:
        """Become fitted, from a saved state."""
        self.predictor_ = restore(recipe, state)
        return self

    def predict(self, X: Any) -> NDArray[np.str_]:
        check_is_fitted(self)
        readings = read_numbers(self.predictor_, as_images(X), limits=UNLIMITED)
        return np.array([reading.text for reading in readings], np.str_)

    def score(self, X: Any, y: Any) -> float:
        """The share read wholly right, with a point and a comma counted as the same."""
        check_is_fitted(self)
        return evaluate(self.predictor_, _labelled(X, y)).accuracy


def _labelled(X: Any, y: Any) -> Dataset:
    check_consistent_length(X, y)
    return Dataset("the given images", measure(as_images(X), UNLIMITED), list(map(str, y)))
