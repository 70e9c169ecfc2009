"""The forms that scikit-learn gives `y`, and predictions in the same form."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets

from inkledger.budget.model.network import Floats
from inkledger.budget.model.targets import targets_of
from inkledger.budget.taxonomy import Schema
from inkledger.errors import InputError, excerpt


class TargetError(InputError, ValueError):
    """`y` cannot be used. scikit-learn expects a `ValueError`."""


@dataclass(frozen=True)
class Outputs:
    """`y` names the schema's labels: a data frame, or mappings. It may leave any out."""

    schema: Schema

    @property
    def classes(self) -> Any:
        return np.array(self.schema.columns)

    def answers(self, y: Any) -> list[dict[str, Any]]:
        answers = records(y, tuple(self.schema.classes))
        _check_labels(set().union(*answers), self.schema)
        return answers

    def targets(self, y: Any) -> Floats:
        return targets_of(self.schema, self.answers(y))

    def probabilities(self, shares: Floats) -> Any:
        return shares

    def likeliest(self, shares: Floats) -> NDArray[Any]:
        labels = zip(self.schema.classes.values(), self.schema.slices.values(), strict=True)
        return np.column_stack(
            [np.take(names, shares[:, at].argmax(axis=1)) for names, at in labels]
        )

    def accuracy(self, predicted: NDArray[Any], y: Any) -> float:
        pairs = list(zip(self.answers(predicted), self.answers(y), strict=True))
        right = [
            [found[label] == true[label] for found, true in pairs if true.get(label) is not None]
            for label in self.schema.classes
        ]
        return float(np.mean([np.mean(each) for each in right if each]))


class Indicators(Outputs):
    """`y` has a column of 0 and 1 for a `Label__Class`, as `pandas.get_dummies` makes them."""

    def answers(self, y: Any) -> list[dict[str, Any]]:
        cells = [(label, name) for label, names in self.schema.classes.items() for name in names]
        if hasattr(y, "columns"):  # It may leave out the classes that no row has.
            cells = [cells[self.schema.columns.index(column)] for column in y.columns]
        return [dict(cells[at] for at in np.flatnonzero(row)) for row in np.asarray(y)]

    def likeliest(self, shares: Floats) -> NDArray[Any]:
        named = Outputs(self.schema)
        return named.targets(named.likeliest(shares)).astype(int)


@dataclass(frozen=True)
class Plain(Outputs):
    """`y` is a column of classes of any type, or an array of several. It decides the classes."""

    found: tuple[NDArray[Any], ...]
    is_flat: bool

    @property
    def classes(self) -> Any:
        return self.found[0] if self.is_flat else list(self.found)

    def answers(self, y: Any) -> list[dict[str, Any]]:
        rows = records(_columns(y).T, tuple(self.schema.classes))
        return [
            {label: as_text(cell) for label, cell in row.items() if cell is not None}
            for row in rows
        ]

    def probabilities(self, shares: Floats) -> Any:
        parts = self._parts(shares)
        return parts[0] if self.is_flat else parts

    def likeliest(self, shares: Floats) -> NDArray[Any]:
        pairs = zip(self.found, self._parts(shares), strict=True)
        columns = [classes[part.argmax(axis=1)] for classes, part in pairs]
        return columns[0] if self.is_flat else np.column_stack(columns)

    def _parts(self, shares: Floats) -> list[NDArray[np.float64]]:
        parts = []
        for (label, names), classes in zip(self.schema.classes.items(), self.found, strict=True):
            columns = [names.index(as_text(each)) for each in classes]
            part = shares[:, self.schema.slices[label]][:, columns].astype(np.float64)
            parts.append(part / part.sum(axis=1, keepdims=True))
        return parts


def outputs_of(schema: Schema, y: Any) -> Outputs:
    if y is None:
        raise TargetError("This classifier requires y to be passed, but the target y is None.")
    if hasattr(y, "columns"):
        return Indicators(schema) if {*y.columns} <= {*schema.columns} else Outputs(schema)
    columns = _columns(y)
    if not columns.size or isinstance(columns[0, 0], Mapping):
        return Outputs(schema)
    found = tuple(np.unique([cell for cell in each if not _is_missing(cell)]) for each in columns)
    is_flat = np.asarray(y, object).ndim == 1
    if (
        not is_flat
        and len(found) == len(schema.columns)
        and all({*each} <= {0, 1} for each in found)
    ):
        return Indicators(schema)
    # A column whose classes are all one label's is that label, so that the starter can help.
    unused = dict(
        sorted(schema.classes.items(), key=lambda item: item[0] != getattr(y, "name", ""))
    )
    classes = {}
    for position, values in enumerate(found):
        check_classification_targets(values.repeat(3))  # Repeated, or it warns that none repeats.
        names = tuple(as_text(value) for value in values)
        label = next((label for label, known in unused.items() if {*names} <= {*known}), None)
        classes[label or f"y{position}"] = unused.pop(label) if label else names
    if not is_flat and list(classes) == list(schema.classes):
        return Outputs(schema)
    return Plain(replace(schema, classes=classes), found, is_flat)


def _check_labels(names: set[str], schema: Schema) -> None:
    """Other columns are left alone, unless one misspells a label that is missing."""
    missing = {label.casefold(): label for label in schema.classes if label not in names}
    for name in sorted(names - {*schema.classes, *schema.fields}):
        if near := get_close_matches(name[:100].casefold(), missing, n=1, cutoff=0.8):
            raise TargetError(f"{excerpt(name)} is not a label. Did you mean {missing[near[0]]}?")
    if names and names.isdisjoint(schema.classes):
        raise TargetError(
            f"y has none of the labels {', '.join(schema.classes)}, and no Label__Class columns. "
            "Give labels of your own as one column, or as an array."
        )


def records(table: Any, fields: tuple[str, ...]) -> list[dict[str, Any]]:
    """Each row's cells by name, None if blank. Unnamed cells take the names in `fields`."""
    if isinstance(table, str | bytes | Mapping):
        raise InputError("Give a list of rows, even for one row.")
    if hasattr(table, "columns"):
        table = table.to_dicts() if hasattr(table, "to_dicts") else table.to_dict("records")
    found = []
    for row in table:
        if not isinstance(row, Mapping):
            if np.size(row) != len(fields):
                raise InputError(f"A row has {np.size(row)} unnamed cells. Give a data frame.")
            row = dict(zip(fields, np.ravel(row), strict=True))
        found.append({str(name): None if _is_missing(cell) else cell for name, cell in row.items()})
    return found


def _columns(y: Any) -> NDArray[np.object_]:
    return np.atleast_2d(np.asarray(y, object).T)


def as_text(cell: Any) -> str:
    """pandas turns a column of codes into floats as soon as one is missing."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _is_missing(cell: Any) -> bool:
    try:
        return bool(cell is None or cell != cell or cell == "")
    except TypeError:  # pandas' NA is neither equal nor unequal.
        return True
