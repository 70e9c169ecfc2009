"""Lists of numbers from JSON, as arrays."""

from itertools import chain
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from inkledger.api.http.parsing import Item, json_type, parse_items
from inkledger.errors import InputError, excerpt
from inkledger.images.pixel_lists import read_stack
from inkledger.limits import Limits


class Images(msgspec.Struct, forbid_unknown_fields=True):
    images: list[Item]


def as_array(values: list[Any], declared: np.dtype[Any] | None = None) -> NDArray[Any]:
    """A flat or nested list as an array. Raises ValueError with the cause in words."""
    shape = [len(values)]
    while values and type(values[0]) is list:
        shape.append(len(values[0]))
        if set(map(type, values)) != {list} or len(set(map(len, values))) != 1:
            raise ValueError("its rows are not all lists of one length")
        if len(shape) > 4:
            raise ValueError("its lists are nested too deeply")
        values = list(chain.from_iterable(values))
    if declared is not None and declared.kind != "f":
        return _whole_numbers(values, declared).reshape(shape)
    if (pixels := _as_bytes(values)) is not None:
        return pixels.reshape(shape).astype(np.uint8 if declared is None else np.float32)
    try:
        numbers = msgspec.convert(values, list[float | None])
    except msgspec.ValidationError:
        raise ValueError("it holds something that is not a number") from None
    return np.array(numbers, np.float64).reshape(shape)


def _whole_numbers(values: list[Any], declared: np.dtype[Any]) -> NDArray[Any]:
    """Exact, as a large id would not be after passing through a float."""
    low, high = (0, 1) if declared.kind == "b" else (np.iinfo(declared).min, np.iinfo(declared).max)
    if (pixels := _as_bytes(values)) is not None and int(pixels.max(initial=0)) <= high:
        return pixels.astype(declared)
    for value in values:
        if not (isinstance(value, int | float) and low <= value <= high and value == int(value)):
            raise ValueError(f"it holds {excerpt(value)}, which does not fit its datatype")
    return np.array(list(map(int, values)), declared)


def _as_bytes(values: list[Any]) -> NDArray[np.uint8] | None:
    """Nearly all pixels are bytes, and this is several times as quick as `np.array`."""
    try:
        return np.frombuffer(bytearray(values), np.uint8)
    except (TypeError, ValueError):
        return None


def parse_images(body: bytes, limits: Limits) -> list[Any] | NDArray[np.uint8]:
    """The images of `{"images": [...]}`: text and arrays, or one array of them all."""
    stack = read_stack(body)
    if stack is None:
        return parse_items(body, Images, _read_image, limits)
    limits.check("max_batch", len(stack), "images in the request")
    return stack


def _read_image(value: object, position: int) -> Any:
    if type(value) is str:
        return value
    try:
        if type(value) is not list:
            raise ValueError(f"it is {json_type(value)}, not text or a list of numbers")
        return as_array(value)
    except ValueError as error:
        message = f"images[{position}] is not an image: {error}."
        raise InputError(message, row=position, field="images") from None
