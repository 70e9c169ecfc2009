"""The words that decided each label, found by putting the row through the model without each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Rows
from inkledger.text import words

Explanation = dict[str, list[tuple[str, float]]]

WORDS_SHOWN = 3
WORDS_TRIED = 48
LEAST_WEIGHT = 0.01
CHARACTERS_AT_ONCE = 100_000


def explain(predictor: Predictor, rows: Rows, probabilities: Floats) -> list[Explanation]:
    """For each label, the words that most support its likeliest class, strongest first.

    A word's weight is how far the class's log odds fall when the word is taken out of the row.
    """
    return [_explain_row(predictor, *pair) for pair in zip(rows, probabilities, strict=True)]


def _explain_row(
    predictor: Predictor, row: Mapping[str, Any], probabilities: Floats
) -> Explanation:
    schema = predictor.schema
    chosen = np.array(
        [part.start + probabilities[part].argmax() for part in schema.slices.values()]
    )
    cells = {
        field: [words(phrase) for phrase in row[field].split("|")]
        for field in schema.text
        if row.get(field)
    }
    homes: dict[str, list[str]] = {}
    for field, phrases in cells.items():
        for word in dict.fromkeys(word for phrase in phrases for word in phrase):
            homes.setdefault(word, []).append(field)
    tried = _shortlist(predictor, homes, chosen)

    def without(word: str) -> dict[str, Any]:
        changed = dict(row)
        for field in homes[word]:
            kept = [" ".join([w for w in phrase if w != word]) for phrase in cells[field]]
            changed[field] = "|".join(kept)
        return changed

    thinned = np.empty((len(tried), len(probabilities)), np.float32)
    at_once = 1 + CHARACTERS_AT_ONCE // (1 + sum(len(row[field]) for field in cells))
    for start in range(0, len(tried), at_once):
        part = slice(start, start + at_once)
        thinned[part] = predictor.predict_proba([without(word) for word in tried[part]])
    falls = (_log_odds(probabilities[chosen]) - _log_odds(thinned[:, chosen])).T
    strongest = np.argsort(-falls, axis=1, kind="stable")[:, :WORDS_SHOWN]
    return {
        label: [(tried[at], round(fall[at], 3)) for at in order if fall[at] >= LEAST_WEIGHT]
        for label, fall, order in zip(
            schema.classes, falls.tolist(), strongest.tolist(), strict=True
        )
    }


def _shortlist(
    predictor: Predictor, homes: Mapping[str, list[str]], chosen: NDArray[np.int64]
) -> list[str]:
    """In a very long row, only the words that say most on their own are worth a trial each."""
    candidates = list(homes)
    if len(candidates) <= WORDS_TRIED:
        return candidates
    alone = predictor.predict_proba([{fields[0]: word} for word, fields in homes.items()])
    odds = _log_odds(alone[:, chosen])
    support = (odds - np.median(odds, axis=0)).max(axis=1)
    return [candidates[at] for at in np.argsort(-support, kind="stable")[:WORDS_TRIED]]


def _log_odds(probabilities: Floats) -> NDArray[np.float64]:
    shares = probabilities.astype(np.float64)
    return np.log(shares / np.maximum(1 - shares, 1e-7))
