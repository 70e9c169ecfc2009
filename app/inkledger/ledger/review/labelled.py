"""The result of labelling: one class under each label for each wording of some ledgers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import NO_LABEL, STATUS, Schema
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.agreement import NON_OPERATING
from inkledger.ledger.review.answers import Answers
from inkledger.ledger.review.duplicates import Indices
from inkledger.ledger.review.wordings import Wordings

# Good to a part in 2,000. They are most of what a ledger of many wordings holds.
Chances = NDArray[np.float16]
DOUBTFUL = 0.6  # A confidence below this is marked for a person to check.


class Basis(IntEnum):
    """What settled a class, strongest first."""

    ANSWER = 0
    CODE = 1
    MODEL = 2
    UNKNOWN = 3  # The model knows none of the line's words.


@dataclass(frozen=True)
class Classes:
    """One label's classes, as spending is added up under them."""

    names: Sequence[str]
    of_wording: NDArray[np.int16]
    probabilities: Chances  # (wordings, names)


@dataclass(frozen=True)
class Labelled:
    """A line whose own answer differs from its wording's classes is a wording of its own."""

    ledgers: Sequence[Ledger]
    predictor: Predictor  # The model under the convention, before any answer.
    wordings: Wordings
    classes: NDArray[np.int16]  # (wordings, labels)
    probabilities: Chances  # (wordings, columns of the schema)
    basis: NDArray[np.uint8]  # (wordings, labels)
    unanswered: NDArray[np.int16]  # What `classes` would be if there were no answers.
    # The rest has one item for each ledger.
    answers: Sequence[Answers]  # Its own, and those that carried from an earlier file.
    carried: Sequence[int]  # How many of its lines took their answers from an earlier file.
    notes: Sequence[Sequence[str]]

    @property
    def schema(self) -> Schema:
        return self.predictor.schema

    @property
    def of_line(self) -> Sequence[Indices]:
        """For each ledger, the wording of each of its lines."""
        return self.wordings.of_line

    @cached_property
    def confidence(self) -> Floats:
        """The probability of each chosen class. Shape: (wordings, labels)."""
        columns = self.classes + np.array(self.schema.edges[:-1])
        return np.take_along_axis(self.probabilities, columns, axis=1).astype(np.float32)

    def position(self, label: str) -> int:
        """A label's column in `classes`, `confidence` and `basis`."""
        return list(self.schema.classes).index(label)

    def of_label(self, label: str) -> Classes:
        at = self.position(label)
        return Classes(
            self.schema.classes[label],
            self.classes[:, at],
            self.probabilities[:, self.schema.slices[label]],
        )

    def spending(self, label: str) -> Classes:
        """A label's classes, with the non-operating lines moved from `NO_LABEL` to their own."""
        own = self.of_label(label)
        if NO_LABEL not in own.names or NON_OPERATING not in self.schema.classes.get(STATUS, ()):
            return own
        status = self.of_label(STATUS)
        blank, outside = own.names.index(NO_LABEL), status.names.index(NON_OPERATING)
        moved = np.minimum(status.probabilities[:, outside], own.probabilities[:, blank])
        probabilities = np.column_stack([own.probabilities, moved])
        probabilities[:, blank] -= moved
        is_outside = (own.of_wording == blank) & (status.of_wording == outside)
        of_wording = np.where(is_outside, np.int16(len(own.names)), own.of_wording)
        return Classes((*own.names, NON_OPERATING), of_wording, probabilities)
