"""Each model as the Open Inference Protocol sees it: named tensors in, named tensors out."""

import math
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from app.api.budget_rows import RowChecker
from app.api.predicting import label_rows, read_images
from app.api.service import Service
from app.catalog import Model
from app.errors import InputError, excerpt

Arrays = dict[str, NDArray[Any]]


class TensorMetadata(msgspec.Struct):
    name: str
    datatype: str
    shape: list[int]


def signature(model: Model) -> tuple[list[TensorMetadata], list[TensorMetadata]]:
    """The inputs and the outputs."""
    if model.manifest.kind == "digits":
        return [TensorMetadata("images", "FP32", [-1, -1, -1])], [
            TensorMetadata("label", "INT64", [-1]),
            TensorMetadata("probabilities", "FP32", [-1, 10]),
        ]
    schema = model.predictor.schema
    inputs = [TensorMetadata(field, "BYTES", [-1]) for field in schema.text]
    inputs += [TensorMetadata(field, "FP64", [-1]) for field in schema.numeric]
    return inputs, [TensorMetadata("probabilities", "FP32", [-1, len(schema.columns)])]


def infer_digits(service: Service, model: Model, inputs: Arrays) -> Arrays:
    if list(inputs) != ["images"]:
        raise InputError("The model digits takes one input, named images.")
    images: Any = inputs["images"]
    if images.dtype == object:
        images = [image or "" for image in images.ravel()]
    else:
        if images.ndim == 4 and 1 in (images.shape[1], images.shape[3]):
            images = images.squeeze(3 if images.shape[3] == 1 else 1)
        images = np.atleast_2d(images)
        service.settings.check("max_batch", len(images), "images in the request")
        if images.ndim != 3:
            images = list(images)
    readings = read_images(service, model, images)
    return {"label": readings.labels, "probabilities": readings.probabilities}


def infer_budget(service: Service, model: Model, inputs: Arrays) -> Arrays:
    sizes = {size for array in inputs.values() for size in (len(array), array.size)}
    if len(sizes) != 1:
        raise InputError("Send one input a field, each of shape [rows] with the same rows.")
    service.settings.check("max_batch", sizes.pop(), "rows in the request")
    checker = RowChecker(model.predictor.schema, service.settings)
    columns = [cells(name, array) for name, array in inputs.items()]
    rows = [
        checker.check(dict(zip(inputs, values, strict=True)), position)
        for position, values in enumerate(zip(*columns, strict=True))
    ]
    return {"probabilities": label_rows(service, model, rows)}


def cells(name: str, array: NDArray[Any]) -> list[Any]:
    values = array.ravel().tolist()
    if array.dtype != object:
        return [None if math.isnan(value) else value for value in values]  # Tensors have no null.
    try:
        return [value.decode() if type(value) is bytes else value for value in values]
    except UnicodeDecodeError:
        raise InputError(f"The input {excerpt(name)} is not UTF-8 text.") from None
