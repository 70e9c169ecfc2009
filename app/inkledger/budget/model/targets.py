"""Answers as an array that lines up with the probabilities."""

import numpy as np

from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Answers, Schema
from inkledger.errors import InputError, closest, excerpt


def targets_of(schema: Schema, answers: Answers) -> Floats:
    """Shape (rows, columns): 1 under each answer, and 0 throughout a label that has none."""
    targets = np.zeros((len(answers), len(schema.columns)), np.float32)
    for label, names in schema.classes.items():
        columns = {name: column for column, name in enumerate(names, schema.slices[label].start)}
        for row, answer in enumerate(answers):
            name = answer.get(label)
            if name in columns:
                targets[row, columns[name]] = 1
            elif name:
                raise InputError(
                    f"Row {row} has {excerpt(name)} under {label}, which is not one of its "
                    f"classes. The closest is {closest(str(name), names)!r}.",
                    row=row,
                    field=label,
                )
    return targets


def frequencies(schema: Schema, targets: Floats, prior: Floats | None = None) -> Floats:
    """Each class's share of its label, with one more answer spread evenly, or as `prior` has it."""
    counts = targets.sum(axis=0, dtype=np.float64)
    for part in schema.slices.values():
        spread = 1 / len(counts[part]) if prior is None else prior[part]
        counts[part] = (counts[part] + spread) / (counts[part].sum() + 1)
    return np.asarray(counts, np.float32)
