"""Corrects the model's chances by the answers about the very ledgers that it is labelling.

It is logistic regression on top of the model, in which like wordings get like corrections. What
all wordings share is the district's habit, which the first few answers show.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.convention import ORDINARY
from inkledger.budget.model.network import Floats, softmax
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.taxonomy import NO_LABEL, Schema
from inkledger.ledger.plan import Role
from inkledger.ledger.review.answers import NONE
from inkledger.ledger.review.duplicates import Indices
from inkledger.ledger.review.likeness import ALL, COLUMNS, PHRASES, WORDS, Likeness
from inkledger.ledger.review.votes import label_sums

# The variance of a correction's logits that each aspect brings, set with
# scripts/bench/review_accuracy.py.
VARIANCES = {ALL: 3.0, WORDS: 10.0, PHRASES: 14.0, COLUMNS: 6.0}
# Most labels have a column that says the most about them.
TELLING: dict[tuple[str, ...], dict[str, float]] = {
    ("Function", "Use"): {Role.JOB: 10, Role.PLACE: 5},
    ("Object_Type",): {Role.OBJECT: 10},
    ("Position_Type",): {Role.JOB: 20},
    ("Reporting", "Sharing"): {Role.PLACE: 10, COLUMNS: 20},
}
# No class is so unlikely that a few answers cannot bring it back.
LEAST_CHANCE = np.float32(5e-4)
STEPS = 15
MOST_LESSONS = 1500  # Past this, it learns from an even sample of the answered wordings.


class Correction:
    def __init__(
        self,
        schema: Schema,
        likeness: Likeness,
        wordings: Indices,
        chances: Floats,
        classes: NDArray[np.int16],
    ) -> None:
        """`chances` and `classes` are the model's and a person's for the answered `wordings`."""
        sample = slice(None, None, 1 + len(wordings) // MOST_LESSONS)
        wordings, targets = wordings[sample], _targets(schema, classes[sample])
        self.blanks = _blank_habits(schema, targets)
        logits = self._logits(chances[sample])
        self.edges = np.array(schema.edges)
        aspects = {name: likeness.between(wordings, wordings, name) for name in likeness.aspects}
        # Each lesson's pull on each class, through each aspect.
        pulls = {name: np.zeros_like(targets) for name in aspects}
        for labels, variances in _alike_labels(schema).items():
            parts = [np.r_[schema.slices[label]] for label in labels]
            columns, edges = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
            answered = label_sums(targets, schema)[:, columns]
            kernel = np.sum([variances.get(name, 0) * aspects[name] for name in aspects], axis=0)
            pull = _fit(kernel, logits[:, columns], targets[:, columns], answered, edges)
            for name in pulls.keys() & variances.keys():
                pulls[name][:, columns] = variances[name] * pull
        # Only the terms of answered wordings have weights.
        self.weights = []
        for name in aspects:
            rows = likeness[name]
            rows = rows[:, np.unique(rows[wordings].indices)]
            self.weights.append((rows, rows[wordings].T @ pulls[name]))

    def apply(self, wordings: Indices, chances: Floats) -> Floats:
        logits = self._logits(chances)
        for rows, weights in self.weights:
            logits += rows[wordings] @ weights
        return softmax(logits, self.edges)

    def _logits(self, chances: Floats) -> Floats:
        chances = chances + LEAST_CHANCE
        for ordinary, blank, share in self.blanks:
            chances[:, blank] += share * chances[:, ordinary]
            chances[:, ordinary] *= 1 - share
        return np.log(chances)


def _blank_habits(schema: Schema, targets: Floats) -> list[tuple[int, int, float]]:
    """Where the convention has a class for an ordinary line, how often the answers give it none."""
    habits = []
    for label, name in ORDINARY.items():
        if {name, NO_LABEL} <= set(schema.classes.get(label, ())):
            ordinary, blank = (schema.columns.index(f"{label}__{n}") for n in (name, NO_LABEL))
            named, blanks = targets[:, [ordinary, blank]].sum(axis=0).tolist()
            habits.append((ordinary, blank, blanks / (named + blanks + 1)))
    return habits


def _alike_labels(schema: Schema) -> dict[tuple[str, ...], dict[str, float]]:
    """The labels that have the same variances, and so are fitted together."""
    groups = defaultdict(list)
    for label in schema.classes:
        groups[next((labels for labels in TELLING if label in labels), ())].append(label)
    return {tuple(labels): VARIANCES | TELLING.get(key, {}) for key, labels in groups.items()}


def _targets(schema: Schema, classes: NDArray[np.int16]) -> Floats:
    targets = np.zeros((len(classes), len(schema.columns)), np.float32)
    rows, labels = np.nonzero(classes != NONE)
    targets[rows, np.take(schema.edges, labels) + classes[rows, labels]] = 1
    return operating_rule(schema).targets_if_operating(targets, schema)


def _fit(
    kernel: Floats, logits: Floats, targets: Floats, answered: Floats, edges: NDArray[np.int64]
) -> Floats:
    """The pulls at which each lesson's is its remaining error, by accelerated Newton-like steps."""
    # A probability's slope is at most a quarter.
    step = np.linalg.inv(np.eye(len(kernel), dtype=np.float32) + kernel / 4)
    pull = ahead = np.zeros_like(targets)
    for count in range(STEPS):
        errors = targets - answered * softmax(np.ascontiguousarray(logits + kernel @ ahead), edges)
        last, pull = pull, ahead + step @ (errors - ahead)
        ahead = pull + np.float32(count / (count + 3)) * (pull - last)
    return pull
