"""Each model as the Open Inference Protocol sees it: named tensors in, named tensors out."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np
from fastapi import Response
from numpy.typing import NDArray

from inkledger.api.http.openapi import JSON
from inkledger.api.payloads.tensors import (
    BINARY,
    HEADER_LENGTH,
    InferenceRequest,
    InferenceResponse,
    decode_request,
    encode_outputs,
)
from inkledger.budget.model.predictor import Predictor as BudgetPredictor
from inkledger.budget.rows import RowChecker
from inkledger.digits.model.recipes import Predictor as DigitPredictor
from inkledger.errors import InputError, excerpt
from inkledger.images.bitmaps import without_channel
from inkledger.limits import Limits
from inkledger.numbers.model.reader import Reader
from inkledger.responses import Number
from inkledger.serving.jobs import BudgetJob, DigitJob, NumberJob, PredictionJob, is_picture

P = TypeVar("P")
Arrays = dict[str, NDArray[Any]]


class TensorMetadata(msgspec.Struct):
    name: str
    datatype: str
    shape: list[int]


Signature = tuple[list[TensorMetadata], list[TensorMetadata]]


@dataclass
class Inference(PredictionJob[P]):
    asked: InferenceRequest | None = None

    def parse(self, body: bytes, header_length: str | None) -> list[Any]:
        self.asked, inputs = decode_request(body, header_length, self.settings)
        return self.items_of(inputs)

    def respond(self, items: list[Any], results: Any) -> Response:
        assert self.asked is not None
        outputs, blocks = encode_outputs(self.asked, self.outputs_of(results))
        kind, version = self.model.manifest.kind, self.model.version
        header = msgspec.json.encode(InferenceResponse(kind, version, outputs, self.asked.id))
        if not blocks:
            return Response(header, media_type=JSON)
        lengths = {HEADER_LENGTH: str(len(header))}
        return Response(b"".join([header, *blocks]), 200, lengths, BINARY)

    @abstractmethod
    def signature(self) -> Signature:
        """The inputs and the outputs."""

    @abstractmethod
    def items_of(self, inputs: Arrays) -> list[Any]: ...

    @abstractmethod
    def outputs_of(self, results: Any) -> Arrays: ...


class InferDigits(Inference[DigitPredictor], DigitJob):
    def signature(self) -> Signature:
        return [TensorMetadata("images", "FP32", [-1, -1, -1])], [
            TensorMetadata("label", "INT64", [-1]),
            TensorMetadata("probabilities", "FP32", [-1, 10]),
        ]

    def items_of(self, inputs: Arrays) -> list[Any]:
        return images_of(inputs, "digits", self.settings)

    def is_quick(self, items: list[Any]) -> bool:
        return not any(map(is_picture, items))

    def predict(self, items: list[Any]) -> NDArray[Any]:
        readings = self.read_images(items)
        return np.column_stack([readings.labels, readings.probabilities])

    def outputs_of(self, results: NDArray[Any]) -> Arrays:
        return {"label": results[:, 0].astype(int), "probabilities": results[:, 1:]}


class InferNumbers(Inference[Reader], NumberJob):
    def signature(self) -> Signature:
        return [TensorMetadata("images", "BYTES", [-1])], [
            TensorMetadata("text", "BYTES", [-1]),
            TensorMetadata("confidence", "FP32", [-1]),
            TensorMetadata("uncertain", "BOOL", [-1]),
        ]

    def items_of(self, inputs: Arrays) -> list[Any]:
        if self.asked and (given := self.asked.parameters):
            self.known = given.pattern, given.min, given.max
        return images_of(inputs, "numbers", self.settings)

    def outputs_of(self, results: list[Number]) -> Arrays:
        return {
            "text": np.array([number.text for number in results], np.str_),
            "confidence": np.array([number.confidence for number in results], float),
            "uncertain": np.array([number.uncertain for number in results], np.bool_),
        }


class InferBudget(Inference[BudgetPredictor], BudgetJob):
    def signature(self) -> Signature:
        schema = self.model.predictor.schema
        inputs = [TensorMetadata(field, "BYTES", [-1]) for field in schema.text]
        inputs += [TensorMetadata(field, "FP64", [-1]) for field in schema.numeric]
        return inputs, [TensorMetadata("probabilities", "FP32", [-1, len(schema.columns)])]

    def items_of(self, inputs: Arrays) -> list[Any]:
        sizes = {size for array in inputs.values() for size in (len(array), array.size)}
        if len(sizes) != 1:
            raise InputError("Send one input a field, each of shape [rows] with the same rows.")
        self.settings.check("max_batch", sizes.pop(), "rows in the request")
        checker = RowChecker(self.model.predictor.schema, self.settings)
        columns = [cells(name, array) for name, array in inputs.items()]
        return [
            checker.check(dict(zip(inputs, values, strict=True)), position)
            for position, values in enumerate(zip(*columns, strict=True))
        ]

    def predict(self, items: list[Any]) -> NDArray[Any]:
        return self.label_rows(items)

    def outputs_of(self, results: NDArray[Any]) -> Arrays:
        return {"probabilities": results}


def images_of(inputs: Arrays, model: str, limits: Limits) -> list[Any]:
    if list(inputs) != ["images"]:
        raise InputError(f"The model {model} takes one input, named images.")
    images = inputs["images"]
    if images.dtype == object:
        return [image or "" for image in images.ravel()]
    images = np.atleast_2d(without_channel(images))
    limits.check("max_batch", len(images), "images in the request")
    return list(images)


def cells(name: str, array: NDArray[Any]) -> list[Any]:
    values = array.ravel().tolist()
    if array.dtype != object:
        return [None if math.isnan(value) else value for value in values]  # Tensors have no null.
    try:
        return [value.decode() if type(value) is bytes else value for value in values]
    except UnicodeDecodeError:
        raise InputError(f"The input {excerpt(name)} is not UTF-8 text.") from None
