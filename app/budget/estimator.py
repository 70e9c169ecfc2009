"""The recipes as scikit-learn estimators."""

import math
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from app.budget.features import Lines
from app.budget.metrics import Scores
from app.budget.network import Floats
from app.budget.predictor import Predictor
from app.budget.priors import Starter
from app.budget.recipes import DEFAULT, STARTER, fit, restore
from app.budget.targets import targets_of
from app.budget.taxonomy import STANDARD, Rows, Schema
from app.budget.training import train_builtin
from app.errors import InputError, closest, excerpt

# Names for the column of ids, as a CSV file and pandas have them.
IGNORED = {"id", "", "Unnamed: 0", *STANDARD.classes}
# A table with all of these is read by its fields alone, whatever else it holds.
COMPETITION_FIELDS = set(STANDARD.text) - {"text"}


def budget_pipeline(
    recipe: str = DEFAULT, schema: Schema = STANDARD, starter: Starter | None = None
) -> Pipeline:
    """Takes a data frame, mappings or strings as `X`, and a data frame or mappings as `y`."""
    classifier = BudgetClassifier(recipe, schema, starter)
    return Pipeline([("rows", RowReader(schema)), ("classifier", classifier)])


def fitted_pipeline(recipe: str, predictor: Predictor) -> Pipeline:
    prior = getattr(predictor, "prior", predictor)
    pipeline = budget_pipeline(
        recipe, predictor.schema, prior if isinstance(prior, Starter) else None
    )
    pipeline[-1].predictor_ = predictor
    return pipeline


class RowReader(TransformerMixin, BaseEstimator):
    """Keeps a schema's fields, as text and numbers. A bare string is a row's last text field."""

    def __init__(self, schema: Schema = STANDARD) -> None:
        self.schema = schema

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> list[dict[str, Any]]:
        readers = dict.fromkeys(self.schema.text, _text) | dict.fromkeys(self.schema.numeric, float)
        rows = []
        for at, record in enumerate(_records(X, self.schema.text[-1:])):
            if not COMPETITION_FIELDS.issubset(record):
                self._check_names(record, readers, at)
            row = {}
            for field, value in record.items():
                if field in readers and value is not None:
                    try:
                        row[field] = readers[field](value)
                    except (TypeError, ValueError, OverflowError):
                        message = f"Row {at} has {excerpt(value)} under {field}, not a number."
                        raise InputError(message, row=at, field=field) from None
            rows.append(row)
        return rows

    def _check_names(self, record: Mapping[str, Any], fields: Collection[str], at: int) -> None:
        """As in a request, ids and labels are ignored, and any other unknown name is a mistake."""
        for name in record:
            if name not in fields and name not in self.schema.classes and name not in IGNORED:
                raise InputError(
                    f"Row {at} has {excerpt(name)}, which is not a field. "
                    f"The closest is {closest(str(name), fields)!r}.",
                    row=at,
                    field=str(name),
                )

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
        self, recipe: str = DEFAULT, schema: Schema = STANDARD, starter: Starter | None = None
    ) -> None:
        self.recipe = recipe
        self.schema = schema
        self.starter = starter

    @property
    def classes_(self) -> NDArray[np.str_]:
        """The `Label__Class` name of each column of `predict_proba`."""
        return np.array(self.predictor_.schema.columns)

    def fit(self, X: Rows, y: Any) -> Self:
        lines, targets = Lines(self.schema, X), self._targets(X, y)
        self.predictor_ = fit(self.recipe, lines, targets, lambda: self.starter or _built_starter())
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
        records.append({name: None if _is_missing(cell) else cell for name, cell in cells})
    return records


def _is_missing(cell: Any) -> bool:
    return cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell))


def _text(value: Any) -> str:
    # pandas turns a column of codes into floats as soon as one is missing.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@cache
def _built_starter() -> Starter:
    return cast(Starter, restore(STARTER, train_builtin().state))
