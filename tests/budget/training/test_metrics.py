import numpy as np
import pytest

from inkledger.budget.learning.splits import stratified_folds
from inkledger.budget.model.targets import targets_of
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import STANDARD, Schema
from inkledger.budget.training.metrics import Scores, binary_log_loss


@pytest.mark.parametrize(
    ("confidence", "loss"),
    [(0.95, 0.05129), (0.65, 0.43078), (0.35, 1.04982), (0.05, 2.99573), (0, 32.23619)],
)
def test_binary_log_loss_is_the_tutorials(confidence, loss):
    assert binary_log_loss(np.array([confidence]), np.ones(1)) == pytest.approx(loss, abs=1e-5)
    assert binary_log_loss(np.array([1 - confidence]), np.zeros(1)) == pytest.approx(loss, abs=1e-3)


def test_a_uniform_guess():
    targets = targets_of(STANDARD, generate_rows(20, seed=0)[1])
    scores = Scores(STANDARD, np.full_like(targets, 0.5), targets)
    assert scores.summary()["log_loss"] == pytest.approx(2.0455, abs=1e-4)


def test_a_case_worked_by_hand_with_one_answer_missing():
    schema = Schema((), (), {"A": ("x", "y"), "B": ("p", "q")})
    targets = targets_of(schema, [{"A": "x", "B": "p"}, {"A": "x"}])
    probabilities = np.array([[0.75, 0.25, 0.95, 0.05], [0.25, 0.75, 0.01, 0.99]])
    assert Scores(schema, probabilities, targets).summary() == pytest.approx(
        {
            "log_loss": -(np.log(0.75 * 0.25) / 2 + np.log(0.95)) / 2,
            "accuracy": 0.75,
            "calibration_error": (2 * 0.25 + 0.05) / 3,
            "row_accuracy": 0.5,
            "binary_log_loss": -np.log(0.75 * 0.25 * 0.95) / 3,
        }
    )


@pytest.mark.parametrize("seed", range(3))
def test_folds_are_even_and_keep_rare_classes_on_both_sides(seed):
    targets = targets_of(STANDARD, generate_rows(300, seed)[1])
    folds = stratified_folds(targets, 5)
    assert np.ptp(np.bincount(folds)) <= 6
    for members in targets.T:
        assert len(set(folds[members > 0])) >= min(members.sum(), 2)
