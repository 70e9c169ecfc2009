"""Scores recipes on rows that they were not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.learning.recipes import Recipe, StarterSource
from inkledger.budget.learning.splits import stratified_folds
from inkledger.budget.model.features import Lines
from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Rows, Schema
from inkledger.budget.training.metrics import Scores
from inkledger.errors import InputError
from inkledger.progress import Progress, silent

MOST_GROUPS = 50


@dataclass(frozen=True)
class Folds:
    of_rows: NDArray[np.intp]
    # The name of each fold, where the folds are groups.
    groups: tuple[str, ...] = ()

    @classmethod
    def random(cls, targets: Floats, count: int) -> "Folds":
        if len(targets) < count:
            raise InputError(f"{count} folds need {count} labelled rows; there are {len(targets)}.")
        return cls(stratified_folds(targets, count))

    @classmethod
    def grouped(cls, values: Sequence[str]) -> "Folds":
        names = sorted(set(values))
        if not 2 <= len(names) <= MOST_GROUPS:
            raise InputError(
                f"--group needs a column with 2 to {MOST_GROUPS} values, since each is left out "
                f"in turn; this one has {len(names):,}."
            )
        of_rows = np.array([names.index(value) for value in values])
        return cls(of_rows, tuple(name or "(blank)" for name in names))


@dataclass(frozen=True)
class TrainingSet:
    """Labelled rows to try recipes on."""

    schema: Schema
    rows: Rows
    targets: Floats
    starter: StarterSource

    def score(self, predictor: Predictor) -> Scores:
        return Scores(self.schema, predictor.predict_proba(self.rows), self.targets)

    def hold_out(self, recipe: str, held: NDArray[np.bool_], progress: Progress = silent) -> Floats:
        """The probabilities of the held rows, from a fit on the others."""
        seen = Lines(self.schema, list(compress(self.rows, ~held)))
        predictor = Recipe(recipe).fit(seen, self.targets[~held], self.starter, progress)
        return predictor.predict_proba(list(compress(self.rows, held)))

    def cross_validate(self, recipe: str, folds: Folds, progress: Progress = silent) -> Scores:
        probabilities = np.empty_like(self.targets)
        names = np.unique(folds.of_rows)
        stage = f"Scoring the {recipe} recipe"
        progress(stage, 0, len(names))
        for done, fold in enumerate(names, 1):
            held = folds.of_rows == fold
            probabilities[held] = self.hold_out(recipe, held)
            progress(stage, done, len(names))
        return Scores(self.schema, probabilities, self.targets)
