"""The recipes by name, and how a saved one comes back."""

from app.budget.predictor import Predictor
from app.budget.priors import restore_prior
from app.budget.taxonomy import Schema
from app.errors import ModelError, excerpt
from app.trained import State

STARTER = "starter"


def saved_state(predictor: Predictor) -> State:
    schema = predictor.schema
    return {
        "schema": {"text": schema.text, "numeric": schema.numeric, "classes": dict(schema.classes)},
        "weights": predictor.state(),
    }


def restore(recipe: str, state: State) -> Predictor:
    if recipe == STARTER:
        return restore_prior(Schema(**state["schema"]), state["weights"])
    raise ModelError(f"This release has no budget recipe {excerpt(recipe)}. Upgrade Inkledger.")
