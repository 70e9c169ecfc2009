"""How much of a row's wording the model has never seen."""

import numpy as np

from inkledger.budget.model.features import FeatureType
from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor, chunks
from inkledger.budget.taxonomy import Rows


def predict_with_unknown_share(predictor: Predictor, rows: Rows) -> tuple[Floats, Floats]:
    """The probabilities, and the share of each row's distinct words that training never saw."""
    probabilities = np.empty((len(rows), len(predictor.schema.columns)), np.float32)
    unknown = np.empty(len(rows), np.float32)
    for part, lines in chunks(predictor.schema, rows):
        probabilities[part] = predictor.probabilities(lines)
        words = lines.features.counts[:, FeatureType.WORD.value]
        unknown[part] = (words - predictor.count_known_words(lines)) / np.maximum(words, 1)
    return probabilities, unknown
