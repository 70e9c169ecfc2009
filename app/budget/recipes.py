"""The recipes by name: how each is fitted, and how a saved one comes back."""

from collections.abc import Callable

from app.budget.adapt import Adapted
from app.budget.features import Lines
from app.budget.gate import Gate
from app.budget.network import Floats, Network
from app.budget.predictor import Predictor
from app.budget.priors import Frequencies, Starter, restore_prior, starter_knows
from app.budget.targets import frequencies
from app.budget.taxonomy import Schema
from app.budget.trust import Trust
from app.errors import InputError, ModelError, excerpt
from app.progress import Progress, silent
from app.trained import State

STARTER = "starter"
DEFAULT = "default"
CLASSIC = ("numeric", "classic", "forest", "interactions")

# Called only by a recipe that needs the starter, since it may have to be built.
StarterSource = Callable[[], Starter]


def fit(
    recipe: str, lines: Lines, targets: Floats, starter: StarterSource, progress: Progress = silent
) -> Predictor:
    # The imports are here so that serving the starter or the default recipe needs none of them.
    schema = lines.schema
    if not targets.any():
        raise InputError("No row has an answer to learn from.")
    if recipe in CLASSIC:
        from app.budget.classic import fit_classic

        return fit_classic(recipe, lines, targets, progress)
    if recipe == DEFAULT:
        from app.budget.tuning import fit_default

        if starter_knows(schema):
            return fit_default(starter().reading(schema), lines, targets, progress)
        return fit_default(
            Frequencies(schema, frequencies(schema, targets)), lines, targets, progress
        )
    if recipe != STARTER:
        raise InputError(f"The recipes are {', '.join([STARTER, DEFAULT, *CLASSIC])}.")
    if not starter_knows(schema):
        raise InputError("The starter knows only the nine standard labels.")
    return starter().reading(schema)


def saved_state(predictor: Predictor) -> State:
    schema = predictor.schema
    return {
        "schema": {"text": schema.text, "numeric": schema.numeric, "classes": dict(schema.classes)},
        "weights": predictor.state(),
    }


def restore(recipe: str, state: State) -> Predictor:
    if recipe not in (STARTER, DEFAULT, *CLASSIC):
        raise ModelError(f"This release has no budget recipe {excerpt(recipe)}. Upgrade Inkledger.")
    schema, weights = Schema(**state["schema"]), state["weights"]
    if recipe == STARTER:
        return restore_prior(schema, weights)
    if recipe == DEFAULT:
        prior = restore_prior(schema, weights["prior"])
        network = Network(**weights["network"])
        trust = Trust(**weights["trust"])
        return Adapted(
            prior, Gate(**weights["gate"]), network, trust, weights["habit"], weights["shares"]
        )
    from app.budget.classic import Classic

    return Classic(recipe, schema, weights)
