"""A line that is not operating has no other label, so the others are learnt as if it were."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.kernels import kernel
from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import NO_LABEL, STATUS, Schema

OPERATING = "Operating_Status__PreK-12 Operating"
# The share of answers that may break the rule before a label is let off it.
TOLERATED = 0.05


class OperatingRule(NamedTuple):
    """With no spans, the rule changes nothing."""

    operating: int
    # For each label under the rule: its first column, its end, and the column of NO_LABEL.
    spans: NDArray[np.int64]

    def apply(self, if_operating: Floats) -> Floats:
        """Turn probabilities given an operating line into plain ones, in place."""
        _apply(if_operating, self.operating, self.spans)
        return if_operating

    def logits_if_operating(self, probabilities: Floats) -> Floats:
        """The reverse of `apply`, up to a constant for each label."""
        shares = probabilities.copy()
        _remove(shares, self.operating, self.spans)
        return np.log(shares, out=shares)

    def targets_if_operating(self, targets: Floats, schema: Schema) -> Floats:
        """A line counts towards the other labels as far as it is operating."""
        if not len(self.spans):
            return targets
        targets = targets.copy()
        answered = targets[:, schema.slices[STATUS]].sum(axis=1)
        outside = answered - targets[:, self.operating]
        for start, stop, blank in self.spans:
            has_a_class = targets[:, start:stop].sum(axis=1) > targets[:, blank]
            targets[has_a_class & (answered == 0), self.operating] = 1
            targets[:, blank] = np.maximum(targets[:, blank] - outside, 0)
        return targets


def operating_rule(schema: Schema, targets: Floats | None = None) -> OperatingRule:
    """The rule over those of the schema's labels whose answers, if any, keep it."""
    if OPERATING not in schema.columns:
        return OperatingRule(0, np.empty((0, 3), np.int64))
    operating = schema.columns.index(OPERATING)
    if targets is None:
        targets = np.empty((0, len(schema.columns)), np.float32)
    outside = targets[targets[:, schema.slices[STATUS]].sum(axis=1) > targets[:, operating]]
    spans = []
    for label, part in schema.slices.items():
        if label != STATUS and NO_LABEL in schema.classes[label]:
            blank = part.start + schema.classes[label].index(NO_LABEL)
            if outside[:, blank].sum() >= (1 - TOLERATED) * outside[:, part].sum():
                spans.append((part.start, part.stop, blank))
    return OperatingRule(operating, np.array(spans, np.int64).reshape(-1, 3))


@kernel
def _apply(probabilities: Floats, operating: int, spans: NDArray[np.int64]) -> None:
    for row in range(len(probabilities)):
        inside = probabilities[row, operating]
        for label in range(len(spans)):
            for column in range(np.uint64(spans[label, 0]), np.uint64(spans[label, 1])):
                probabilities[row, column] *= inside
            probabilities[row, spans[label, 2]] += np.float32(1) - inside


@kernel
def _remove(shares: Floats, operating: int, spans: NDArray[np.int64]) -> None:
    for row in range(len(shares)):
        inside = shares[row, operating]
        for blank in spans[:, 2]:
            # A model without the rule may give NO_LABEL less than the rule asks.
            shares[row, blank] = max(shares[row, blank] - (1 - inside), 1e-4 * inside)
