"""The kinds of model, and how each is restored, built and warmed.

Every import waits in its method, so that a command or a worker loads only what it uses.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from inkledger.progress import Progress
from inkledger.store.trained import KindName, State, Trained

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

    from inkledger.budget.model.predictor import Predictor as BudgetPredictor
    from inkledger.digits.model.recipes import Predictor as DigitPredictor
    from inkledger.numbers.model.reader import Reader

P = TypeVar("P")


class ModelKind(ABC, Generic[P]):
    """`P` is the type of its predictors."""

    name: KindName
    # What the built-in model is made from: patterns of this package's files.
    sources: tuple[str, ...]

    @abstractmethod
    def restore(self, recipe: str, state: State) -> P: ...

    @abstractmethod
    def warm(self, predictor: P) -> None:
        """Run it once, so that no request waits for code to compile or load."""

    @abstractmethod
    def train_builtin(self, progress: Progress) -> Trained: ...

    @abstractmethod
    def estimator(self, recipe: str, parameters: dict[str, Any], state: State) -> BaseEstimator: ...


class Digits(ModelKind["DigitPredictor"]):
    name = "digits"
    sources = ("digits/fitted.joblib",)

    def restore(self, recipe: str, state: State) -> DigitPredictor:
        from inkledger.digits.model.recipes import restore

        return restore(recipe, state)

    def warm(self, predictor: DigitPredictor) -> None:
        from inkledger.digits.reading import warm
        from inkledger.images.pixel_lists import read_stack

        read_stack(b'{"images": [[0]]}')
        warm(predictor)

    def train_builtin(self, progress: Progress) -> Trained:
        from inkledger.digits.builtin import builtin

        return builtin()

    def estimator(self, recipe: str, parameters: dict[str, Any], state: State) -> BaseEstimator:
        from inkledger.digits.estimators import restore_estimator

        return restore_estimator(recipe, parameters, state)


class Numbers(ModelKind["Reader"]):
    name = "numbers"
    sources = ("numbers/builtin.py", "numbers/model/reader.*")

    def restore(self, recipe: str, state: State) -> Reader:
        from inkledger.numbers.model.reader import restore

        return restore(recipe, state)

    def warm(self, predictor: Reader) -> None:
        """Its one kernel is the digit model's too."""

    def train_builtin(self, progress: Progress) -> Trained:
        from inkledger.numbers.builtin import builtin

        return builtin()

    def estimator(self, recipe: str, parameters: dict[str, Any], state: State) -> BaseEstimator:
        from inkledger.numbers.estimator import NumberReader

        return NumberReader(**parameters).adopt(recipe, state)


class Budget(ModelKind["BudgetPredictor"]):
    name = "budget"
    sources = ("budget/built_in/*.json",)

    def restore(self, recipe: str, state: State) -> BudgetPredictor:
        from inkledger.budget.model.recipes import restore

        return restore(recipe, state)

    def warm(self, predictor: BudgetPredictor) -> None:
        from inkledger.budget.export import json_form
        from inkledger.budget.model.drift import predict_with_unknown_share

        rows = [dict.fromkeys(predictor.schema.text, "textbooks")]
        json_form(predictor.schema).fill(predict_with_unknown_share(predictor, rows)[0])

    def train_builtin(self, progress: Progress) -> Trained:
        from inkledger.budget.built_in import shipped_version

        return shipped_version()

    def estimator(self, recipe: str, parameters: dict[str, Any], state: State) -> BaseEstimator:
        from inkledger.budget.estimator import fitted_pipeline

        return fitted_pipeline(recipe, parameters, self.restore(recipe, state))


DIGITS, NUMBERS, BUDGET = Digits(), Numbers(), Budget()
KINDS: dict[str, ModelKind[Any]] = {kind.name: kind for kind in (DIGITS, NUMBERS, BUDGET)}
