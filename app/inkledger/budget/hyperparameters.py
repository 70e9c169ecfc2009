"""The settings of a fit, as the estimator takes them and the manifest records them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hyperparameters:
    """Of the default recipe. With no `learning_rate`, held-out rows choose it."""

    hidden_units: int = 64
    passes: int = 16
    max_features: int = 80_000
    learning_rate: float | None = None

    def __post_init__(self) -> None:
        if min(self.passes - 1, self.hidden_units, self.max_features, self.learning_rate or 0) < 0:
            raise ValueError(f"passes must be at least 1, and nothing negative, in {self}.")


@dataclass(frozen=True)
class ClassicHyperparameters:
    """`C` is of the recipes that use logistic regression, and `trees` of the forest."""

    C: float = 1.0
    trees: int = 50
