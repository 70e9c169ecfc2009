"""Learn a distance under which digits of one class lie close together."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from app.digits.arrays import Floats, Integers
from app.digits.features import FEATURES
from app.digits.neighbours import CLASSES
from app.trained import State

HIDDEN = 256
DIMENSIONS = 16
BATCH = 256
SHARPNESS = 12.0
MOMENTUM = 0.9
DECAY = 2e-4


class MetricLearner:
    """A two-layer map onto a sphere, fitted so that each example lies by its class's anchor.

    The anchors only guide the fit. They are thrown away, and stored digits give the answers.
    """

    def __init__(self, centre: Floats, random: Generator) -> None:
        self.centre, self.random = centre, random
        shapes = [(FEATURES, HIDDEN), (HIDDEN,), (HIDDEN, DIMENSIONS), (DIMENSIONS, CLASSES)]
        self.weights = [random.normal(0, shape[0] ** -0.5, shape).astype("f4") for shape in shapes]

    def fit(
        self,
        features: Floats,
        labels: Integers,
        order: Integers,
        rate: float,
        on_step: Callable[[int, int], None],
    ) -> None:
        """Gradient descent over the rows in `order`, at a rate that warms up and then fades."""
        steps = len(order) // BATCH
        velocities = [np.zeros_like(weights) for weights in self.weights]
        for step, rows in enumerate(order[: steps * BATCH].reshape(steps, BATCH)):
            pace = rate * min(10 * (step + 1) / steps, 1 - step / steps)
            slopes = self._slopes(features[rows] - self.centre, labels[rows])
            for weights, velocity, slope in zip(self.weights, velocities, slopes, strict=True):
                velocity *= MOMENTUM
                velocity += slope
                weights *= 1 - pace * DECAY / (1 - MOMENTUM)
                weights -= pace * velocity
            on_step(step + 1, steps)

    def metric(self) -> State:
        first, bias, second, _ = (weights.copy() for weights in self.weights)
        return {"centre": self.centre, "first": first, "bias": bias, "second": second}

    def _slopes(self, inputs: Floats, labels: Integers) -> list[Floats]:
        """The gradient of the cross-entropy of a softmax over the cosines to the anchors."""
        first, bias, second, anchors = self.weights
        anchors /= np.linalg.norm(anchors, axis=0)
        hidden = np.maximum(inputs @ first + bias, 0)
        raw = hidden @ second
        length = np.linalg.norm(raw, axis=1, keepdims=True) + 1e-6
        places = raw / length
        miss = np.exp(SHARPNESS * (places @ anchors))
        miss /= miss.sum(axis=1, keepdims=True)
        miss[np.arange(len(labels)), labels] -= 1
        miss *= SHARPNESS / len(labels)
        by_place = miss @ anchors.T
        by_raw = (by_place - places * (by_place * places).sum(axis=1, keepdims=True)) / length
        by_hidden = (by_raw @ second.T) * (hidden > 0)
        return [inputs.T @ by_hidden, by_hidden.sum(axis=0), hidden.T @ by_raw, places.T @ miss]
