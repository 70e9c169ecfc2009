"""The starter as shipped. `python -m scripts.build_starter` makes it from the vocabulary."""

import json
from pathlib import Path

import numpy as np

from inkledger.budget.model.network import Network
from inkledger.budget.model.priors import Starter
from inkledger.budget.model.recipes import STARTER, saved_state
from inkledger.budget.taxonomy import STANDARD
from inkledger.store.trained import Trained, TrainingData

WEIGHTS = Path(__file__).with_name("weights.npz")
RECORD = Path(__file__).with_name("record.json")
# What it scores on real districts. The accuracy benchmark writes this, and a test checks it.
SCORES = Path(__file__).with_name("scores.json")


def shipped_starter() -> Starter:
    with np.load(WEIGHTS) as file:
        arrays = dict(file)
    shares = arrays.pop("shares")
    return Starter(STANDARD, Network(**arrays), shares)


def shipped_version() -> Trained:
    record, scores = (json.loads(path.read_bytes()) for path in (RECORD, SCORES))
    data = TrainingData(**record["training_data"])
    return Trained(STARTER, record["parameters"], saved_state(shipped_starter()), data, scores)
