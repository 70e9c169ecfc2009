"""Small convolutional networks: how they are wired, and how they run without PyTorch."""

from collections.abc import Callable, Sequence
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inkledger.files import written_whole
from inkledger.images.arrays import Floats
from inkledger.images.convolution import Convolution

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


class Network:
    def __init__(self, layers: Sequence[Layer], weights: Weights) -> None:
        self._layers, weights = layers, [each.astype(np.float32) for each in weights]
        self._steps = [
            Convolution(matrix, bias, layer.kernel, layer.stride, rectified=layer is not layers[-1])
            for layer, matrix, bias in zip(layers, weights[::2], weights[1::2], strict=True)
        ]
        self._paddings = [layer.padding for layer in layers]

    def __call__(self, pictures: Floats) -> Floats:
        return np.asarray(wire(self._layers, pictures, self._convolve))

    def _convolve(self, index: int, values: Floats) -> Floats:
        (count, height, width, channels), (top, left) = values.shape, self._paddings[index]
        if top or left:
            inner = values
            values = np.zeros((count, height + 2 * top, width + 2 * left, channels), np.float32)
            values[:, top : top + height, left : left + width] = inner
        return self._steps[index](values)[..., : self._layers[index].channels]


def load_weights(path: Traversable) -> Weights:
    with path.open("rb") as file, np.load(file) as arrays:
        return [arrays[name] for name in arrays.files]


def save_weights(path: Path, weights: Weights) -> None:
    with written_whole(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, *(each.astype(np.float16) for each in weights))
