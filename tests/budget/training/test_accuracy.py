"""Accuracy on real districts. `scripts/bench/budget_accuracy.py` gives the full figures."""

import json
from dataclasses import replace

import pytest

from inkledger.budget.built_in import SCORES
from inkledger.budget.learning.splits import stratified_folds
from inkledger.budget.training.metrics import Scores
from scripts.bench.budget_accuracy import labelled_districts, unread_scores


@pytest.fixture(scope="module")
def labelled(data, budget_model):
    return labelled_districts(data, budget_model)


def held_out_loss(trial, recipe, held):
    """Every other line is enough to tell the recipes apart."""
    half, held = replace(trial, rows=trial.rows[::2], targets=trial.targets[::2]), held[::2]
    scores = Scores(half.schema, half.hold_out(recipe, held), half.targets[held])
    return scores.summary()["log_loss"]


def test_the_starter_scores_what_its_manifest_says(labelled):
    # After a change to the starter: python -m scripts.bench.budget_accuracy --starter --record
    recorded = json.loads(SCORES.read_text())
    assert unread_scores(*labelled) == pytest.approx(recorded, abs=0.04)


def test_the_default_recipe_beats_the_classic_one_within_districts(labelled):
    trial, _ = labelled
    held = stratified_folds(trial.targets, 5) == 0
    assert held_out_loss(trial, "default", held) < 0.75 * held_out_loss(trial, "classic", held)


def test_other_districts_improve_on_the_starter_in_a_new_one(labelled):
    trial, districts = labelled
    held = districts == "A"
    assert held_out_loss(trial, "default", held) < held_out_loss(trial, "starter", held) < 0.7
