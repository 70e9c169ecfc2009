"""Learn a distance under which digits of one class lie close together."""

import numpy as np
from numpy.random import Generator

from inkledger.digits.model.neighbours import CLASSES, Metric
from inkledger.images.arrays import Floats, Integers
from inkledger.progress import Report

COMPONENTS = 128
# A place has this many learned coordinates, and as many again that are plain principal
# components, so that neighbours look alike as well as share a class.
LEARNED = 16
PLAIN = 16
# Takes a little of the lead from the strongest components, which speeds the fit.
WHITENING = 0.1
NOISE = 1.0
BATCH = 256
SHARPNESS = 6.0
MOMENTUM = 0.9
DECAY = 2e-4


class MetricLearner:
    """A two-layer map onto a sphere, fitted so that each example lies by its class's anchor.

    The anchors only guide the fit. They are thrown away, and stored digits give the answers.
    """

    def __init__(self, sample: Floats, hidden: int, random: Generator) -> None:
        """`sample` holds enough typical features to find their principal components."""
        self.random = random
        variances, axes = np.linalg.eigh(np.cov(sample.T, dtype=np.float32))
        variances, axes = variances[::-1][:COMPONENTS], axes[:, ::-1][:, :COMPONENTS]
        scales = variances**-WHITENING
        self.axes = np.ascontiguousarray(axes * scales / np.sqrt(np.mean(variances * scales**2)))
        self.offset = -sample.mean(axis=0) @ self.axes
        self.plain_scale = float(self.project(sample)[:, :PLAIN].var(axis=0).sum() ** -0.5)
        shapes = [(COMPONENTS, hidden), (hidden,), (hidden, LEARNED), (LEARNED, CLASSES)]
        self.weights = [random.normal(0, shape[0] ** -0.5, shape).astype("f4") for shape in shapes]

    def project(self, features: Floats) -> Floats:
        """The inputs of `fit`, shape (n, COMPONENTS)."""
        return np.asarray(features @ self.axes + self.offset)

    def fit(
        self, inputs: Floats, labels: Integers, order: Integers, rate: float, on_step: Report
    ) -> None:
        """Gradient descent over the rows in `order`, at a rate that warms up and then fades."""
        steps = len(order) // BATCH
        velocities = [np.zeros_like(weights) for weights in self.weights]
        for step, rows in enumerate(order[: steps * BATCH].reshape(steps, BATCH)):
            pace = rate * min(10 * (step + 1) / steps, 1 - step / steps)
            noise = NOISE * (self.random.random((BATCH, COMPONENTS), np.float32) - 0.5)
            slopes = self.gradient(inputs[rows] + noise, labels[rows])
            for weights, velocity, slope in zip(self.weights, velocities, slopes, strict=True):
                velocity *= MOMENTUM
                velocity += slope
                weights *= 1 - pace * DECAY / (1 - MOMENTUM)
                weights -= pace * velocity
            on_step(step + 1, steps)

    def metric(self) -> Metric:
        first, bias, second, _ = self.weights
        plain = np.full(PLAIN, self.plain_scale, np.float32)
        return self.axes.T.copy(), self.offset, first.T.copy(), bias.copy(), second.T.copy(), plain

    def gradient(self, inputs: Floats, labels: Integers) -> list[Floats]:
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
