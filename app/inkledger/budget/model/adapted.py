"""The default recipe: a prior, corrected by a user's rows as far as a line resembles them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import Counts, Features, FeatureType, Keys, Lines
from inkledger.budget.model.network import Floats, Network, by_type, softmax
from inkledger.budget.model.operating import OperatingRule
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.priors import Prior, restore_prior
from inkledger.budget.taxonomy import Schema
from inkledger.store.trained import State

# Districts share their words. They differ in their phrases, and in where they put them.
TELLING = by_type(
    {FeatureType.WORD_IN_FIELD: 1.0, FeatureType.PHRASE: 1.0, FeatureType.PHRASE_PAIR: 1.0}
)


class Weights(NamedTuple):
    prior: float  # Of the prior's logits.
    habit: float  # Of the mean correction: mostly the training districts' way of labelling.
    particular: float  # Of the rest of the correction, which the line's own words bring.
    doubt: float  # The share of the probability that is left to the prior alone.


class Evidence(NamedTuple):
    """What there is to go on. The first three have shape (rows, columns), or broadcast to it."""

    prior: Floats
    habit: Floats
    correction: Floats
    familiarity: Floats  # The share of each row's telling wording that training saw.


@dataclass(frozen=True)
class Trust:
    """`Weights` at a few levels of familiarity, interpolated between them."""

    levels: NDArray[np.float64]
    weights: NDArray[np.float64]  # (levels, 4)
    # A line with less wording than this is unlike the training rows, even if all of it is known.
    least_wording: float = 0.0

    def blend(
        self, evidence: Evidence, operating: OperatingRule, edges: NDArray[np.int64]
    ) -> Floats:
        prior, habit, correction, familiarity = evidence
        at_rows = [np.interp(familiarity, self.levels, weight) for weight in self.weights.T]
        of = Weights(*np.array(at_rows, np.float32)[:, :, None])
        logits = of.prior * operating.logits_if_operating(prior)
        logits += (of.habit - of.particular) * habit
        logits += of.particular * correction
        corrected = operating.apply(softmax(logits, edges))
        return np.asarray(corrected + of.doubt * (prior - corrected))


@dataclass(eq=False)
class Adapted(Predictor):
    schema: Schema
    prior: Prior
    operating: OperatingRule
    network: Network
    trust: Trust
    habit: Floats
    shares: Floats | None  # For a line with no words, unless such lines were learnt.

    def probabilities(self, lines: Lines) -> Floats:
        evidence = self.evidence(lines.features, self.prior.probabilities(lines))
        probabilities = self.trust.blend(evidence, self.operating, self.edges)
        if self.schema.text and self.shares is not None:
            probabilities[~lines.features.has_words] = self.shares
        return probabilities

    def evidence(self, features: Features, beliefs: Floats) -> Evidence:
        correction, known = self.network.read(features)
        whole = np.maximum(wording_of(features.counts), max(self.trust.least_wording, 1))
        return Evidence(beliefs, self.habit, correction, np.divide(wording_of(known), whole))

    def known_keys(self) -> Keys:
        return np.concatenate([self.prior.known_keys(), self.network.keys])

    def state(self) -> State:
        return {
            "prior": self.prior.state(),
            "gate": self.operating._asdict(),
            "network": self.network.state(),
            "trust": vars(self.trust),
            "habit": self.habit,
            "shares": self.shares,
        }


def restore_adapted(schema: Schema, state: State) -> Adapted:
    prior, operating = restore_prior(schema, state["prior"]), OperatingRule(**state["gate"])
    network, trust = Network(**state["network"]), Trust(**state["trust"])
    return Adapted(schema, prior, operating, network, trust, state["habit"], state["shares"])


def wording_of(counts: Counts | Floats) -> Floats:
    """How many telling features each row has."""
    return np.asarray(counts @ TELLING, np.float32)
