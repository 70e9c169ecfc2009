"""Lists of numbers from JSON, as arrays."""

from itertools import chain
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray


def as_array(values: list[Any]) -> NDArray[Any]:
    """A flat or nested list as an array. Raises ValueError with the cause in words."""
    shape = [len(values)]
    while values and type(values[0]) is list:
        shape.append(len(values[0]))
        if set(map(type, values)) != {list} or len(set(map(len, values))) != 1:
            raise ValueError("its rows are not all lists of one length")
        if len(shape) > 4:
            raise ValueError("its lists are nested too deeply")
        values = list(chain.from_iterable(values))
    try:
        # Nearly all pixels are bytes, and this is several times as quick as `np.array`.
        return np.frombuffer(bytearray(values), np.uint8).reshape(shape)
    except (TypeError, ValueError):
        pass
    try:
        numbers = msgspec.convert(values, list[float | None])
    except msgspec.ValidationError:
        raise ValueError("it holds something that is not a number") from None
    return np.array(numbers, np.float64).reshape(shape)
