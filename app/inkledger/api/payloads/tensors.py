"""The tensors of the Open Inference Protocol, as JSON and in its binary extension."""

import math
import re
from base64 import b64decode
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from inkledger.api.http.parsing import parse_json
from inkledger.api.payloads.arrays import as_array
from inkledger.errors import InputError, excerpt
from inkledger.limits import Limits

HEADER_LENGTH = "Inference-Header-Content-Length"
BINARY = "application/octet-stream"
NUMBER_TYPES = {
    "BOOL": "?",
    **{f"UINT{8 * size}": f"<u{size}" for size in (1, 2, 4, 8)},
    **{f"INT{8 * size}": f"<i{size}" for size in (1, 2, 4, 8)},
    **{f"FP{8 * size}": f"<f{size}" for size in (2, 4, 8)},
}
OUTPUT_TYPES = {"f": "FP32", "i": "INT64", "b": "BOOL", "U": "BYTES"}
Size = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
# Strings are matched so that they are passed over.
TEXT_OR_NAN = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|NaN')
# MLServer's names for an array, a data frame and text, which is how tensors are read anyway.
PLAIN_CONTENT = (None, "np", "pd", "str")


class Parameters(msgspec.Struct, omit_defaults=True):
    binary_data_size: Size | None = None
    binary_data: bool | None = None
    binary_data_output: bool = False
    content_type: str | None = None
    classification: int = 0
    shared_memory_region: str | None = None
    # What the caller knows of the numbers to be read.
    pattern: str | None = None
    min: float | None = None
    max: float | None = None

    def refuse_unhonoured(self, *content_types: str) -> None:
        """These change what a tensor means. Any other, such as a priority, may be ignored."""
        if self.classification:
            raise InputError("The parameter classification is not supported. Use probabilities.")
        if self.shared_memory_region is not None:
            raise InputError("The parameter shared_memory_region is not supported. Send the data.")
        if self.content_type not in (*PLAIN_CONTENT, *content_types):
            raise InputError(
                f"The content_type {excerpt(self.content_type)} is not supported here: "
                "only np, pd, str and, on an input of BYTES, base64."
            )


class Tensor(msgspec.Struct, omit_defaults=True):
    name: str
    shape: Annotated[list[Size], msgspec.Meta(min_length=1, max_length=4)]
    datatype: str
    data: list[Any] | None = None
    parameters: Parameters | None = None


class WantedOutput(msgspec.Struct):
    name: str
    parameters: Parameters | None = None


class InferenceRequest(msgspec.Struct):
    inputs: list[Tensor]
    id: str | None = None
    outputs: list[WantedOutput] | None = None
    parameters: Parameters | None = None


class InferenceResponse(msgspec.Struct, omit_defaults=True):
    model_name: str
    model_version: str
    outputs: list[Tensor]
    id: str | None = None


def decode_request(
    body: bytes, header_length: str | None, limits: Limits
) -> tuple[InferenceRequest, dict[str, NDArray[Any]]]:
    """The request, and each input as an array. A BYTES array holds `str` or `bytes` objects."""
    split = len(body)
    if header_length is not None:
        digits = header_length.isascii() and header_length.isdigit() and len(header_length) < 20
        if not digits or (split := int(header_length)) > len(body):
            raise InputError(f"{HEADER_LENGTH} is not a length within the body.")
    header = body[:split]
    if b"NaN" in header:  # Not JSON, but Triton's client writes it.
        header = TEXT_OR_NAN.sub(lambda found: found[1] or b"null", header)
    request = parse_json(header, InferenceRequest)
    for parameters in (request.parameters, *(each.parameters for each in request.outputs or ())):
        if parameters:
            parameters.refuse_unhonoured()
    binary = memoryview(body)[split:]
    arrays = {}
    for tensor in request.inputs:
        size = tensor.parameters.binary_data_size if tensor.parameters else None
        try:
            if tensor.name in arrays:
                raise ValueError("it is given twice")
            arrays[tensor.name] = _decode(tensor, None if size is None else binary[:size], limits)
            if size and size > len(binary):
                raise ValueError("the body ends before its binary_data_size")
        except ValueError as error:
            raise InputError(f"The input {excerpt(tensor.name)} is not valid: {error}.") from None
        binary = binary[size or 0 :]
    if binary:
        raise InputError(f"The body has {len(binary):,} bytes that belong to no input.")
    return request, arrays


def _decode(tensor: Tensor, binary: memoryview | None, limits: Limits) -> NDArray[Any]:
    count = math.prod(tensor.shape)
    if (binary is None) == (tensor.data is None):
        raise ValueError("it needs either data or binary_data_size")
    parameters = tensor.parameters or Parameters()
    if tensor.datatype == "BYTES":
        parameters.refuse_unhonoured("base64")
        limits.check("max_batch", count, f"elements in {excerpt(tensor.name)}")
        values: list[Any] = _texts(tensor.data or []) if binary is None else _split(binary, count)
        if parameters.content_type == "base64":
            values = [b64decode(value or "", validate=True) for value in values]
        array = np.array(values, object)
    elif tensor.datatype not in NUMBER_TYPES:
        raise ValueError(f"its datatype is not BYTES or one of {', '.join(NUMBER_TYPES)}")
    else:
        parameters.refuse_unhonoured()
        dtype = np.dtype(NUMBER_TYPES[tensor.datatype])
        array = (
            as_array(tensor.data or [], dtype) if binary is None else np.frombuffer(binary, dtype)
        )
    if array.size != count:
        raise ValueError(f"its shape is {tensor.shape}, but it has {array.size:,} elements")
    return array.reshape(tensor.shape)


def _texts(data: list[Any]) -> list[str | None]:
    texts = [text for item in data for text in (item if type(item) is list else [item])]
    if not all(text is None or type(text) is str for text in texts):
        raise ValueError("the elements of BYTES are strings")
    return texts


def _split(binary: memoryview, count: int) -> list[bytes]:
    """Each element follows its length, which takes four bytes."""
    elements: list[bytes] = []
    while binary:
        end = 4 + int.from_bytes(binary[:4], "little")
        if end > len(binary) or len(elements) == count:
            raise ValueError("the lengths of its elements do not fit its shape and size")
        elements.append(bytes(binary[4:end]))
        binary = binary[end:]
    return elements


def encode_outputs(
    request: InferenceRequest, arrays: dict[str, NDArray[Any]]
) -> tuple[list[Tensor], list[bytes]]:
    """The outputs that the request wants, and the content of those that it wants as binary."""
    tensors, blocks = [], []
    all_binary = bool(request.parameters and request.parameters.binary_data_output)
    wishes = {wanted.name: wanted.parameters for wanted in request.outputs or []}
    for name, parameters in (wishes or dict.fromkeys(arrays)).items():
        if name not in arrays:
            raise InputError(f"There is no output {excerpt(name)}, only {', '.join(arrays)}.")
        array = arrays[name]
        tensor = Tensor(name, list(array.shape), OUTPUT_TYPES[array.dtype.kind])
        choice = parameters and parameters.binary_data
        if all_binary if choice is None else choice:
            blocks.append(_as_binary(array, tensor.datatype))
            tensor.parameters = Parameters(binary_data_size=len(blocks[-1]))
        else:
            tensor.data = array.ravel().tolist()
        tensors.append(tensor)
    return tensors, blocks


def _as_binary(array: NDArray[Any], datatype: str) -> bytes:
    if datatype != "BYTES":
        return array.astype(NUMBER_TYPES[datatype]).tobytes()
    texts = map(str.encode, array.ravel().tolist())
    return b"".join(len(text).to_bytes(4, "little") + text for text in texts)
