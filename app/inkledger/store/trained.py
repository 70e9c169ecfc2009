"""What training hands to the store, and how a response names it."""

from dataclasses import dataclass
from typing import Any, Literal

KindName = Literal["digits", "numbers", "budget"]

# A fitted estimator as NumPy arrays and built-in types alone, so that it outlives any library.
State = dict[str, Any]


@dataclass(frozen=True)
class TrainingData:
    description: str
    size: int
    fingerprint: str


@dataclass(frozen=True)
class Trained:
    recipe: str
    parameters: dict[str, Any]
    state: State
    training_data: TrainingData
    scores: dict[str, float]


@dataclass(frozen=True)
class ModelName:
    """The model that answered: its recipe and its version."""

    name: str
    version: str
