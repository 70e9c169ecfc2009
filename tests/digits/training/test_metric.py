import numpy as np
import pytest
from scipy.special import log_softmax

from inkledger.digits.training.metric import COMPONENTS, SHARPNESS, MetricLearner


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    learner = MetricLearner(random.normal(size=(400, COMPONENTS + 8)), 12, random)
    learner.weights = [weights.astype(np.float64) for weights in learner.weights]
    inputs, labels = random.normal(size=(9, COMPONENTS)), random.integers(10, size=9)

    def loss(first, bias, second, anchors):
        raw = np.maximum(inputs @ first + bias, 0) @ second
        cosines = raw / np.linalg.norm(raw, axis=1, keepdims=True) @ anchors
        return -log_softmax(SHARPNESS * cosines, axis=1)[np.arange(9), labels].mean()

    for index, slope in enumerate(learner.gradient(inputs, labels)):
        step = 1e-6 * random.normal(size=slope.shape)
        moved = [
            weights + (step if at == index else 0) for at, weights in enumerate(learner.weights)
        ]
        rise = loss(*moved) - loss(*learner.weights)
        assert (slope * step).sum() == pytest.approx(rise, rel=1e-3)
