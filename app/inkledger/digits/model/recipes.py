"""What every digit recipe offers once it is trained, and how a saved one comes back."""

from collections.abc import Callable
from typing import Protocol

from inkledger.digits.model.classic import ClassicPredictor
from inkledger.digits.model.neighbours import NeighbourPredictor
from inkledger.errors import ModelError, excerpt
from inkledger.images.arrays import Bytes, Doubles, Flags, Floats, Integers
from inkledger.store.trained import State


class Predictor(Protocol):
    """Inks have shape (n, height, width). The arrays describe the stored examples."""

    k: int
    labels: Integers
    tiles: Bytes
    own: Flags

    def predict_proba(self, inks: Floats) -> Doubles:
        """Shape (n, 10). A row is all zero where there is no ink."""

    def nearest(self, inks: Floats, count: int) -> tuple[Integers, Floats]:
        """The positions of the nearest stored digits and their distances, each (n, count)."""


PREDICTORS: dict[str, Callable[[State], Predictor]] = {
    "default": NeighbourPredictor,
    "classic": ClassicPredictor,
}


def check_recipe(recipe: str) -> None:
    if recipe not in PREDICTORS:
        raise ModelError(f"This release has no digit recipe {excerpt(recipe)}. Upgrade Inkledger.")


def restore(recipe: str, state: State) -> Predictor:
    check_recipe(recipe)
    return PREDICTORS[recipe](state)
