"""Fit a network of `inkledger.images.network` with PyTorch."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from inkledger.images.network import Layer, Weights, wire
from inkledger.progress import Report

# A batch holds pictures of one size, so its statistics are not those of all pictures. For this
# last share of the steps the network learns with the running ones, which it will be served with.
SETTLED = 0.25


class Learner(nn.Module):
    def __init__(
        self, layers: Sequence[Layer], channels: int, start: Weights | None = None
    ) -> None:
        """From random weights with batch normalisation, or on from `start` without it."""
        super().__init__()
        self.layers = layers
        self.matrices, self.biases = nn.ParameterList(), nn.ParameterList()
        self.norms = nn.ModuleList()
        for index, layer in enumerate(layers):
            inputs = layer.kernel[0] * layer.kernel[1] * channels
            if start:
                given = start[2 * index : 2 * index + 2]
                matrix, bias = (torch.tensor(each.T.copy()).float() for each in given)
            else:
                matrix = torch.randn(layer.channels, inputs) / inputs**0.5
                bias = torch.zeros(layer.channels)
                if index < len(layers) - 1:
                    self.norms.append(nn.BatchNorm2d(layer.channels, momentum=0.02))
            self.matrices.append(matrix)
            self.biases.append(bias)
            channels = layer.channels // 4 if layer.doubles else layer.channels

    def forward(self, pictures: Tensor) -> Tensor:
        # Half precision nearly doubles the speed where the processor has it, and is slow elsewhere.
        halved = torch.cpu.get_capabilities().get("avx512_bf16", False)
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            result: Tensor = wire(self.layers, pictures, self._convolve)
        return result.float()

    def weights(self) -> Weights:
        folded = map(self._folded, range(len(self.layers)))
        return [each.detach().numpy().T.copy() for pair in folded for each in pair]

    def _folded(self, index: int) -> tuple[Tensor, Tensor]:
        """A layer's matrix and bias, with its normalisation multiplied in."""
        if index >= len(self.norms):
            return self.matrices[index], self.biases[index]
        norm = self.norms[index].state_dict(keep_vars=True)
        gain = norm["weight"] / (norm["running_var"] + 1e-5).sqrt()
        return self.matrices[index] * gain[:, None], norm["bias"] - norm["running_mean"] * gain

    def _convolve(self, index: int, values: Tensor) -> Tensor:
        layer, normalised = self.layers[index], self.training and index < len(self.norms)
        matrix, bias = (self.matrices[index], None) if normalised else self._folded(index)
        kernel = matrix.view(layer.channels, *layer.kernel, -1).permute(0, 3, 1, 2)
        values = functional.conv2d(
            values.permute(0, 3, 1, 2), kernel, bias, layer.stride, layer.padding
        )
        if normalised:
            values = self.norms[index](values)
        return (values.relu_() if index < len(self.layers) - 1 else values).permute(0, 2, 3, 1)


def descend(
    learner: Learner, loss: Callable[[], Tensor], steps: int, rate: float, on_step: Report
) -> Weights:
    """Muon for the inner matrices and Adam for the rest, at a rate that warms up and then fades."""
    inner = list(learner.matrices)[1:-1]
    rest = [each for each in learner.parameters() if all(each is not other for other in inner)]
    optimisers = [
        torch.optim.Muon(
            inner, rate, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.Adam(rest, rate, fused=True),
    ]
    for step in range(steps):
        learner.train(step < (1 - SETTLED) * steps)
        learner.zero_grad()
        torch.autograd.backward(loss())
        nn.utils.clip_grad_norm_(learner.parameters(), 2)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1 - step / steps)
            optimiser.step()
        on_step(step + 1, steps)
    return learner.weights()


def batches(sizes: Sequence[Hashable], count: int, random: Generator) -> Iterator[list[int]]:
    """Without end, the places of `count` examples of one size."""
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    while True:
        for place in random.permutation(len(sizes)).tolist():
            waiting[sizes[place]].append(place)
            if len(waiting[sizes[place]]) == count:
                yield waiting.pop(sizes[place])


def seeded(seed: int) -> Generator:
    """One thread, since a second would change the rounding."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    return np.random.default_rng(seed)
