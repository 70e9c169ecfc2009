"""What is believed before a user's own rows are seen: the starter, or the class frequencies."""

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import Lines
from inkledger.budget.model.network import Floats, Network, softmax
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import CLASSES, STANDARD, Schema
from inkledger.store.trained import State

EDGES = np.array(STANDARD.edges)
OPERATING = operating_rule(STANDARD)


class Frequencies(Predictor):
    def __init__(self, schema: Schema, shares: Floats) -> None:
        super().__init__(schema)
        self.shares = shares

    def probabilities(self, lines: Lines) -> Floats:
        return np.tile(self.shares, (len(lines.rows), 1))

    def known_keys(self) -> NDArray[np.int64]:
        return np.empty(0, np.int64)

    def state(self) -> State:
        return {"shares": self.shares}


class Starter(Predictor):
    """Its schema may have other fields, and only some of the standard labels."""

    def __init__(self, schema: Schema, network: Network, shares: Floats) -> None:
        super().__init__(schema)
        self.network = network
        self.shares = shares
        self._columns = np.array([STANDARD.columns.index(name) for name in schema.columns])
        self.units = network.output.take(self._columns, axis=1)
        self._has_all = schema.columns == STANDARD.columns
        self._offset = np.log(shares)

    def probabilities(self, lines: Lines) -> Floats:
        features = lines.features
        logits, _ = self.network.read(features)
        logits[~features.has_words] = 0
        logits += self._offset
        probabilities = OPERATING.apply(softmax(logits, EDGES))
        return probabilities if self._has_all else probabilities.take(self._columns, axis=1)

    def known_keys(self) -> NDArray[np.int64]:
        return self.network.keys

    def state(self) -> State:
        return {"network": self.network.state(), "shares": self.shares}

    def reading(self, schema: Schema) -> "Starter":
        return Starter(schema, self.network, self.shares)


def starter_knows(schema: Schema) -> bool:
    return all(names == CLASSES.get(label) for label, names in schema.classes.items())


def restore_prior(schema: Schema, state: State) -> Starter | Frequencies:
    if "network" in state:
        return Starter(schema, Network(**state["network"]), state["shares"])
    return Frequencies(schema, state["shares"])
