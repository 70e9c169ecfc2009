"""Builds the weights that ship, and tells whether they are still those of the vocabulary."""

import hashlib
import json
from dataclasses import asdict, replace

import numpy as np

from inkledger.budget.built_in import RECORD, WEIGHTS
from inkledger.budget.hyperparameters import StarterHyperparameters
from inkledger.budget.model.features import TYPE_MASK, Lines
from inkledger.budget.model.network import rounded
from inkledger.budget.starter.fitting import EMPHASIS, fit_starter
from inkledger.budget.starter.generate import generate_examples
from inkledger.budget.starter.vocabulary import load_vocabulary
from inkledger.budget.taxonomy import STANDARD
from inkledger.progress import Progress
from inkledger.store.trained import TrainingData

DESCRIPTION = "lines generated from a model-labelled vocabulary of US school accounting"
SAMPLE_LINES = 2_000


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


def fingerprint(chosen: StarterHyperparameters) -> str:
    """Changes with the vocabulary and the settings, and with what the code makes of them."""
    rows, targets = generate_examples(SAMPLE_LINES, chosen.seed)
    # Rounded, since processors differ in the last digits.
    shares = targets.mean(axis=0, dtype=np.float64).round(3).tolist()
    digest = hashlib.sha256(repr([load_vocabulary(), chosen, EMPHASIS.tolist(), shares]).encode())
    keys = Lines(STANDARD, rows).features.keys
    digest.update(keys[EMPHASIS[keys & TYPE_MASK] > 0].data)
    return digest.hexdigest()
