"""Corrects the model's chances by the answers about the very ledgers that it is labelling.

It is logistic regression on top of the model, in which like wordings get like corrections. What
all wordings share is the district's habit, which the first few answers show.
"""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.convention import ORDINARY
from inkledger.budget.model.network import Floats, softmax
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.taxonomy import NO_LABEL, Schema
from inkledger.ledger.review.answers import NONE
from inkledger.ledger.review.duplicates import Indices
from inkledger.ledger.review.votes import label_sums
from inkledger.ledger.review.wordings import Wordings

# No class is so unlikely that a few answers cannot bring it back.
LEAST_CHANCE = np.float32(5e-4)
STEPS = 15
MOST_LESSONS = 1500  # Past this, it learns from an even sample of the answered wordings.


class Correction:
    def __init__(
        self, wordings: Wordings, answered: Indices, chances: Floats, classes: NDArray[np.int16]
    ) -> None:
        """`chances` and `classes` are the model's and a person's for the `answered` wordings."""
        schema, sample = wordings.schema, slice(None, None, 1 + len(answered) // MOST_LESSONS)
        answered, targets = answered[sample], _targets(schema, classes[sample])
        self.edges, self.blanks = np.array(schema.edges), _blank_habits(schema, targets)
        # Only the terms of answered wordings have weights.
        traits = wordings.likeness.traits
        self.traits = traits[:, np.unique(traits[answered].indices)]
        lessons, logits = self.traits[answered], self._logits(chances[sample])
        kernel, is_given = (lessons @ lessons.T).toarray(), label_sums(targets, schema)
        # A probability's slope is at most a quarter.
        step = np.linalg.inv(np.eye(len(kernel), dtype=np.float32) + kernel / 4)
        # Accelerated Newton-like steps, until each lesson's pull is its remaining error.
        pull: Floats = np.zeros_like(targets)
        ahead = pull
        for count in range(STEPS):
            errors: Floats = targets - is_given * softmax(logits + kernel @ ahead, self.edges)
            last, pull = pull, ahead + step @ (errors - ahead)
            ahead = pull + np.float32(count / (count + 3)) * (pull - last)
        self.weights = lessons.T @ pull

    def apply(self, wordings: Indices, chances: Floats) -> Floats:
        return softmax(self._logits(chances) + self.traits[wordings] @ self.weights, self.edges)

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


def _targets(schema: Schema, classes: NDArray[np.int16]) -> Floats:
    targets = np.zeros((len(classes), len(schema.columns)), np.float32)
    rows, labels = np.nonzero(classes != NONE)
    targets[rows, np.take(schema.edges, labels) + classes[rows, labels]] = 1
    return operating_rule(schema).targets_if_operating(targets, schema)
