"""The settings of a fit, as the estimator takes them and the manifest records them."""

from dataclasses import dataclass

OF_CLASSIC_RECIPES = ("C", "trees")


@dataclass(frozen=True)
class Hyperparameters:
    hidden_units: int = 64
    passes: int = 16
    max_features: int = 80_000
    learning_rate: float | None = None  # With none, held-out rows choose it.
    C: float = 1.0  # Of logistic regression.
    trees: int = 50

    def __post_init__(self) -> None:
        if self.passes < 1 or any(value and value < 0 for value in vars(self).values()):
            raise ValueError(f"passes must be at least 1, and nothing negative, in {self}.")
