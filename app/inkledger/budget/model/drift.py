"""How much of a row's wording the model has never seen."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkledger.budget.model.features import TYPE_MASK, FeatureType
from inkledger.budget.model.network import Floats, by_type, squared_lengths
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Rows

Keys = NDArray[np.int64]
_WORDS_ALONE = by_type({FeatureType.WORD: 1})


def predict_with_unknown_share(predictor: Predictor, rows: Rows) -> tuple[Floats, Floats]:
    """The probabilities, and the share of each row's distinct words that training never saw."""
    probabilities = np.empty((len(rows), len(predictor.schema.columns)), np.float32)
    unknown = np.empty(len(rows), np.float32)
    for part, lines in predictor.chunks(rows):
        probabilities[part] = predictor.probabilities(lines)
        starts, words = _words_alone(lines.features.starts, lines.features.keys)
        positions = predictor.known_words.find(words)
        known, whole = squared_lengths(starts, words, positions, _WORDS_ALONE)
        unknown[part] = lines.features.has_words - known / whole
    return probabilities, unknown


@njit(cache=True, nogil=True)
def _words_alone(starts: Keys, keys: Keys) -> tuple[Keys, Keys]:
    """A tenth of the features, and so a tenth of the looking up."""
    words, word_starts = np.empty(len(keys), np.int64), np.zeros(len(starts), np.int64)
    count = 0
    for row in range(len(starts) - 1):
        for key in keys[starts[row] : starts[row + 1]]:
            words[np.uint64(count)] = key
            count += key & TYPE_MASK == FeatureType.WORD.value
        word_starts[row + 1] = count
    return word_starts, words[:count]
