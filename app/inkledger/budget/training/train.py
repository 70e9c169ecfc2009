"""Trains a recipe, and describes the result for the store."""

import hashlib

import msgspec
import numpy as np
from numpy.typing import NDArray

from inkledger.budget.learning.recipes import Recipe
from inkledger.budget.learning.splits import stratified_folds
from inkledger.budget.model.features import Lines
from inkledger.budget.model.recipes import saved_state
from inkledger.budget.training.evaluation import TrainingSet
from inkledger.budget.training.metrics import Scores
from inkledger.errors import InputError
from inkledger.progress import Progress, silent
from inkledger.store.trained import State, Trained, TrainingData

# One row in so many is held out for the scores, if that makes two or more.
HELD_OUT_ONE_IN = 5
# A prediction holds these keys beside its labels.
RESERVED_LABELS = {"id", "explanation"}
# Where a saved model keeps a digest of each training line, so that no score flatters it unawares.
TAUGHT = "taught"


def train(
    recipe: str, training_set: TrainingSet, description: str, progress: Progress = silent
) -> Trained:
    """Score a fit on four fifths of the rows, then fit on them all."""
    if reserved := RESERVED_LABELS.intersection(training_set.schema.classes):
        raise InputError(f"A label cannot be called {reserved.pop()!r}. Rename that column.")
    scores = {}
    if len(training_set.rows) >= 2 * HELD_OUT_ONE_IN:
        held = stratified_folds(training_set.targets, HELD_OUT_ONE_IN) == HELD_OUT_ONE_IN - 1
        probabilities = training_set.hold_out(
            recipe, held, lambda stage, done, total: progress(f"{stage} (trial)", done, total)
        )
        scores = Scores(training_set.schema, probabilities, training_set.targets[held]).summary()
        scores["held_out_rows"] = len(probabilities)
    lines, chosen = Lines(training_set.schema, training_set.rows), Recipe(recipe)
    predictor = chosen.fit(lines, training_set.targets, training_set.starter, progress)
    data = TrainingData(description, len(training_set.rows), _fingerprint(training_set))
    state = saved_state(predictor) | {TAUGHT: np.unique(_digests(training_set))}
    return Trained(recipe, chosen.parameters, state, data, scores)


def was_taught(state: State, data: TrainingData, lines: TrainingSet) -> NDArray[np.bool_]:
    """Whether a saved model learnt each line. An older one can tell only its whole training set."""
    is_whole = data.fingerprint == _fingerprint(lines)
    return np.isin(_digests(lines), state.get(TAUGHT, [])) | is_whole


def _digests(training_set: TrainingSet) -> NDArray[np.int64]:
    """Of each line's fields, in which a blank and a missing cell are the same."""
    records = map(training_set.schema.record, training_set.rows)
    written = (msgspec.json.encode([cell or None for cell in record]) for record in records)
    return np.frombuffer(b"".join(hashlib.sha256(each).digest()[:8] for each in written), np.int64)


def _fingerprint(training_set: TrainingSet) -> str:
    digest = hashlib.sha256(msgspec.json.encode(training_set.rows))
    digest.update(training_set.targets.data)
    return digest.hexdigest()
