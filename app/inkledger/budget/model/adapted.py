"""A prior, corrected by what a district's own answers taught."""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import Features, Lines
from inkledger.budget.model.network import Floats, Network
from inkledger.budget.model.operating import OperatingRule
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.trust import Evidence, Trust, wording_of
from inkledger.store.trained import State


class Adapted(Predictor):
    def __init__(
        self,
        prior: Predictor,
        operating: OperatingRule,
        network: Network,
        trust: Trust,
        habit: Floats,
        shares: Floats,
    ) -> None:
        super().__init__(prior.schema)
        self.prior = prior
        self.operating = operating
        self.network = network
        self.trust = trust
        self.habit = habit
        self.shares = shares
        self.units = prior.units

    def probabilities(self, lines: Lines) -> Floats:
        evidence = self.evidence(lines.features, self.prior.probabilities(lines))
        probabilities = self.trust.blend(evidence, self.operating, self.edges)
        if self.schema.text:
            probabilities[~lines.features.has_words] = self.shares
        return probabilities

    def evidence(self, features: Features, beliefs: Floats) -> Evidence:
        correction, known = self.network.read(features)
        whole = np.maximum(wording_of(features.counts), max(self.trust.least_wording, 1))
        return Evidence(beliefs, self.habit, correction, np.divide(wording_of(known), whole))

    def known_keys(self) -> NDArray[np.int64]:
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
