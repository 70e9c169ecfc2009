"""A trained network, and what it makes of one strip."""

from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from inkledger.errors import ModelError, excerpt
from inkledger.images.arrays import Floats
from inkledger.images.network import Network, Weights, load_weights
from inkledger.numbers.model.layers import LAYERS
from inkledger.store.trained import State

RECIPE = "default"
WEIGHTS = files("inkledger.numbers.model") / "reader.npz"
# The mean of two views is a little too doubtful.
TEMPERATURE = 0.93


class Reader:
    def __init__(self, weights: Weights, temperature: float = TEMPERATURE) -> None:
        self.weights, self.temperature = weights, temperature

    @cached_property
    def _network(self) -> Network:
        return Network(LAYERS, self.weights)

    def chances(self, strips: Sequence[Floats]) -> Floats:
        """A row for each step and a column for each of SIGNS: the mean over views of one number."""
        odds = self._network(np.array(strips)[..., None])[:, 0]
        chances = np.exp((odds - odds.max(axis=2, keepdims=True)) / self.temperature)
        return np.asarray((chances / chances.sum(axis=2, keepdims=True)).sum(axis=0) / len(strips))

    def state(self) -> State:
        halved = [each.astype(np.float16) for each in self.weights]
        return {"weights": halved, "temperature": self.temperature}


@cache
def builtin_reader() -> Reader:
    return Reader(load_weights(WEIGHTS))


def restore(recipe: str, state: State) -> Reader:
    if recipe != RECIPE:
        raise ModelError(f"This release has no number recipe {excerpt(recipe)}. Upgrade Inkledger.")
    return Reader(state["weights"], state["temperature"])
