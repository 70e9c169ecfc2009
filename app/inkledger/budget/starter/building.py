"""Builds the weights that ship, and tells whether they are still those of the vocabulary."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np

from inkledger.budget.built_in import RECORD, WEIGHTS
from inkledger.budget.learning.descent import Rates, examples_of, random_units
from inkledger.budget.model.features import TYPE_MASK, FeatureType, Lines
from inkledger.budget.model.network import Floats, by_type, rounded
from inkledger.budget.model.priors import EDGES, OPERATING, Starter
from inkledger.budget.model.targets import frequencies
from inkledger.budget.starter.generate import generate_examples
from inkledger.budget.starter.vocabulary import load_vocabulary
from inkledger.budget.taxonomy import STANDARD
from inkledger.progress import Progress
from inkledger.store.trained import TrainingData

DESCRIPTION = "lines generated from a model-labelled vocabulary of US school accounting"
SAMPLE_LINES = 2_000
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


@dataclass(frozen=True)
class StarterHyperparameters:
    generated_rows: int = 650_000
    seed: int = 0
    hidden_units: int = 128
    passes: int = 2
    max_features: int = 40_000
    learning_rate: float = 0.7
    output_learning_rate: float = 0.005
    word_dropout: float = 0.06
    feature_dropout: float = 0.15
    hidden_dropout: float = 0.01
    weight_levels: int = 7  # On each side of zero. Fewer make the shipped file smaller.


def build(chosen: StarterHyperparameters, progress: Progress) -> None:
    progress("Generating budget lines", 0, 0)
    rows, targets = generate_examples(chosen.generated_rows, chosen.seed)
    starter = fit_starter(Lines(STANDARD, rows), targets, chosen, progress)
    table, steps = rounded(starter.network.weights, chosen.weight_levels)
    network = replace(starter.network, table=table, steps=steps)
    np.savez_compressed(WEIGHTS, shares=starter.shares, **network.state())
    data = TrainingData(DESCRIPTION, len(rows), fingerprint(chosen))
    record = {"parameters": asdict(chosen), "training_data": asdict(data)}
    RECORD.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def fit_starter(
    lines: Lines, targets: Floats, chosen: StarterHyperparameters, progress: Progress
) -> Starter:
    targets = OPERATING.targets_if_operating(targets, STANDARD)
    shares = frequencies(STANDARD, targets)
    offsets = np.tile(np.log(shares), (len(targets), 1))
    examples = examples_of(lines.features, EMPHASIS, chosen.max_features, offsets, targets, EDGES)
    units = random_units(chosen.hidden_units, len(shares))
    rates = Rates(
        table=chosen.learning_rate,
        output=chosen.output_learning_rate,
        word_dropout=chosen.word_dropout,
        feature_dropout=chosen.feature_dropout,
        hidden_dropout=chosen.hidden_dropout,
    )
    report = partial(progress, "Fitting the budget starter")
    network = examples.fit(units, rates, chosen.passes * len(targets), report)
    return Starter(STANDARD, network, shares)


def fingerprint(chosen: StarterHyperparameters) -> str:
    """Changes with the vocabulary and the settings, and with what the code makes of them."""
    rows, targets = generate_examples(SAMPLE_LINES, chosen.seed)
    # Rounded, since processors differ in the last digits.
    shares = targets.mean(axis=0, dtype=np.float64).round(3).tolist()
    digest = hashlib.sha256(repr([load_vocabulary(), chosen, EMPHASIS.tolist(), shares]).encode())
    keys = Lines(STANDARD, rows).features.keys
    digest.update(keys[EMPHASIS[keys & TYPE_MASK] > 0].data)
    return digest.hexdigest()
