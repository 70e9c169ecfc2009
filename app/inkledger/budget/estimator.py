"""The recipes as scikit-learn estimators."""

import math
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from inkledger.budget.hyperparameters import (
    ClassicHyperparameters,
    Hyperparameters,
)
from inkledger.budget.learning.recipes import Recipe
from inkledger.budget.model.features import Lines
from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.priors import Starter
from inkledger.budget.model.recipes import DEFAULT, STARTER, restore
from inkledger.budget.model.targets import targets_of
from inkledger.budget.rows import ID, Row, RowChecker
from inkledger.budget.taxonomy import STANDARD, Rows, Schema
from inkledger.budget.training.metrics import Scores
from inkledger.budget.training.train import train_builtin
from inkledger.errors import InputError
from inkledger.limits import Limits


def budget_pipeline(
    recipe: str = DEFAULT, schema: Schema = STANDARD, starter: Starter | None = None
) -> Pipeline:
    """Takes a data frame, mappings or strings as `X`, and a data frame or mappings as `y`."""
    classifier = BudgetClassifier(recipe, schema, starter)
    return Pipeline([("rows", RowReader(schema)), ("classifier", classifier)])


def fitted_pipeline(recipe: str, parameters: dict[str, Any], predictor: Predictor) -> Pipeline:
    prior = getattr(predictor, "prior", predictor)
    pipeline = budget_pipeline(
        recipe, predictor.schema, prior if isinstance(prior, Starter) else None
    )
    if recipe != STARTER:  # Its own are those of a build, which no fit repeats.
        pipeline[-1].set_params(**parameters)
    pipeline[-1].predictor_ = predictor
    return pipeline


class RowReader(TransformerMixin, BaseEstimator):
    """Keeps a schema's fields, as text and numbers. A bare string is a row's last text field."""

    def __init__(self, schema: Schema = STANDARD) -> None:
        self.schema = schema

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> list[Row]:
        checker = RowChecker(self.schema, Limits(max_field_characters=sys.maxsize))
        rows = []
        for at, record in enumerate(_records(X, self.schema.text[-1:])):
            row = {
                field: _number(value) if field in self.schema.numeric else _text(value)
                for field, value in checker.by_field(record, at).items()
                if value is not None and field != ID
            }
            rows.append(checker.check_values(row, at))
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class BudgetClassifier(ClassifierMixin, BaseEstimator):
    """Gives rows a probability for each class of each label.

    `starter` is the default recipe's prior. Without one, it is built once in each process.
    """

    predictor_: Predictor

    def __init__(
        self,
        recipe: str = DEFAULT,
        schema: Schema = STANDARD,
        starter: Starter | None = None,
        *,
        hidden_units: int = Hyperparameters.hidden_units,
        passes: int = Hyperparameters.passes,
        max_features: int = Hyperparameters.max_features,
        learning_rate: float | None = Hyperparameters.learning_rate,
        C: float = ClassicHyperparameters.C,
        trees: int = ClassicHyperparameters.trees,
    ) -> None:
        self.recipe = recipe
        self.schema = schema
        self.starter = starter
        self.hidden_units = hidden_units
        self.passes = passes
        self.max_features = max_features
        self.learning_rate = learning_rate
        self.C = C
        self.trees = trees

    @property
    def classes_(self) -> NDArray[np.str_]:
        """The `Label__Class` name of each column of `predict_proba`."""
        return np.array(self.predictor_.schema.columns)

    def fit(self, X: Rows, y: Any) -> Self:
        lines, targets = Lines(self.schema, X), self._targets(X, y)
        default = Hyperparameters(
            self.hidden_units, self.passes, self.max_features, self.learning_rate
        )
        recipe = Recipe(self.recipe, default, ClassicHyperparameters(self.C, self.trees))
        self.predictor_ = recipe.fit(lines, targets, lambda: self.starter or _built_starter())
        return self

    def predict_proba(self, X: Rows) -> Floats:
        """Shape (rows, columns)."""
        check_is_fitted(self)
        return self.predictor_.predict_proba(X)

    def predict(self, X: Rows) -> NDArray[np.str_]:
        """The likeliest classes, shape (rows, labels)."""
        probabilities = self.predict_proba(X)
        return np.column_stack(
            [
                np.take(names, probabilities[:, self.schema.slices[label]].argmax(axis=1))
                for label, names in self.schema.classes.items()
            ]
        )

    def score(self, X: Rows, y: Any) -> float:
        """The mean accuracy of the labels."""
        return Scores(self.schema, self.predict_proba(X), self._targets(X, y)).summary()["accuracy"]

    def _targets(self, X: Rows, y: Any) -> Floats:
        answers = _records(y, tuple(self.schema.classes))
        if len(answers) != len(X):
            raise InputError(f"There are {len(X):,} rows but {len(answers):,} answers.")
        return targets_of(self.schema, answers)


def _records(table: Any, fields: tuple[str, ...]) -> list[dict[str, Any]]:
    """Each row's cells by name, None if blank. Unnamed cells take the names in `fields`."""
    if isinstance(table, str | bytes | Mapping):
        raise InputError("Give a list of rows, even for one row.")
    records = []
    for row in table.to_dict("records") if hasattr(table, "columns") else table:
        cells = row.items() if isinstance(row, Mapping) else zip(fields, np.ravel(row), strict=True)
        records.append({str(name): None if _is_missing(cell) else cell for name, cell in cells})
    return records


def _is_missing(cell: Any) -> bool:
    return cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell))


def _number(value: Any) -> Any:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return value  # The checker names it.


def _text(value: Any) -> str:
    # pandas turns a column of codes into floats as soon as one is missing.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@cache
def _built_starter() -> Starter:
    return cast(Starter, restore(STARTER, train_builtin().state))
