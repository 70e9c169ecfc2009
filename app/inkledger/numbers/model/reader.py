"""A trained network, and what it makes of one strip."""

from functools import cache
from importlib.resources import files

import numpy as np

from inkledger.errors import ModelError, excerpt
from inkledger.images.arrays import Floats
from inkledger.images.network import Weights, load_weights, run
from inkledger.numbers.model.layers import LAYERS
from inkledger.store.trained import State

RECIPE = "default"
WEIGHTS = files("inkledger.numbers.model") / "reader.npz"
# Real hands surprise the network more often than the composed ones that it learned from.
TEMPERATURE = 1.0


class Reader:
    def __init__(self, weights: Weights, temperature: float = TEMPERATURE) -> None:
        self.weights = [np.asarray(each, np.float32) for each in weights]
        self.temperature = temperature

    def odds(self, strip: Floats) -> Floats:
        """Log odds, with a row for each step and a column for each of SIGNS."""
        return np.asarray(run(LAYERS, self.weights, strip[..., None])[0])

    def chances(self, strip: Floats) -> Floats:
        return softened(self.odds(strip), self.temperature)

    def state(self) -> State:
        halved = [each.astype(np.float16) for each in self.weights]
        return {"weights": halved, "temperature": self.temperature}


def softened(odds: Floats, temperature: float) -> Floats:
    chances = np.exp((odds - odds.max(axis=1, keepdims=True)) / temperature)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


@cache
def builtin_reader() -> Reader:
    return Reader(load_weights(WEIGHTS))


def restore(recipe: str, state: State) -> Reader:
    if recipe != RECIPE:
        raise ModelError(f"This release has no number recipe {excerpt(recipe)}. Upgrade Inkledger.")
    return Reader(state["weights"], state["temperature"])
