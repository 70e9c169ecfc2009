"""The published recipes, from scikit-learn's own parts, saved as arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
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
from inkledger.budget.model.features import TYPE_MASK, FeatureType, Lines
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


def _counts(fields: tuple[str, ...], vocabulary: list[str] | None) -> CountVectorizer:
    analyzer = partial(_words_and_pairs, fields)
    return CountVectorizer(analyzer=analyzer, vocabulary=vocabulary, max_features=100_000)


def _hashes(fields: tuple[str, ...], vocabulary: list[str] | None) -> HashingVectorizer:
    analyzer = partial(_tagged_words_and_products, fields)
    return HashingVectorizer(
        analyzer=analyzer, n_features=2**16, binary=True, norm=None, alternate_sign=False
    )


@dataclass(frozen=True)
class Parts:
    text: Callable[[tuple[str, ...], list[str] | None], Any] | None
    head: type[OneVsRest] | type[Forest]


PARTS = {
    "numeric": Parts(None, OneVsRest),
    "classic": Parts(_counts, OneVsRest),
    "forest": Parts(_counts, Forest),
    "interactions": Parts(_hashes, OneVsRest),
}


def _union(recipe: str, schema: Schema, vocabulary: list[str] | None) -> FeatureUnion:
    steps = []
    if schema.numeric:
        numbers = FunctionTransformer(partial(_numbers, schema))
        steps.append(("numbers", make_pipeline(numbers, SimpleImputer(keep_empty_features=True))))
    if (text := PARTS[recipe].text) and schema.text:
        steps.append(("text", text(schema.text, vocabulary)))
    if not steps:
        raise InputError(f"The {recipe} recipe needs a numeric column. Name one with --numeric.")
    return FeatureUnion(steps)


def _numbers(schema: Schema, rows: Rows) -> NDArray[np.float64]:
    return Lines(schema, rows).numbers.clip(-LARGEST_NUMBER, LARGEST_NUMBER)


class Classic(Predictor):
    def __init__(self, recipe: str, schema: Schema, state: State) -> None:
        self.schema = schema
        self._state = state
        self._head = PARTS[recipe].head(**state["head"])
        # Fitting on one row of the training means gives the imputer its values back.
        means = dict(zip(schema.numeric, state["means"], strict=True))
        self._union = _union(recipe, schema, state["vocabulary"]).fit([means])

    def probabilities(self, lines: Lines) -> Floats:
        matrix = sparse.csr_matrix(self._union.transform(list(lines.rows)))
        return softmax(self._head.log_shares(matrix).astype(np.float32), self.edges)

    def known_keys(self) -> NDArray[np.int64]:
        return np.asarray(self._state["word_keys"])

    def state(self) -> State:
        return self._state


def fit_classic(
    recipe: str, lines: Lines, targets: Floats, chosen: Hyperparameters, progress: Progress
) -> Classic:
    schema = lines.schema
    if PARTS[recipe].text and schema.text and not lines.features.has_words.any():
        raise InputError(f"The {recipe} recipe needs text, and no row has any.")
    union = _union(recipe, schema, None)
    matrix = sparse.csr_matrix(union.fit_transform(list(lines.rows)))
    head = PARTS[recipe].head.fit(
        matrix, targets, schema, chosen, partial(progress, f"Fitting the {recipe} recipe")
    )
    steps = union.named_transformers
    text = steps.get("text")
    keys = lines.features.keys
    state = {
        "means": steps["numbers"][-1].statistics_ if schema.numeric else [],
        "vocabulary": text.get_feature_names_out().tolist()
        if hasattr(text, "vocabulary")
        else None,
        "word_keys": np.unique(keys[keys & TYPE_MASK == FeatureType.WORD]),
        "head": vars(head),
    }
    return Classic(recipe, schema, state)
