"""Trains a recipe, and describes the result for the store."""

import hashlib

from app.budget.features import Lines
from app.budget.priors import fit_starter
from app.budget.recipes import STARTER, saved_state
from app.budget.starter.generate import generate_examples
from app.budget.taxonomy import STANDARD
from app.progress import Progress, silent
from app.trained import Trained, TrainingData

GENERATED_ROWS = 100_000


def train_builtin(progress: Progress = silent) -> Trained:
    progress("Generating budget lines", 0, 0)
    rows, targets = generate_examples(GENERATED_ROWS, seed=0)
    starter = fit_starter(Lines(STANDARD, rows), targets, progress)
    description = "lines generated from a model-labelled vocabulary of US school accounting"
    fingerprint = hashlib.sha256(targets).hexdigest()
    data = TrainingData(description, len(rows), fingerprint)
    return Trained(STARTER, {}, saved_state(starter), data, {})
