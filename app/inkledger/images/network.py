"""Small convolutional networks: how they are wired, and how they run on NumPy alone."""

from collections.abc import Callable, Sequence
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inkledger.files import written_whole
from inkledger.images.arrays import Floats

# For each layer a matrix of shape (rows * columns * inputs, outputs), then its bias.
Weights = list[Floats]


class Layer(NamedTuple):
    """A convolution and, except in a network's last layer, a rectifier."""

    channels: int
    kernel: tuple[int, int] = (3, 3)
    stride: tuple[int, int] = (1, 1)
    # Whether each pixel becomes four.
    doubles: bool = False
    # The earlier layer whose output is added to this one's.
    adds: int | None = None

    @property
    def padding(self) -> tuple[int, int]:
        """An odd kernel keeps the size. An even one takes its rows as they are."""
        rows, columns = (side // 2 * (side % 2) for side in self.kernel)
        return rows, columns


def wire(layers: Sequence[Layer], values: Any, convolve: Callable[[int, Any], Any]) -> Any:
    """Pass arrays or tensors of shape (n, height, width, channels) through the layers."""
    outputs: list[Any] = []
    for index, layer in enumerate(layers):
        values = convolve(index, values)
        if layer.doubles:
            count, height, width, _ = values.shape
            values = values.reshape(count, height, width, 2, -1).swapaxes(2, 3)
            values = values.reshape(count, 2 * height, 2 * width, -1)
        if layer.adds is not None:
            values = values + outputs[layer.adds]
        outputs.append(values)
    return values


def run(layers: Sequence[Layer], weights: Weights, picture: Floats) -> Floats:
    """One picture at a time, so that an answer never depends on the rest of its batch."""

    def convolve(index: int, values: Floats) -> Floats:
        patches = _patches(values[0], layers[index])
        result = patches.reshape(-1, len(weights[2 * index])) @ weights[2 * index]
        result += weights[2 * index + 1]
        if index < len(layers) - 1:
            np.maximum(result, 0, out=result)
        return result.reshape(1, *patches.shape[:2], -1)

    return np.asarray(wire(layers, picture[None], convolve)[0])


def load_weights(path: Traversable) -> Weights:
    with path.open("rb") as file, np.load(file) as arrays:
        return [arrays[name].astype(np.float32) for name in arrays.files]


def save_weights(path: Path, weights: Weights) -> None:
    with written_whole(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, *(each.astype(np.float16) for each in weights))


def _patches(values: Floats, layer: Layer) -> Floats:
    """A view of what the kernel covers at each place."""
    (rows, columns), (down, across), (top, left) = layer.kernel, layer.stride, layer.padding
    height, width, channels = values.shape
    padded = np.zeros((height + 2 * top, width + 2 * left, channels), np.float32)
    padded[top : top + height, left : left + width] = values
    places = (len(padded) - rows) // down + 1, (padded.shape[1] - columns) // across + 1
    row, pixel, number = padded.strides
    strides = (row * down, pixel * across, row, number)
    return np.ndarray((*places, rows, columns * channels), np.float32, padded, 0, strides)
