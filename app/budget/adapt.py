"""Teaches a model a district's own answers, in memory."""

import numpy as np
from numpy.typing import NDArray

from app.budget.descent import Rates, choose_vocabulary, fit_network
from app.budget.features import Kind, Lines
from app.budget.network import Floats, Network, softmax
from app.budget.predictor import Predictor
from app.budget.targets import targets_of
from app.budget.taxonomy import Answers, Rows
from app.trained import State

EMPHASIS = {
    Kind.WORD: 1.0,
    Kind.WORD_PAIR: 0.15,
    Kind.PREFIX: 0.2,
    Kind.LETTERS: 0.2,
    Kind.PHRASE: 0.5,
    Kind.WORD_IN_FIELD: 0.5,
    Kind.PHRASE_PAIR: 0.25,
    Kind.SIZE: 2.0,
    Kind.VALUE: 0.2,
    Kind.FIELD: 1.0,
}


class Adapted(Predictor):
    def __init__(self, prior: Predictor, network: Network) -> None:
        super().__init__(prior.schema)
        self.prior = prior
        self.network = network

    def probabilities(self, lines: Lines) -> Floats:
        logits, _ = self.network.read(lines.features)
        return softmax(logits + np.log(self.prior.probabilities(lines)), self.edges)

    def known_keys(self) -> NDArray[np.int64]:
        return np.concatenate([self.prior.known_keys(), self.network.keys])

    def state(self) -> State:
        return {"prior": self.prior.state(), "network": self.network.state()}


def adapt(predictor: Predictor, rows: Rows, answers: Answers) -> Predictor:
    """A new predictor that has learnt the answers. `predictor` is left as it was."""
    targets = targets_of(predictor.schema, answers)
    if not targets.any():
        return predictor
    lines = Lines(predictor.schema, rows)
    vocabulary = choose_vocabulary(lines.features, EMPHASIS, most=100_000, rarity=0.3)
    offsets = np.log(predictor.probabilities(lines))
    examples = vocabulary.examples(lines.features, offsets, targets, predictor.edges)
    rates = Rates(table=3.0, feature_dropout=0.1)
    network = fit_network(vocabulary, examples, rates, hidden=0, steps=12 * len(rows))
    return Adapted(predictor, network)
