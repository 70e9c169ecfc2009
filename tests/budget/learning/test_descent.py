import numpy as np
import pytest
from scipy.special import log_softmax

from inkledger.budget.learning.descent import Examples, Rates, _descend
from inkledger.budget.model.index import Known

EDGES = np.array([0, 3, 5, 7])
# The last label has no answer, so it must teach nothing.
TARGETS = np.array([[0, 1, 0, 0.25, 0.75, 0, 0]], np.float32)
POSITIONS = np.array([0, 2, 3], np.uint32)
SCALE, RATE, DAMPING = 0.7, 0.1, 1e6


@pytest.mark.parametrize("hidden", [0, 6])
def test_a_step_follows_the_gradient_of_the_log_loss(hidden):
    random = np.random.default_rng(hidden)
    width = hidden or 7
    shapes = [(4, width), (width,), (hidden, 7), (1, 7)]
    *start, offsets = (random.normal(size=shape).astype(np.float32) for shape in shapes)
    values = random.uniform(0.5, 1.5, 4).astype(np.float32)

    def loss(table, bias, output):
        sums = bias + SCALE * values[POSITIONS] @ table[POSITIONS]
        logits = offsets[0] + (np.maximum(sums, 0) @ output if hidden else sums)
        return -np.concatenate(list(map(log_softmax, np.split(logits, EDGES[1:-1])))) @ TARGETS[0]

    known = Known(np.array([0, 3]), POSITIONS, np.zeros((1, 16), np.int32))
    keys, emphasis, counts = np.zeros(4, np.int64), np.float32([1 / SCALE]), np.int32([[1]])
    rows = Examples(keys, emphasis, values, known, counts, offsets, TARGETS, EDGES)
    # So much damping makes AdaGrad's step a plain one.
    rates = Rates(table=RATE * DAMPING**0.5, output=RATE, bias=RATE)
    moved = (*(part.copy() for part in start), np.full(4, DAMPING, np.float32))
    dice = np.ones(1, np.uint64)
    _descend(rows, np.array([0]), np.float32([1]), np.ones(4, bool), rates, moved, dice)

    start = [part.astype(np.float64) for part in start]
    for index, before in enumerate(start):
        step = 1e-6 * random.normal(size=before.shape)
        nudged = [part + (step if at == index else 0) for at, part in enumerate(start)]
        slope = (before - moved[index]) / RATE
        assert (slope * step).sum() == pytest.approx(loss(*nudged) - loss(*start), rel=2e-3)
