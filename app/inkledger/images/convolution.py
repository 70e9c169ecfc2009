"""A convolution, compiled for this processor's vector registers.

The pictures here are so small that BLAS spends most of its time rearranging them. This is twice
as quick, and each output comes out the same to the last bit whatever lies beside it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numpy.typing import NDArray

from inkledger.images.arrays import Floats

# The outputs of six pixels, sixteen each, fit the registers of any current processor.
PIXELS, LANES = 6, 16
VECTOR = ir.VectorType(ir.FloatType(), LANES)
# Callers leave out the first argument, which its own types do not allow for.
intrinsic: Callable[[Any], Any] = extending.intrinsic


class Convolution:
    """`matrix` has shape (rows * columns * inputs, outputs), and holds floats or small integers."""

    def __init__(
        self,
        matrix: NDArray[Any],
        bias: Floats,
        kernel: tuple[int, int] = (1, 1),
        stride: tuple[int, int] = (1, 1),
        *,
        rectified: bool = False,
    ) -> None:
        spare = (0, -len(bias) % LANES)
        blocks = np.pad(matrix, ((0, 0), spare)).reshape(len(matrix), -1, LANES).swapaxes(0, 1)
        self._weights, self._bias = blocks.ravel(), np.pad(bias.astype(np.float32), spare)
        self._window, self._floor = (*kernel, *stride), 0.0 if rectified else -np.inf

    def __call__(self, values: Floats) -> Floats:
        """From shape (n, height, width, inputs), at each place where the whole kernel fits.

        Zeros follow the outputs, up to a multiple of LANES.
        """
        rows, columns, down, across = self._window
        count, height, width, inputs = values.shape
        # The kernel checks no index.
        if rows * columns * inputs * len(self._bias) != self._weights.size:
            raise ValueError(f"The matrix does not fit values of shape {values.shape}.")
        places = (height - rows) // down + 1, (width - columns) // across + 1
        result = np.empty((count, *places, len(self._bias)), np.float32)
        _convolve(
            np.ascontiguousarray(values, np.float32),
            self._weights,
            self._bias,
            self._window,
            self._floor,
            result,
        )
        return result


@njit(cache=True, nogil=True, error_model="numpy")
def _convolve(
    values: Floats,
    weights: NDArray[Any],
    bias: Floats,
    window: tuple[int, int, int, int],
    floor: float,
    result: Floats,
) -> None:
    rows, columns, down, across = window
    count, height, width, inputs = values.shape
    pixels, run = 0, columns * inputs
    # Where each pixel's window begins. The spare ones, and their outputs, repeat the last pixel.
    starts = np.empty(result.size // len(bias) + PIXELS, np.int64)
    for picture in range(count):
        for y in range(picture * height, (picture + 1) * height - rows + 1, down):
            for x in range(0, width - columns + 1, across):
                starts[pixels] = (y * width + x) * inputs
                pixels += 1
    starts[pixels:] = starts[pixels - 1]

    for lane in range(0, len(bias), LANES):
        for first in range(0, pixels, PIXELS):
            a = b = c = d = e = f = _load(bias, lane)
            at, place = starts[first:], lane * rows * run
            for top in range(0, rows * width * inputs, width * inputs):
                for i in range(top, top + run):
                    each = _load(weights, place)
                    a = _add_times(a, each, values, at[0] + i)
                    b = _add_times(b, each, values, at[1] + i)
                    c = _add_times(c, each, values, at[2] + i)
                    d = _add_times(d, each, values, at[3] + i)
                    e = _add_times(e, each, values, at[4] + i)
                    f = _add_times(f, each, values, at[5] + i)
                    place += LANES
            for pixel, sums in enumerate((a, b, c, d, e, f), first):
                _store(result, min(pixel, pixels - 1) * len(bias) + lane, sums, np.float32(floor))


# Numba has no vector type, so this is one, with the three operations above. Their arrays are
# contiguous, and are indexed as if flat.
class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
extending.register_model(_Lanes)(partial(extending.models.PrimitiveModel, be_type=VECTOR))


@intrinsic
def _load(_: Any, array: Any, place: Any) -> Any:
    def build(context: Any, code: Any, signature: Any, given: Any) -> Any:
        vector = ir.VectorType(context.get_data_type(array.dtype), LANES)
        address = code.bitcast(_address(context, code, array, *given), vector.as_pointer())
        loaded = code.load(address, align=1)
        return loaded if vector == VECTOR else code.sitofp(loaded, VECTOR)

    return _lanes(array, place), build


@intrinsic
def _add_times(_: Any, total: Any, lanes: Any, array: Any, place: Any) -> Any:
    """`total + lanes * array[place]`"""

    def build(context: Any, code: Any, signature: Any, given: Any) -> Any:
        factor = _spread(code, code.load(_address(context, code, array, *given[2:])))
        fused = ["contract"]
        return code.fadd(given[0], code.fmul(given[1], factor, flags=fused), flags=fused)

    return _lanes(total, lanes, array, place), build


@intrinsic
def _store(_: Any, array: Any, place: Any, lanes: Any, floor: Any) -> Any:
    """Stores `max(lanes, floor)`."""

    def build(context: Any, code: Any, signature: Any, given: Any) -> None:
        least = _spread(code, given[3])
        raised = code.select(code.fcmp_ordered(">", given[2], least), given[2], least)
        address = code.bitcast(_address(context, code, array, *given[:2]), VECTOR.as_pointer())
        code.store(raised, address, align=1)

    return types.void(array, place, lanes, floor), build


def _address(context: Any, code: Any, kind: Any, array: Any, place: Any) -> Any:
    return code.gep(context.make_array(kind)(context, code, array).data, [place])


def _spread(code: Any, value: Any) -> Any:
    first = code.insert_element(VECTOR(None), value, ir.IntType(32)(0))
    return code.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
