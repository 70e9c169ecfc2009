"""The published recipes, from scikit-learn's own parts, saved as arrays."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from inkledger.budget.hyperparameters import Hyperparameters
from inkledger.budget.model.classic_heads import Forest, OneVsRest
from inkledger.budget.model.features import Keys, Lines, distinct_words
from inkledger.budget.model.network import Floats, softmax
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Rows, Schema
from inkledger.errors import InputError
from inkledger.progress import Progress
from inkledger.store.trained import State
from inkledger.text import words

INTERACTING_WORDS = 40
LARGEST_NUMBER = 1e15


def _words_and_pairs(fields: tuple[str, ...], row: Mapping[str, Any]) -> list[str]:
    found = words(" ".join(row.get(field) or "" for field in fields))
    return found + [" ".join(pair) for pair in pairwise(found)]


def _tagged_words_and_products(fields: tuple[str, ...], row: Mapping[str, Any]) -> list[str]:
    found = [f"{field}:{word}" for field in fields for word in words(row.get(field) or "")]
    return found + [" ".join(pair) for pair in combinations(found[:INTERACTING_WORDS], 2)]


def _union(recipe: str, schema: Schema, vocabulary: list[str] | None = None) -> FeatureUnion:
    steps = []
    if schema.numeric:
        numbers = FunctionTransformer(partial(_numbers, schema))
        steps.append(("numbers", make_pipeline(numbers, SimpleImputer(keep_empty_features=True))))
    if schema.text and recipe == "interactions":
        analyzer = partial(_tagged_words_and_products, schema.text)
        plain = {"binary": True, "norm": None, "alternate_sign": False}
        steps.append(("text", HashingVectorizer(analyzer=analyzer, n_features=2**16, **plain)))
    elif schema.text and recipe != "numeric":
        analyzer = partial(_words_and_pairs, schema.text)
        counts = CountVectorizer(analyzer=analyzer, vocabulary=vocabulary, max_features=100_000)
        steps.append(("text", counts))
    if not steps:
        raise InputError(f"The {recipe} recipe needs a numeric column. Name one with --numeric.")
    return FeatureUnion(steps)


def _head(recipe: str) -> type[Forest] | type[OneVsRest]:
    return Forest if recipe == "forest" else OneVsRest


def _numbers(schema: Schema, rows: Rows) -> NDArray[np.float64]:
    return Lines(schema, rows).numbers.clip(-LARGEST_NUMBER, LARGEST_NUMBER)


class Classic(Predictor):
    def __init__(self, recipe: str, schema: Schema, state: State) -> None:
        self.schema = schema
        self._state = state
        self._head = _head(recipe)(**state["head"])
        # Fitting on one row of the training means gives the imputer its values back.
        means = dict(zip(schema.numeric, state["means"], strict=True))
        self._union = _union(recipe, schema, state["vocabulary"]).fit([means])

    def probabilities(self, lines: Lines) -> Floats:
        matrix = sparse.csr_matrix(self._union.transform(list(lines.rows)))
        return softmax(self._head.log_shares(matrix).astype(np.float32), self.edges)

    def known_keys(self) -> Keys:
        return np.asarray(self._state["word_keys"])

    def state(self) -> State:
        return self._state


def fit_classic(
    recipe: str, lines: Lines, targets: Floats, chosen: Hyperparameters, progress: Progress
) -> Classic:
    schema = lines.schema
    if recipe != "numeric" and schema.text and not lines.features.has_words.any():
        raise InputError(f"The {recipe} recipe needs text, and no row has any.")
    union = _union(recipe, schema)
    matrix = sparse.csr_matrix(union.fit_transform(list(lines.rows)))
    head = _head(recipe).fit(
        matrix, targets, schema, chosen, partial(progress, f"Fitting the {recipe} recipe")
    )
    steps = union.named_transformers
    is_counted = isinstance(steps.get("text"), CountVectorizer)
    state = {
        "means": steps["numbers"][-1].statistics_ if schema.numeric else [],
        "vocabulary": steps["text"].get_feature_names_out().tolist() if is_counted else None,
        "word_keys": distinct_words(lines.features.keys),
        "head": vars(head),
    }
    return Classic(recipe, schema, state)
