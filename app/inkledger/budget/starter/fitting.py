"""Fits the starter to generated lines."""

from functools import partial

import numpy as np

from inkledger.budget.hyperparameters import StarterHyperparameters
from inkledger.budget.learning.descent import Rates, choose_vocabulary, fit_network, random_units
from inkledger.budget.model.features import FeatureType, Lines
from inkledger.budget.model.network import Floats, by_type
from inkledger.budget.model.priors import EDGES, OPERATING, Starter
from inkledger.budget.model.targets import frequencies
from inkledger.budget.taxonomy import STANDARD
from inkledger.progress import Progress

# Nothing that is tied to a field's position, since the starter reads any schema.
EMPHASIS = by_type(
    {
        FeatureType.WORD: 1.0,
        FeatureType.WORD_PAIR: 0.7,
        FeatureType.PREFIX: 0.5,
        FeatureType.LETTERS: 0.35,
        FeatureType.CONSONANTS: 0.7,
        FeatureType.PHRASE: 0.5,
        FeatureType.WORD_IN_ROLE: 0.8,
        FeatureType.ROLE: 1.8,
        FeatureType.SIZE: 1.5,
        FeatureType.VALUE: 0.6,
    }
)


def fit_starter(
    lines: Lines, targets: Floats, chosen: StarterHyperparameters, progress: Progress
) -> Starter:
    targets = OPERATING.targets_if_operating(targets, STANDARD)
    shares = frequencies(STANDARD, targets)
    vocabulary = choose_vocabulary(lines.features, EMPHASIS, chosen.max_features)
    offsets = np.tile(np.log(shares), (len(targets), 1))
    examples = vocabulary.examples(lines.features, offsets, targets, EDGES)
    units = random_units(chosen.hidden_units, len(shares))
    rates = Rates(
        table=chosen.learning_rate,
        output=chosen.output_learning_rate,
        word_dropout=chosen.word_dropout,
        feature_dropout=chosen.feature_dropout,
        hidden_dropout=chosen.hidden_dropout,
    )
    report = partial(progress, "Fitting the budget starter")
    network = fit_network(vocabulary, examples, units, rates, chosen.passes * len(targets), report)
    return Starter(STANDARD, network, shares)
