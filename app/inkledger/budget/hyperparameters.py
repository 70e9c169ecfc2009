"""The settings of a fit, as the estimator takes them and the manifest records them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hyperparameters:
    """Of the default recipe. With no `learning_rate`, held-out rows choose it."""

    hidden_units: int = 64
    passes: int = 16
    max_features: int = 80_000
    learning_rate: float | None = None


@dataclass(frozen=True)
class ClassicHyperparameters:
    """`C` is of the recipes that use logistic regression, and `trees` of the forest."""

    C: float = 1.0
    trees: int = 50


@dataclass(frozen=True)
class StarterHyperparameters:
    generated_rows: int = 650_000
    seed: int = 0
    hidden_units: int = 128
    passes: int = 2
    max_features: int = 40_000
    learning_rate: float = 0.7
    output_learning_rate: float = 0.005
    word_dropout: float = 0.06
    feature_dropout: float = 0.15
    hidden_dropout: float = 0.01
    weight_levels: int = 7  # On each side of zero. Fewer make the shipped file smaller.
