"""Labels every line of a ledger, keeping a person's answers and learning from them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.budget.adapt import adapt
from app.budget.predictor import Predictor
from app.budget.taxonomy import Schema
from app.ledger.opening import Ledger
from app.ledger.wordings import largest_in_each
from app.progress import Progress, silent

LINES_AT_ONCE = 4096
# How far an answer decides the other lines with its wording. The model keeps the rest.
SAME_WORDING_TRUST = 0.9

AnswersByLine = Mapping[int, Mapping[str, str]]


@dataclass(frozen=True)
class Labelled:
    ledger: Ledger
    predictor: Predictor  # Adapted to the answers.
    answers: AnswersByLine
    carried: int  # How many lines took their answers from an earlier file.
    probabilities: NDArray[np.float32]  # Shape (lines, columns of the schema).

    @property
    def schema(self) -> Schema:
        return self.predictor.schema

    def of_label(self, label: str) -> NDArray[np.float32]:
        return self.probabilities[:, self.schema.slices[label]]


def classify(
    ledger: Ledger,
    predictor: Predictor,
    earlier: Sequence[Ledger] = (),
    progress: Progress = silent,
) -> Labelled:
    """Label a ledger. The answers in `earlier` ledgers carry over to it by wording."""
    teachers = [teacher for teacher in (*earlier, ledger) if teacher.answers]
    carried, overruled = carry_over(ledger, earlier)
    if teachers:
        lessons = [
            lesson
            for teacher in teachers
            for lesson in lessons_of(teacher, set() if teacher is ledger else overruled)
        ]
        predictor = adapt(predictor, [row for row, _ in lessons], [given for _, given in lessons])

    lines = len(ledger.table)
    probabilities = np.empty((lines, len(predictor.schema.columns)), np.float32)
    for start in range(0, lines, LINES_AT_ONCE):
        end = min(start + LINES_AT_ONCE, lines)
        probabilities[start:end] = predictor.predict_proba(ledger.rows[start:end])
        progress("Labelling lines", end, lines)

    labelled = Labelled(ledger, predictor, carried | ledger.answers, len(carried), probabilities)
    for label in labelled.schema.classes:
        keep_answers(labelled, label)
    return labelled


def lessons_of(
    ledger: Ledger, overruled: set[frozenset[str]]
) -> list[tuple[Mapping[str, object], Mapping[str, str]]]:
    lines = [line for line in sorted(ledger.answers) if ledger.wording_of(line) not in overruled]
    return list(zip(ledger.rows.take(lines), map(ledger.answers.__getitem__, lines), strict=True))


def carry_over(
    ledger: Ledger, earlier: Sequence[Ledger]
) -> tuple[dict[int, Mapping[str, str]], set[frozenset[str]]]:
    """Earlier answers for the largest line of each wording, and the wordings answered anew.

    An answer carries only where all the earlier lines with that wording agree on it.
    """
    if not earlier:
        return {}, set()
    answered_anew = set(map(ledger.wording_of, ledger.answers))
    given: dict[frozenset[str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for old in earlier:
        for line, answer in old.answers.items():
            for label, name in answer.items():
                given[old.wording_of(line)][label].add(name)

    carried: dict[int, Mapping[str, str]] = {}
    for line in largest_in_each(ledger.wordings.of_line, np.abs(ledger.amounts)).tolist():
        wording = ledger.wording_of(line)
        if wording and wording in given and wording not in answered_anew:
            agreed = {
                label: min(names) for label, names in given[wording].items() if len(names) == 1
            }
            if agreed:
                carried[line] = agreed
    return carried, answered_anew


def keep_answers(labelled: Labelled, label: str) -> None:
    """Make each answer certain on its line, and likely on the other lines with its wording."""
    lines = [line for line, answer in labelled.answers.items() if label in answer]
    if not lines:
        return
    names, wordings = labelled.schema.classes[label], labelled.ledger.wordings
    classes = [names.index(labelled.answers[line][label]) for line in lines]
    answered, position = np.unique(wordings.of_line[lines], return_inverse=True)
    votes = np.zeros((len(answered), len(names)), np.float32)
    np.add.at(votes, (position, classes), 1)
    votes /= votes.sum(axis=1, keepdims=True)

    probabilities = labelled.of_label(label)
    alike = np.flatnonzero(np.isin(wordings.of_line, answered[~wordings.blank[answered]]))
    probabilities[alike] *= 1 - SAME_WORDING_TRUST
    probabilities[alike] += (
        SAME_WORDING_TRUST * votes[np.searchsorted(answered, wordings.of_line[alike])]
    )
    probabilities[lines] = 0
    probabilities[lines, classes] = 1
