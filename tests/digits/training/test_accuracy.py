"""Floors that catch a real loss. They leave room for another processor's rounding in training."""

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest

from inkledger.digits.estimators import ClassicClassifier, NeighbourClassifier
from inkledger.digits.training.datasets import load_split
from inkledger.digits.training.evaluation import evaluate
from inkledger.digits.training.train import train
from inkledger.limits import Limits
from inkledger.scoring import wilson_interval


def score(model, path):
    digits, test = load_split(path, Limits())
    return evaluate(model, test or digits)


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("digits.zip", 6),
        ("semeion.npz", 48),
        ("drawings.zip", 2),
        ("photos", 0),
        ("tight_crops.zip", 25),
    ],
)
def test_the_builtin_model(data, digits_model, name, most):
    assert score(digits_model, data / "digits" / name).wrong <= most


def test_doubt_on_mnist_is_rare_well_placed_and_calibrated(data, digits_model):
    result = score(digits_model, data / "digits" / "mnist_test_first_half.npz")
    assert result.wrong <= 50
    assert result.readings.uncertain.mean() <= 0.03
    assert result.readings.uncertain[result.mistaken].mean() >= 2 / 3
    assert np.mean(result.readings.confidence) == pytest.approx(result.accuracy, abs=0.005)


def test_bold_bitmaps_keep_their_labels_when_enlarged(data, read):
    _, test = load_split(data / "digits" / "digits.zip", Limits())
    inks = [ink.pixels for ink in test.inks[::5]]
    large = [Image.fromarray(ink).resize((117, 117), Image.Resampling.BILINEAR) for ink in inks]
    enlarged = read(*(np.pad(np.asarray(each), 29) for each in large))
    assert np.sum(enlarged.labels != read(*inks).labels) <= 1


@pytest.mark.parametrize(
    ("estimator", "errors"),
    [
        (ClassicClassifier(), range(10, 13)),
        (NeighbourClassifier(alone=True, variants=50_000), range(6)),
    ],
)
def test_training_on_training_digits(data, estimator, errors):
    trained = train(estimator, *load_split(data / "digits" / "digits.zip", Limits()))
    assert trained.scores["test_errors"] in errors


def test_wilson_interval():
    for events in (0, 4, 946):
        expected = binomtest(events, 946).proportion_ci(method="wilson")
        assert wilson_interval(events, 946) == pytest.approx(tuple(expected), abs=1e-5)
