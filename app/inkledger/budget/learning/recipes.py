"""Fits a recipe."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from inkledger.budget.hyperparameters import OF_CLASSIC_RECIPES, Hyperparameters
from inkledger.budget.learning.default import fit_default
from inkledger.budget.model.classic import fit_classic
from inkledger.budget.model.features import Lines
from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.model.priors import Frequencies, Prior, Starter, starter_knows
from inkledger.budget.model.recipes import CLASSIC, DEFAULT, STARTER
from inkledger.budget.model.targets import frequencies
from inkledger.errors import InputError
from inkledger.progress import Progress, silent

# Called only by a recipe that needs the starter, since it may have to be built.
StarterSource = Callable[[], Starter]


@dataclass(frozen=True)
class Recipe:
    name: str
    chosen: Hyperparameters = field(default_factory=Hyperparameters)

    @property
    def parameters(self) -> dict[str, object]:
        """Those that the recipe reads."""
        settings, is_classic = vars(self.chosen), self.name in CLASSIC
        return {key: settings[key] for key in settings if (key in OF_CLASSIC_RECIPES) == is_classic}

    def fit(
        self, lines: Lines, targets: Floats, starter: StarterSource, progress: Progress = silent
    ) -> Predictor:
        schema = lines.schema
        if not targets.any():
            raise InputError("No row has an answer to learn from.")
        if self.name in CLASSIC:
            return fit_classic(self.name, lines, targets, self.chosen, progress)
        if self.name not in (STARTER, DEFAULT):
            raise InputError(f"The recipes are {', '.join([STARTER, DEFAULT, *CLASSIC])}.")
        if starter_knows(schema):
            prior: Prior = replace(starter(), schema=schema)
        elif self.name == STARTER:
            raise InputError("The starter knows only the nine standard labels.")
        else:
            prior = Frequencies(schema, frequencies(schema, targets))
        if self.name == STARTER:
            return prior
        return fit_default(prior, lines, targets, self.chosen, progress)
