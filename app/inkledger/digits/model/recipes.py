"""What every digit recipe offers once it is trained, and how a saved one comes back."""

from inkledger.digits.model.classic import ClassicPredictor
from inkledger.digits.model.neighbours import NeighbourPredictor
from inkledger.errors import ModelError, excerpt
from inkledger.store.trained import State

# Each has `k`, and the `labels`, `tiles` and `own` flags of its stored examples. For inks of shape
# (n, height, width), `predict_proba` gives (n, 10), with zeros where there is no ink, and `nearest`
# gives the positions of the nearest stored digits and their distances.
Predictor = NeighbourPredictor | ClassicPredictor
PREDICTORS: dict[str, type[Predictor]] = {
    "default": NeighbourPredictor,
    "classic": ClassicPredictor,
}


def restore(recipe: str, state: State) -> Predictor:
    if recipe not in PREDICTORS:
        raise ModelError(f"This release has no digit recipe {excerpt(recipe)}. Upgrade Inkledger.")
    return PREDICTORS[recipe](state)
