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
EXPLAINED_AT_ONCE = 64


def explain(predictor: Predictor, rows: Rows, probabilities: Floats) -> list[Explanation]:
    """For each label, the words that most support its likeliest class, strongest first.

    A word's weight is how far the class's log odds fall when the word is taken out of the row.
    """
    schema = predictor.schema
    abridger = _Abridger(predictor)
    explanations: list[Explanation] = []
    for start in range(0, len(rows), EXPLAINED_AT_ONCE):
        part = slice(start, start + EXPLAINED_AT_ONCE)
        starts = [(span.start, probabilities[part, span]) for span in schema.slices.values()]
        chosen = np.column_stack([first + shares.argmax(axis=1) for first, shares in starts])
        cells = [abridger.cells(*each) for each in zip(rows[part], chosen, strict=True)]
        explanations += _explain(predictor, rows[part], cells, chosen)
    return explanations


def _explain(
    predictor: Predictor, rows: Rows, cells: list[Cells], chosen: NDArray[np.intp]
) -> Iterator[Explanation]:
    # The first trial of a row takes nothing out.
    tried = [list(dict.fromkeys(["", *_words(each)])) for each in cells]
    trials = [
        dict(row) | _without(word, own)
        for row, own, names in zip(rows, cells, tried, strict=True)
        for word in names
    ]
    ends = np.cumsum(list(map(len, tried)))[:-1]
    all_shares = np.split(predictor.predict_proba(trials), ends)
    all_known = np.split(predictor.knows(list(chain.from_iterable(tried))), ends)
    for names, shares, known, columns in zip(tried, all_shares, all_known, chosen, strict=True):
        odds = _log_odds(shares[:, columns])
        falls = (odds[0] - odds).T
        falls *= known | (falls >= LEAST_WEIGHT_OF_UNKNOWN) & known.any()
        strongest = np.argsort(-falls, axis=1, kind="stable")[:, :WORDS_SHOWN]
        yield {
            label: [(names[at], round(fall[at], 3)) for at in order if fall[at] >= LEAST_WEIGHT]
            for label, fall, order in zip(
                predictor.schema.classes, falls.tolist(), strongest.tolist(), strict=True
            )
        }


def _without(word: str, cells: Cells) -> dict[str, str]:
    return {
        field: "|".join([" ".join([w for w in phrase if w != word]) for phrase in phrases])
        for field, phrases in cells.items()
    }


class _Abridger:
    """Keeps a long row's words that say most on their own, trying each known word once."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._alone: dict[str, NDArray[np.float64]] = {}

    def cells(self, row: Mapping[str, Any], chosen: NDArray[np.intp]) -> Cells:
        texts = {field: row[field] for field in self._predictor.schema.text if row.get(field)}
        if sum(map(len, texts.values())) <= MOST_CHARACTERS:
            whole = {field: list(map(words, text.split("|"))) for field, text in texts.items()}
            if len(set(_words(whole))) <= MOST_WORDS:
                return whole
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


def _words(cells: Cells) -> Iterator[str]:
    return (word for phrases in cells.values() for phrase in phrases for word in phrase)


def _log_odds(probabilities: Floats) -> NDArray[np.float64]:
    shares = probabilities.astype(np.float64)
    return np.log(shares / np.maximum(1 - shares, 1e-7))
