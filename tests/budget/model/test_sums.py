from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from inkledger.budget.model import sums
from inkledger.budget.model.features import TYPE_MASK, TYPES, Lines
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import STANDARD


@pytest.fixture(scope="module")
def features():
    return Lines(STANDARD, generate_rows(300, seed=5)[0]).features


@pytest.fixture(scope="module")
def weights(features):
    random = np.random.default_rng(0)
    keys = random.permutation(np.unique(features.keys))[::2].copy()
    table = random.integers(-127, 128, (len(keys), 21), np.int8)
    return keys, table, random.random(len(keys), np.float32)


def test_each_row_sums_the_lines_of_its_known_features(features, weights):
    keys, table, steps = weights
    totals, counts = np.hsplit(sums.Adder(*weights).add(features), [-TYPES])
    for row, own in enumerate(np.split(features.keys, features.starts[1:-1])):
        known = np.isin(keys, own)
        np.testing.assert_allclose(totals[row], steps[known] @ table[known], atol=0.01)
        assert (counts[row] == np.bincount(keys[known] & TYPE_MASK, minlength=TYPES)).all()


@pytest.mark.parametrize("room", [0, 5_000, sums.REMEMBERED_BYTES])
def test_no_sum_depends_on_what_is_remembered_or_on_other_threads(
    features, weights, monkeypatch, room
):
    expected = sums.Adder(*weights).add(features)
    monkeypatch.setattr(sums, "REMEMBERED_BYTES", room)
    adder = sums.Adder(*weights)
    orders = [np.random.default_rng(seed).permutation(len(expected)) for seed in range(12)]
    with ThreadPoolExecutor(4) as threads:
        found = threads.map(adder.add, list(map(features.take, orders)))
    for order, totals in zip(orders, found, strict=True):
        np.testing.assert_array_equal(totals, expected[order])
