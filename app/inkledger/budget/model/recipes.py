"""The recipes by name: what each saves, and how a saved one comes back."""

from dataclasses import asdict

from inkledger.budget.model.adapted import restore_adapted
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.priors import restore_prior
from inkledger.budget.taxonomy import Schema
from inkledger.errors import ModelError, excerpt
from inkledger.store.trained import State

STARTER = "starter"
DEFAULT = "default"
CLASSIC = ("numeric", "classic", "forest", "interactions")


def saved_state(predictor: Predictor) -> State:
    return {"schema": asdict(predictor.schema), "weights": predictor.state()}


def restore(recipe: str, state: State) -> Predictor:
    if recipe not in (STARTER, DEFAULT, *CLASSIC):
        raise ModelError(f"This release has no budget recipe {excerpt(recipe)}. Upgrade Inkledger.")
    schema, weights = Schema(**{"by_role": False} | state["schema"]), state["weights"]
    if recipe == STARTER:
        return restore_prior(schema, weights)
    if recipe == DEFAULT:
        return restore_adapted(schema, weights)
    from inkledger.budget.model.classic import Classic

    return Classic(recipe, schema, weights)
