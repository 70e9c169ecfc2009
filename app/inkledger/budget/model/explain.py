"""The words that decided each label, found by putting the row through the model without each."""

from collections.abc import Iterator, Mapping
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.model.network import Floats
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Rows
from inkledger.text import words

Explanation = dict[str, list[tuple[str, float]]]
# The words of each phrase of each field.
Cells = dict[str, list[list[str]]]

WORDS_SHOWN = 3
LEAST_WEIGHT = 0.01
# A word that the model never met counts only if its stem or consonants say this much.
LEAST_WEIGHT_OF_UNKNOWN = 1.0
# Each trial reads the row again, so a row past either of these is cut to its most telling words.
MOST_WORDS = 48
MOST_CHARACTERS = 1_000
WORDS_KEPT = 24


def explain(predictor: Predictor, rows: Rows, probabilities: Floats) -> list[Explanation]:
    """For each label, the words that most support its likeliest class, strongest first.

    A word's weight is how far the class's log odds fall when the word is taken out of the row.
    """
    schema = predictor.schema
    abridger = _Abridger(predictor)
    explanations = []
    for row, shares in zip(rows, probabilities, strict=True):
        chosen = np.array([part.start + shares[part].argmax() for part in schema.slices.values()])
        texts = {field: row[field] for field in schema.text if row.get(field)}
        cells = _cells(texts) if sum(map(len, texts.values())) <= MOST_CHARACTERS else None
        if cells is None or len(set(_words(cells))) > MOST_WORDS:
            cells = abridger.abridge(texts, chosen)
        explanations.append(_explain_row(predictor, row, cells, chosen))
    return explanations


def _explain_row(
    predictor: Predictor, row: Mapping[str, Any], cells: Cells, chosen: NDArray[np.int64]
) -> Explanation:
    def without(word: str) -> dict[str, Any]:
        return dict(row) | {
            field: "|".join([" ".join([w for w in phrase if w != word]) for phrase in phrases])
            for field, phrases in cells.items()
        }

    tried = list(dict.fromkeys(_words(cells)))
    known = predictor.knows(tried)
    if not known.any():
        return {label: [] for label in predictor.schema.classes}
    odds = _log_odds(predictor.predict_proba([without(word) for word in ["", *tried]])[:, chosen])
    falls = (odds[0] - odds[1:]).T
    falls *= known | (falls >= LEAST_WEIGHT_OF_UNKNOWN)
    strongest = np.argsort(-falls, axis=1, kind="stable")[:, :WORDS_SHOWN]
    return {
        label: [(tried[at], round(fall[at], 3)) for at in order if fall[at] >= LEAST_WEIGHT]
        for label, fall, order in zip(
            predictor.schema.classes, falls.tolist(), strongest.tolist(), strict=True
        )
    }


class _Abridger:
    """Keeps a row's words that say most on their own. It tries each word that it knows once."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._alone: dict[str, NDArray[np.float64]] = {}

    def abridge(self, texts: Mapping[str, str], chosen: NDArray[np.int64]) -> Cells:
        homes = {field: dict.fromkeys(words(text)) for field, text in texts.items()}
        found = list(dict.fromkeys(chain.from_iterable(homes.values())))
        known = list(compress(found, self._predictor.knows(found)))
        if len(known) > WORDS_KEPT:
            new = [word for word in known if word not in self._alone]
            field = self._predictor.schema.text[-1]
            alone = _log_odds(self._predictor.predict_proba([{field: word} for word in new]))
            self._alone |= zip(new, alone, strict=True)
            odds = np.array([self._alone[word] for word in known])[:, chosen]
            support = (odds - np.median(odds, axis=0)).max(axis=1)
            known = [known[at] for at in np.sort(np.argsort(-support, kind="stable")[:WORDS_KEPT])]
        return {field: [[word for word in known if word in own]] for field, own in homes.items()}


def _cells(texts: Mapping[str, str]) -> Cells:
    return {field: list(map(words, text.split("|"))) for field, text in texts.items()}


def _words(cells: Cells) -> Iterator[str]:
    return (word for phrases in cells.values() for phrase in phrases for word in phrase)


def _log_odds(probabilities: Floats) -> NDArray[np.float64]:
    shares = probabilities.astype(np.float64)
    return np.log(shares / np.maximum(1 - shares, 1e-7))
