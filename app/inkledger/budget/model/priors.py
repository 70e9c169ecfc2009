"""What is believed before a user's own rows are seen: the starter, or the class frequencies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import Keys, Lines
from inkledger.budget.model.network import Floats, Network, softmax
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import CLASSES, STANDARD, Schema
from inkledger.store.trained import State

EDGES = np.array(STANDARD.edges)
OPERATING = operating_rule(STANDARD)


@dataclass(eq=False)
class Frequencies(Predictor):
    schema: Schema
    shares: Floats

    def probabilities(self, lines: Lines) -> Floats:
        return np.tile(self.shares, (len(lines.rows), 1))

    def known_keys(self) -> Keys:
        return np.empty(0, np.int64)

    def state(self) -> State:
        return {"shares": self.shares}


@dataclass(eq=False)
class Starter(Predictor):
    schema: Schema  # It may have other fields, and only some of the standard labels.
    network: Network
    shares: Floats

    @cached_property
    def columns(self) -> NDArray[np.intp]:
        """Where the schema's columns are among the network's."""
        return np.array([STANDARD.columns.index(name) for name in self.schema.columns])

    def probabilities(self, lines: Lines) -> Floats:
        logits, _ = self.network.read(lines.features)
        logits[~lines.features.has_words] = 0
        logits += np.log(self.shares)
        shares = OPERATING.apply(softmax(logits, EDGES))
        is_whole = self.schema.columns == STANDARD.columns
        return shares if is_whole else shares.take(self.columns, axis=1)

    def known_keys(self) -> Keys:
        return self.network.keys

    def state(self) -> State:
        return {"network": self.network.state(), "shares": self.shares}


Prior = Starter | Frequencies


def starter_knows(schema: Schema) -> bool:
    return all(names == CLASSES.get(label) for label, names in schema.classes.items())


def restore_prior(schema: Schema, state: State) -> Prior:
    if "network" in state:
        return Starter(schema, Network(**state["network"]), state["shares"])
    return Frequencies(schema, state["shares"])
