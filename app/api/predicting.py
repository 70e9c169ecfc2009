"""Calls the models and counts what they say, for both the native routes and `/v2`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.api.service import Service
from app.budget.drift import predict_with_unknown_share
from app.budget.taxonomy import Rows
from app.catalog import Model
from app.digits.reading import Readings, read_digits


def read_images(
    service: Service,
    model: Model,
    images: Any,
    names: Sequence[str] | None = None,
    neighbors: int = 0,
) -> Readings:
    readings = read_digits(
        model.predictor, images, limits=service.settings, names=names, neighbors=neighbors
    )
    service.metrics.batch_size("digits").observe(len(images))
    service.metrics.confidence("digits").observe_all(readings.confidence)
    return readings


def label_rows(service: Service, model: Model, rows: Rows) -> NDArray[np.floating]:
    probabilities, unknown_share = predict_with_unknown_share(model.predictor, rows)
    starts = model.predictor.schema.edges[:-1]
    confidence = np.maximum.reduceat(probabilities, starts, axis=1).sum(axis=1) / len(starts)
    service.metrics.batch_size("budget").observe(len(rows))
    service.metrics.confidence("budget").observe_all(confidence)
    service.metrics.unknown_words("budget").observe_all(unknown_share)
    return probabilities
