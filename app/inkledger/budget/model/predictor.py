"""What every budget model offers, whatever its recipe."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPE_MASK, FeatureType, Lines, word_keys
from inkledger.budget.model.index import Index
from inkledger.budget.model.network import Floats
from inkledger.budget.taxonomy import Rows, Schema
from inkledger.store.trained import State

# Few enough for their features to stay in the processor's cache.
ROWS_AT_ONCE = 256


class Predictor(ABC):
    # What each hidden unit, if there are any, adds to the logits: the classes that go together.
    units: Floats | None = None

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.edges = np.array(schema.edges)

    def predict_proba(self, rows: Rows) -> Floats:
        """Shape (rows, columns). Each label's probabilities are above zero and add up to one."""
        probabilities = np.empty((len(rows), len(self.schema.columns)), np.float32)
        for part, lines in self.chunks(rows):
            probabilities[part] = self.probabilities(lines)
        return probabilities

    def chunks(self, rows: Rows) -> Iterator[tuple[slice, Lines]]:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            yield part, Lines(self.schema, rows[part])

    @cached_property
    def known_words(self) -> Index:
        keys = self.known_keys()
        return Index(np.unique(keys[keys & TYPE_MASK == FeatureType.WORD]))

    def knows(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """Whether training saw each of these words, in a vendor's name or elsewhere."""
        find = self.known_words.find
        return (find(word_keys(words)) >= 0) | (find(word_keys(words, of_vendors=True)) >= 0)

    @abstractmethod
    def probabilities(self, lines: Lines) -> Floats:
        """`predict_proba` for one chunk."""

    @abstractmethod
    def known_keys(self) -> NDArray[np.int64]:
        """Features that training saw, with those of all its words among them."""

    @abstractmethod
    def state(self) -> State:
        """The weights, as arrays and built-in types."""
