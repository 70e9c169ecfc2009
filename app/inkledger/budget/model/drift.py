"""How much of a row's wording the model has never seen."""

import numpy as np

from inkledger.budget.model.features import FeatureType
from inkledger.budget.model.network import Floats, by_type, squared_lengths
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Rows

_WORDS_ALONE = by_type({FeatureType.WORD: 1})


def predict_with_unknown_share(predictor: Predictor, rows: Rows) -> tuple[Floats, Floats]:
    """The probabilities, and the share of each row's distinct words that training never saw."""
    probabilities = np.empty((len(rows), len(predictor.schema.columns)), np.float32)
    unknown = np.empty(len(rows), np.float32)
    for part, lines in predictor.chunks(rows):
        probabilities[part] = predictor.probabilities(lines)
        starts, keys, has_words = lines.features
        known, whole = squared_lengths(starts, keys, predictor.known_words.find(keys), _WORDS_ALONE)
        unknown[part] = has_words - known / whole
    return probabilities, unknown
