"""Trains a recipe, and describes the result for the store."""

import hashlib
import json
from pathlib import Path
from typing import Any

import msgspec

from app.budget.evaluation import Trial
from app.budget.features import Lines
from app.budget.metrics import Scores
from app.budget.network import Floats
from app.budget.priors import fit_starter
from app.budget.recipes import STARTER, fit, restore, saved_state
from app.budget.splits import stratified_folds
from app.budget.starter.generate import generate_examples
from app.budget.taxonomy import STANDARD, Rows
from app.errors import InputError
from app.progress import Progress, silent
from app.trained import State, Trained, TrainingData

GENERATED_ROWS = 150_000
# What the starter scores on real districts. The accuracy benchmark writes it; a test checks it.
STARTER_SCORES = Path(__file__).with_name("starter_scores.json")

# One row in so many is held out for the scores, if that makes two or more.
HELD_OUT_ONE_IN = 5
# A prediction holds these keys beside its labels.
RESERVED_LABELS = {"id", "explanation"}


def train_builtin(progress: Progress = silent) -> Trained:
    progress("Generating budget lines", 0, 0)
    rows, targets = generate_examples(GENERATED_ROWS, seed=0)
    starter = fit_starter(Lines(STANDARD, rows), targets, progress)
    description = "lines generated from a model-labelled vocabulary of US school accounting"
    data = TrainingData(description, len(rows), _fingerprint(rows, targets))
    scores = json.loads(STARTER_SCORES.read_text(encoding="utf-8"))
    return Trained(STARTER, {}, saved_state(starter), data, scores)


def train(recipe: str, trial: Trial, description: str, progress: Progress = silent) -> Trained:
    """Score a fit on four fifths of the rows, then fit on them all."""
    if reserved := RESERVED_LABELS.intersection(trial.schema.classes):
        raise InputError(f"A label cannot be called {reserved.pop()!r}. Rename that column.")
    scores = {}
    if len(trial.rows) >= 2 * HELD_OUT_ONE_IN:
        held = stratified_folds(trial.targets, HELD_OUT_ONE_IN) == HELD_OUT_ONE_IN - 1
        probabilities = trial.hold_out(
            recipe, held, lambda stage, done, total: progress(f"{stage} (trial)", done, total)
        )
        scores = Scores(trial.schema, probabilities, trial.targets[held]).summary()
        scores["held_out_rows"] = len(probabilities)
    predictor = fit(recipe, Lines(trial.schema, trial.rows), trial.targets, trial.starter, progress)
    data = TrainingData(description, len(trial.rows), fingerprint(trial))
    return Trained(recipe, {}, saved_state(predictor), data, scores)


def fingerprint(trial: Trial) -> str:
    return _fingerprint(trial.rows, trial.targets)


def _fingerprint(rows: Rows, targets: Floats) -> str:
    digest = hashlib.sha256(msgspec.json.encode(rows))
    digest.update(targets.data)
    return digest.hexdigest()


def restore_estimator(recipe: str, parameters: dict[str, Any], state: State) -> Any:
    from app.budget.estimator import fitted_pipeline

    return fitted_pipeline(recipe, restore(recipe, state))
