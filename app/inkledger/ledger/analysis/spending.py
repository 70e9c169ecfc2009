"""Expected dollars by group and class, with ranges, adding up to the cent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkledger.budget.taxonomy import NO_LABEL, STATUS
from inkledger.ledger.analysis.ranges import margins
from inkledger.ledger.reading.wordings import Chances, Doubles, Indices, Wordings, adder
from inkledger.ledger.review.classify import Labelled
from inkledger.ledger.shapes import Amount

NON_OPERATING = "Non-Operating"


@dataclass(frozen=True)
class Spending:
    """Lines from one or more ledgers, each with a group and a probability for every class."""

    classes: Sequence[str]
    probabilities: Chances
    amounts: Doubles
    group_of_line: Indices
    groups: int
    wordings: Wordings
    answers: int  # How many the model has had for this label, in the ledger with the fewest.

    def expected(self) -> Doubles:
        return expected_dollars(self.probabilities, self.amounts, self.group_of_line, self.groups)

    def margins(self) -> Doubles:
        return margins(
            self.probabilities,
            self.amounts,
            self.group_of_line,
            self.groups,
            self.wordings,
            self.answers,
        )

    def by_class(self, operating: Doubles, pupils: Sequence[float | None]) -> list[list[Amount]]:
        """Each group's classes, largest first."""
        expected, (below, above) = self.expected(), self.margins()
        amounts = to_the_cent(expected)
        # Rounding must not carry a range past all of its group's credits, or all of its debits.
        credits, debits = (
            np.bincount(self.group_of_line, side(self.amounts, 0), self.groups)[:, None]
            for side in (np.minimum, np.maximum)
        )
        lows = np.minimum(amounts, np.maximum(amounts - below, credits).round(2))
        highs = np.maximum(amounts, np.minimum(amounts + above, debits).round(2))
        figures = (np.stack([amounts, lows, highs], axis=2) + 0.0).tolist()
        return [
            self._listed(*group) for group in zip(figures, operating.tolist(), pupils, strict=True)
        ]

    def _listed(
        self, figures: list[list[float]], operating: float, pupils: float | None
    ) -> list[Amount]:
        listed = [
            Amount(
                name,
                amount,
                low,
                high,
                share=round(amount / operating, 6) if operating and name != NON_OPERATING else None,
                per_pupil=round(amount / pupils, 2) if pupils else None,
            )
            for name, (amount, low, high) in zip(self.classes, figures, strict=True)
            if amount
        ]
        return sorted(listed, key=lambda entry: -entry.amount)


def expected_dollars(
    probabilities: Chances, amounts: Doubles, group_of_line: Indices, groups: int
) -> Doubles:
    into_groups = adder(group_of_line, groups, amounts)
    # Single precision leaves each line's probabilities a little off 1, which billions would show.
    into_groups.data /= probabilities.sum(axis=1, dtype=np.float64)[into_groups.indices]
    return np.column_stack([into_groups @ column for column in probabilities.T])


def operating_dollars(classes: Sequence[str], expected: Doubles) -> Doubles:
    operating = [name != NON_OPERATING for name in classes]
    return np.asarray(to_the_cent(expected)[:, operating].sum(axis=1).round(2))


def to_the_cent(dollars: Doubles) -> Doubles:
    """Round each row so that it keeps its sum: the largest remainders get the spare cents."""
    exact = dollars * 100
    cents = np.floor(exact)
    spare = exact.sum(axis=1).round() - cents.sum(axis=1)
    rank = np.argsort(np.argsort(cents - exact, axis=1, kind="stable"), axis=1)
    return np.asarray((cents + (rank < spare[:, None])) / 100)


def spending_classes(labelled: Labelled, label: str) -> tuple[Sequence[str], Chances]:
    """A label's classes and probabilities, with `Non-Operating` as a class of its own."""
    classes = labelled.schema.classes
    names, probabilities = classes[label], labelled.of_label(label)
    if NON_OPERATING in names or NON_OPERATING not in classes.get(STATUS, ()):
        return names, probabilities

    outside = labelled.of_label(STATUS)[:, classes[STATUS].index(NON_OPERATING)].copy()
    for line, answer in labelled.answers.items():
        if STATUS not in answer and answer.get(label, NO_LABEL) != NO_LABEL:
            outside[line] = 0  # A guess at the status never takes dollars from a person's answer.
    result = np.column_stack([probabilities, outside])
    inside = result[:, :-1]
    if NO_LABEL in names:
        # Non-operating lines have no other label, so their probability comes out of that class.
        unlabelled = inside[:, names.index(NO_LABEL)]
        unlabelled[:] = np.maximum(unlabelled - outside, 0)
    inside *= ((1 - outside) / np.maximum(inside.sum(axis=1), 1e-12))[:, None]
    return (*names, NON_OPERATING), result


def totals(labelled: Labelled) -> dict[str, list[Amount]]:
    """The whole ledger's spending by class, for each label."""
    ledger = labelled.ledger
    one_group = np.zeros(len(ledger.amounts), np.intp)
    found = {}
    for label in labelled.schema.classes:
        classes, probabilities = spending_classes(labelled, label)
        spending = Spending(
            classes,
            probabilities,
            ledger.amounts,
            one_group,
            1,
            ledger.wordings,
            labelled.taught[label],
        )
        found[label] = spending.by_class(operating_dollars(classes, spending.expected()), [None])[0]
    return found
