"""Turns the answers on single lines into what they say of each wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Schema
from inkledger.ledger.review.answers import NONE, Answers
from inkledger.ledger.review.duplicates import Indices, distinct
from inkledger.ledger.review.wordings import Wordings


@dataclass(frozen=True)
class Votes:
    schema: Schema
    wordings: Indices  # Those with an answer, in order.
    shares: Floats  # (wordings, columns): each class's share of the answers under its label.

    @cached_property
    def unanimous(self) -> NDArray[np.int16]:
        """The class that all of a wording's answers give under each label, or NONE."""
        return only_classes(self.shares > 0, self.schema)


def count_votes(wordings: Wordings, answers: Sequence[Answers]) -> tuple[Wordings, Votes]:
    """`answers` has those of each file. A line that cannot speak for its wording gets its own."""
    pairs = zip(wordings.of_line, answers, strict=True)
    voters = np.concatenate([of_line[given.lines] for of_line, given in pairs])
    classes = np.concatenate([given.classes for given in answers])
    is_blank = wordings.is_blank[voters]
    is_contested = (classes != NONE) & (classes != agreed(voters, classes, len(wordings))[voters])
    apart = np.flatnonzero(is_blank | is_contested.any(axis=1))

    settled = voters.copy()
    if len(apart):
        firsts, copy = distinct(
            pl.DataFrame(np.column_stack([voters, classes])[apart], orient="row")
        )
        settled[apart] = len(wordings) + copy
        of_line = [each.copy() for each in wordings.of_line]
        parts = np.split(settled, np.cumsum(list(map(len, answers)))[:-1])
        for each, given, part in zip(of_line, answers, parts, strict=True):
            each[given.lines] = part
        wordings = wordings.with_copies(voters[apart[firsts]], of_line)

    schema = wordings.schema
    voters = np.concatenate([voters[~is_blank], settled[apart]])
    classes = np.concatenate([classes[~is_blank], classes[apart]])
    answered, position = np.unique(voters, return_inverse=True)
    counts = np.zeros((len(answered), len(schema.columns)), np.float32)
    rows, labels = np.nonzero(classes != NONE)
    np.add.at(counts, (position[rows], np.take(schema.edges, labels) + classes[rows, labels]), 1)
    counts /= np.maximum(label_sums(counts, schema), 1)
    return wordings, Votes(schema, answered, counts)


def agreed(sets: Indices, classes: NDArray[np.int16], size: int) -> NDArray[np.int16]:
    """For each set and label, the class that all of its answers give, or NONE."""
    highest = np.full((size, classes.shape[1]), NONE, np.int16)
    np.maximum.at(highest, sets, classes)
    rows, labels = np.nonzero((classes != NONE) & (classes != highest[sets]))
    highest[sets[rows], labels] = NONE
    return highest


def only_classes(possible: NDArray[np.bool_], schema: Schema) -> NDArray[np.int16]:
    """Under each label, the class that alone is possible, or NONE."""
    parts = [possible[:, part] for part in schema.slices.values()]
    found = [np.where(part.sum(axis=1) == 1, part.argmax(axis=1), NONE) for part in parts]
    return np.column_stack(found).astype(np.int16)


def label_sums(values: Floats, schema: Schema) -> Floats:
    """Under each class, the sum over its label."""
    sums = np.add.reduceat(values, schema.edges[:-1], axis=1)
    return np.repeat(sums, np.diff(schema.edges), axis=1)
