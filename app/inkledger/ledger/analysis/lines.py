"""Lines for a person to read: those to review, and those behind a class's total."""

from collections.abc import Sequence

import numpy as np

from inkledger.budget.model.explain import explain
from inkledger.ledger.analysis.compare import Question, lines_in_question
from inkledger.ledger.analysis.grouping import find_groups
from inkledger.ledger.analysis.spending import spending_classes
from inkledger.ledger.reading.opening import one_of
from inkledger.ledger.reading.wordings import Chances, Doubles, Indices, largest_in_each
from inkledger.ledger.review.classify import DOUBTFUL, Labelled
from inkledger.ledger.shapes import Label, Line, LinePage
from inkledger.store.trained import ModelName

ALTERNATIVES = 3
LEAST_PROBABILITY = 0.02  # Below this, a line is not listed under a class.


def lines_to_review(labelled: Labelled, order: Sequence[int]) -> list[Line]:
    ledger = labelled.ledger
    at = ledger.wordings.of_line[list(order)]
    return described(
        labelled, order, ledger.wordings.sum()[at], ledger.wordings.sum(ledger.amounts)[at]
    )


def lines_of_class(
    labelled: Labelled, question: Question, page: slice, model: ModelName
) -> LinePage:
    """A page of the wordings that add to a class, most expected dollars first."""
    ledger = labelled.ledger
    label = one_of(question.label, labelled.schema.classes, "a label", "--label")
    classes, probabilities = spending_classes(labelled, label)
    (group_of_line,) = find_groups([ledger], question.by, question.groups).of_line
    lines = lines_in_question(ledger, group_of_line, question.matching)
    largest = classes[int((ledger.amounts[lines] @ probabilities[lines]).argmax())]
    name = one_of(question.subject or largest, classes, f"a class of {label}", "--class")
    chance = probabilities[:, classes.index(name)]
    lines = lines[chance[lines] >= min(LEAST_PROBABILITY, chance[lines].max(initial=1e-9) / 2)]

    likeliest: Indices = probabilities[lines].argmax(axis=1)
    kinds = ledger.wordings.of_line[lines] * len(classes) + likeliest
    entry_of_line = np.unique(kinds, return_inverse=True)[1]
    amounts = ledger.amounts[lines]
    expected = np.bincount(entry_of_line, amounts * chance[lines]).astype(np.float64)
    shown = np.argsort(-np.abs(expected), kind="stable")[page]
    answered = np.isin(lines, list(labelled.answers))
    leaders = lines[largest_in_each(entry_of_line, np.where(answered, np.inf, np.abs(amounts)))]
    found = described(
        labelled,
        leaders[shown].tolist(),
        np.bincount(entry_of_line)[shown].astype(np.float64),
        np.bincount(entry_of_line, amounts)[shown].astype(np.float64),
    )
    for entry, dollars in zip(found, expected[shown].tolist(), strict=True):
        entry.expected = round(dollars, 2)
    return LinePage(model, name, list(ledger.columns.text), len(expected), found)


def described(
    labelled: Labelled, lines: Sequence[int], counts: Doubles, amounts: Doubles
) -> list[Line]:
    if not lines:
        return []
    ledger, schema = labelled.ledger, labelled.schema
    probabilities = labelled.probabilities[list(lines)]
    reasons = explain(labelled.predictor, ledger.rows.take(lines), probabilities)
    return [
        Line(
            line + 1,
            ledger.cells_of(line),
            int(count),
            round(amount, 2),
            {
                label: label_of(
                    names,
                    row[schema.slices[label]],
                    [word for word, _ in why[label]],
                    answered=label in labelled.answers.get(line, ()),
                )
                for label, names in schema.classes.items()
            },
        )
        for line, count, amount, row, why in zip(
            lines, counts.tolist(), amounts.tolist(), probabilities, reasons, strict=True
        )
    ]


def label_of(names: Sequence[str], chances: Chances, why: list[str], *, answered: bool) -> Label:
    ranked = np.argsort(-chances, kind="stable")[: 1 + ALTERNATIVES].tolist()
    (name, confidence), *others = [(names[at], round(float(chances[at]), 3)) for at in ranked]
    return Label(
        name,
        confidence,
        answered,
        doubtful=confidence < DOUBTFUL,
        others=[other for other in others if other[1]],
        why=[] if answered else why,
    )
