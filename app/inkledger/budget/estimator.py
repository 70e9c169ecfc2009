"""The recipes as scikit-learn estimators."""

import sys
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from inkledger.budget.built_in import shipped_starter
from inkledger.budget.hyperparameters import Hyperparameters
from inkledger.budget.learning.recipes import Recipe
from inkledger.budget.model.features import Lines
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.priors import Starter
from inkledger.budget.model.recipes import DEFAULT, STARTER
from inkledger.budget.outputs import Outputs, TargetError, as_text, outputs_of, records
from inkledger.budget.rows import ID, Row, RowChecker
from inkledger.budget.taxonomy import STANDARD, Rows, Schema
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
    pipeline[-1].outputs_ = Outputs(predictor.schema)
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
        for at, record in enumerate(records(X, self.schema.text[-1:])):
            row = {
                field: _number(value) if field in self.schema.numeric else as_text(value)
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
    """Gives rows a probability for each class of each label. `Outputs` lists the forms of `y`.

    `starter` is the default recipe's prior, where it is not the shipped one.
    """

    predictor_: Predictor
    outputs_: Outputs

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
        C: float = Hyperparameters.C,
        trees: int = Hyperparameters.trees,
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
    def classes_(self) -> Any:
        """What each column of `predict_proba` stands for."""
        return self.outputs_.classes

    def fit(self, X: Rows, y: Any) -> Self:
        outputs = outputs_of(self.schema, y)
        chosen = {field.name: getattr(self, field.name) for field in fields(Hyperparameters)}
        recipe = Recipe(self.recipe, Hyperparameters(**chosen))
        lines, targets = Lines(outputs.schema, X), outputs.targets(_same_length(X, y))
        self.predictor_ = recipe.fit(lines, targets, lambda: self.starter or shipped_starter())
        self.outputs_ = outputs
        return self

    def predict_proba(self, X: Rows) -> Any:
        check_is_fitted(self)
        return self.outputs_.probabilities(self.predictor_.predict_proba(X))

    def predict(self, X: Rows) -> NDArray[Any]:
        """The likeliest classes, in the form of `y`."""
        check_is_fitted(self)
        return self.outputs_.likeliest(self.predictor_.predict_proba(X))

    def score(self, X: Rows, y: Any) -> float:
        """The mean accuracy of the labels, each on the rows that answer it."""
        return self.outputs_.accuracy(self.predict(X), _same_length(X, y))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.dict = True
        tags.target_tags.multi_output = True
        return tags


def _same_length(X: Rows, y: Any) -> Any:
    if len(y if hasattr(y, "__len__") else (y := np.asarray(y))) != len(X):
        raise TargetError(f"There are {len(X):,} rows but {len(y):,} answers.")
    return y


def _number(value: Any) -> Any:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return value  # The checker names it.
