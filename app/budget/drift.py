"""How much of a row's wording the model has never seen."""

import numpy as np

from app.budget.features import Kind
from app.budget.network import Floats, by_kind, squared_lengths
from app.budget.predictor import Predictor
from app.budget.taxonomy import Rows

_WORDS_ALONE = by_kind({Kind.WORD: 1})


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
