"""What is believed before a user's own rows are seen: the starter, or the class frequencies."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from app.budget.descent import Rates, choose_vocabulary, fit_network, random_units
from app.budget.features import Kind, Lines
from app.budget.gate import gate_of
from app.budget.network import Floats, Network, by_kind, softmax
from app.budget.predictor import Predictor
from app.budget.targets import frequencies
from app.budget.taxonomy import CLASSES, STANDARD, Schema
from app.progress import Progress
from app.trained import State

# Nothing that is tied to a field, since a ledger's words may arrive in any of them.
EMPHASIS = by_kind(
    {
        Kind.WORD: 1.0,
        Kind.WORD_PAIR: 0.7,
        Kind.PREFIX: 0.5,
        Kind.LETTERS: 0.35,
        Kind.CONSONANTS: 0.7,
        Kind.PHRASE: 0.5,
        Kind.SIZE: 1.5,
    }
)
RATES = Rates(table=1.0, output=0.005, word_dropout=0.05, feature_dropout=0.3, hidden_dropout=0.03)
HIDDEN = 192
PASSES = 3
MOST_FEATURES = 80_000

EDGES = np.array(STANDARD.edges)
GATE = gate_of(STANDARD)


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
        self._offset = np.log(shares)

    def probabilities(self, lines: Lines) -> Floats:
        features = lines.features
        logits = self.network.logits(features, self.network.index.find(features.keys))
        logits *= features.has_words[:, None]
        return GATE.apply(softmax(logits + self._offset, EDGES)).take(self._columns, axis=1)

    def known_keys(self) -> NDArray[np.int64]:
        return self.network.keys

    def state(self) -> State:
        return {"network": self.network.state(), "shares": self.shares}

    def reading(self, schema: Schema) -> "Starter":
        return Starter(schema, self.network, self.shares)


def starter_knows(schema: Schema) -> bool:
    return all(names == CLASSES.get(label) for label, names in schema.classes.items())


def fit_starter(lines: Lines, targets: Floats, progress: Progress) -> Starter:
    targets = GATE.targets_if_operating(targets, STANDARD)
    shares = frequencies(STANDARD, targets)
    vocabulary = choose_vocabulary(lines.features, EMPHASIS, MOST_FEATURES)
    offsets = np.tile(np.log(shares), (len(targets), 1))
    examples = vocabulary.examples(lines.features, offsets, targets, EDGES)
    units = random_units(HIDDEN, len(shares))
    report = partial(progress, "Fitting the budget starter")
    network = fit_network(vocabulary, examples, units, RATES, PASSES * len(targets), report)
    return Starter(STANDARD, network, shares)


def restore_prior(schema: Schema, state: State) -> Starter | Frequencies:
    if "network" in state:
        return Starter(schema, Network(**state["network"]), state["shares"])
    return Frequencies(schema, state["shares"])
