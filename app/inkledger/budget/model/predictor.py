"""What every budget model offers, whatever its recipe."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import FeatureType, Keys, Lines, distinct_words
from inkledger.budget.model.index import Index
from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Rows, Schema
from inkledger.store.trained import State

# Few enough for their features to stay in the processor's cache.
ROWS_AT_ONCE = 256
_ANYWHERE = Schema(("text", "vendor"), (), {})


def chunks(schema: Schema, rows: Rows) -> Iterator[tuple[slice, Lines]]:
    for start in range(0, len(rows), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        yield part, Lines(schema, rows[part])


class Predictor(ABC):
    schema: Schema

    @cached_property
    def edges(self) -> NDArray[np.int64]:
        return np.array(self.schema.edges)

    def predict_proba(self, rows: Rows) -> Floats:
        """Shape (rows, columns). Each label's probabilities are above zero and add up to one."""
        probabilities = np.empty((len(rows), len(self.schema.columns)), np.float32)
        for part, lines in chunks(self.schema, rows):
            probabilities[part] = self.probabilities(lines)
        return probabilities

    def count_known_words(self, lines: Lines) -> NDArray[np.int32]:
        """How many of each row's distinct words training saw."""
        return self._words.find(lines.features).counts[:, FeatureType.WORD.value]

    def knows(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Whether training saw a word of each text, in a vendor's name or elsewhere."""
        known = np.empty(len(texts), np.bool_)
        rows = [dict.fromkeys(_ANYWHERE.text, text) for text in texts]
        for part, lines in chunks(_ANYWHERE, rows):
            known[part] = self.count_known_words(lines)
        return known

    @cached_property
    def _words(self) -> Index:
        return Index(distinct_words(self.known_keys()))

    @abstractmethod
    def probabilities(self, lines: Lines) -> Floats:
        """`predict_proba` for one chunk."""

    @abstractmethod
    def known_keys(self) -> Keys:
        """Features that training saw, with those of all its words among them."""

    @abstractmethod
    def state(self) -> State:
        """The weights, as arrays and built-in types."""
