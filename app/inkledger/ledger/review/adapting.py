"""Corrects a model by the answers about the very ledgers that it is to label."""

import numpy as np

from inkledger.budget.hyperparameters import Hyperparameters
from inkledger.budget.learning.adapt import Lesson, lesson_of, unreported
from inkledger.budget.model.adapted import Adapted
from inkledger.budget.model.features import Features, Lines
from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.targets import targets_of
from inkledger.budget.model.trust import Evidence, Trust, Weights
from inkledger.budget.taxonomy import Answers, Rows
from inkledger.ledger.review.votes import label_sums

# For answers about the very file that will be predicted, where every line is of the same district.
REVIEW_RATE = 1.8
REVIEW_TRUST = Trust(np.zeros(1), np.array([Weights(1, 1, 1, 0.01)]))
# The answers speak for a class once the prior gave one of their lines this much of it.
COVERING_BELIEF = np.float32(0.25)


class Reviewed(Adapted):
    """Adapted to answers that need not be a fair sample of their file.

    If only custodians were answered, all that they share with other lines, such as a school's name,
    points to their class. So the correction counts, label by label, as far as the prior saw
    something like this line among the answered ones, or as far as the wording is theirs.
    """

    def __init__(self, model: Adapted, lesson: Lesson) -> None:
        super().__init__(
            model.prior, model.operating, model.network, model.trust, model.habit, model.shares
        )
        implied = self.operating.targets_if_operating(lesson.targets, self.schema)
        answered = label_sums(lesson.targets + implied, self.schema) > 0
        self._covered = np.minimum((lesson.beliefs * answered).max(axis=0) / COVERING_BELIEF, 1)

    def evidence(self, features: Features, beliefs: Floats) -> Evidence:
        evidence = super().evidence(features, beliefs)
        # Squared, so that only a firm belief holds out against the answers.
        uncovered = label_sums(beliefs**2 * (1 - self._covered), self.schema)
        reach = 1 - uncovered * (1 - evidence.familiarity[:, None] ** 2)
        return evidence._replace(correction=evidence.correction * reach)


def adapt(predictor: Predictor, rows: Rows, answers: Answers) -> Predictor:
    """A new predictor for the district that gave the answers. `predictor` is left as it was."""
    targets = targets_of(predictor.schema, answers)
    if not targets.any():
        return predictor
    lesson = lesson_of(predictor, Lines(predictor.schema, rows), targets, Hyperparameters())
    return Reviewed(lesson.learn(REVIEW_RATE, lesson.passes, REVIEW_TRUST, unreported), lesson)
