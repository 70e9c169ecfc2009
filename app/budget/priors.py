"""What is believed before a user's own rows are seen: the starter, or the class frequencies."""

import numpy as np
from numpy.typing import NDArray

from app.budget.descent import Rates, choose_vocabulary, fit_network
from app.budget.features import Kind, Lines
from app.budget.network import Floats, Network, softmax
from app.budget.predictor import Predictor
from app.budget.targets import frequencies
from app.budget.taxonomy import STANDARD, Schema
from app.progress import Progress
from app.trained import State

# Nothing that is tied to a field, since a ledger's words may arrive in any of them.
EMPHASIS = {
    Kind.WORD: 1.0,
    Kind.WORD_PAIR: 0.7,
    Kind.PREFIX: 0.4,
    Kind.LETTERS: 0.3,
    Kind.PHRASE: 0.5,
    Kind.SIZE: 1.0,
}
RATES = Rates(table=1.0, output=0.005, word_dropout=0.15, feature_dropout=0.3, hidden_dropout=0.1)
HIDDEN = 128
PASSES = 4
MOST_FEATURES = 50_000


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
    def __init__(self, network: Network, shares: Floats) -> None:
        super().__init__(STANDARD)
        self.network = network
        self.shares = shares
        self._offset = np.log(shares)

    def probabilities(self, lines: Lines) -> Floats:
        logits, _ = self.network.read(lines.features)
        logits[~lines.features.has_words] = 0
        return softmax(logits + self._offset, self.edges)

    def known_keys(self) -> NDArray[np.int64]:
        return self.network.keys

    def state(self) -> State:
        return {"network": self.network.state(), "shares": self.shares}


def fit_starter(lines: Lines, targets: Floats, progress: Progress) -> Starter:
    shares = frequencies(STANDARD, targets)
    vocabulary = choose_vocabulary(lines.features, EMPHASIS, most=MOST_FEATURES, rarity=0.3)
    offsets = np.tile(np.log(shares), (len(targets), 1))
    examples = vocabulary.examples(lines.features, offsets, targets, np.array(STANDARD.edges))
    steps = PASSES * len(targets)
    done = 0

    def report(taken: int) -> None:
        nonlocal done
        done += taken
        progress("Fitting the budget starter", done, steps)

    network = fit_network(vocabulary, examples, RATES, hidden=HIDDEN, steps=steps, report=report)
    return Starter(network, shares)


def restore_prior(schema: Schema, state: State) -> Predictor:
    if "network" in state:
        return Starter(Network(**state["network"]), state["shares"])
    return Frequencies(schema, state["shares"])
