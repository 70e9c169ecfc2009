"""Labels every line of a ledger, keeping a person's answers and learning from them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from inkledger.budget.learning.adapt import adapt
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.taxonomy import Schema
from inkledger.ledger.reading.opening import Ledger
from inkledger.ledger.reading.wordings import Chances, largest_in_each
from inkledger.progress import Progress, silent

DOUBTFUL = 0.6  # A confidence below this is marked for a person to check.
LINES_AT_ONCE = 4096
MOST_LESSONS = 20_000  # Past this, the model learns from an even sample of the answers.
# How far an answer decides the other lines with its wording. The model keeps the rest.
SAME_WORDING_TRUST = 0.9

AnswersByLine = Mapping[int, Mapping[str, str]]


@dataclass(frozen=True)
class Labelled:
    ledger: Ledger
    predictor: Predictor  # Adapted to the answers.
    answers: AnswersByLine
    carried: int  # How many lines took their answers from an earlier file.
    taught: Counter[str]  # How many answers the model has had for each label.
    probabilities: Chances  # Shape (lines, columns of the schema).

    @property
    def schema(self) -> Schema:
        return self.predictor.schema

    def of_label(self, label: str) -> Chances:
        return self.probabilities[:, self.schema.slices[label]]


def classify(
    ledger: Ledger,
    predictor: Predictor,
    earlier: Sequence[Ledger] = (),
    progress: Progress = silent,
) -> Labelled:
    """Label a ledger. The answers in `earlier` ledgers carry over to it by wording."""
    answered_anew = set(map(ledger.wording_of, ledger.answers)) if earlier else set()
    carried = carry_over(ledger, earlier, answered_anew)
    lessons = [(ledger, line) for line in sorted(ledger.answers)] + [
        (old, line)
        for old in earlier
        for line in old.answers
        if old.wording_of(line) not in answered_anew
    ]
    lessons = lessons[:: 1 + len(lessons) // MOST_LESSONS]
    given = [teacher.answers[line] for teacher, line in lessons]
    if lessons:
        predictor = adapt(predictor, [teacher.rows[line] for teacher, line in lessons], given)

    lines = len(ledger.table)
    probabilities = np.empty((lines, len(predictor.schema.columns)), np.float32)
    for start in range(0, lines, LINES_AT_ONCE):
        end = min(start + LINES_AT_ONCE, lines)
        probabilities[start:end] = predictor.predict_proba(ledger.rows[start:end])
        progress("Labelling lines", end, lines)

    taught = Counter(label for answer in given for label in answer)
    answers = carried | ledger.answers
    labelled = Labelled(ledger, predictor, answers, len(carried), taught, probabilities)
    for label in labelled.schema.classes:
        keep_answers(labelled, label)
    return labelled


def carry_over(
    ledger: Ledger, earlier: Sequence[Ledger], answered_anew: set[frozenset[str]]
) -> dict[int, Mapping[str, str]]:
    """Give the largest line of each wording the earlier answers that agree about that wording."""
    if not earlier:
        return {}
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
    return carried


def keep_answers(labelled: Labelled, label: str) -> None:
    """Make each answer certain on its line, and likely on the other lines with its wording."""
    lines = [line for line, answer in labelled.answers.items() if label in answer]
    if not lines:
        return
    names, wordings = labelled.schema.classes[label], labelled.ledger.wordings
    classes = np.array([names.index(labelled.answers[line][label]) for line in lines])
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
