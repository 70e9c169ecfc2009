"""Says which of two groups spends more, by how much, and whether the range leaves that open."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkledger.budget.taxonomy import NO_LABEL
from inkledger.ledger.analysis.ranges import evened_out
from inkledger.ledger.analysis.spending import NON_OPERATING, Spending, to_the_cent
from inkledger.ledger.shapes import Difference


class Pair:
    def __init__(
        self, spending: Spending, names: Sequence[str], pupils: Sequence[float | None]
    ) -> None:
        self.classes, self.names = list(spending.classes), names
        self.per_pupil = all(pupils)
        scale = 1 / np.array(pupils, np.float64) if self.per_pupil else np.ones(2)
        self.dollars = to_the_cent(spending.expected())
        self.spent = self.dollars * scale[:, None]
        # As one signed sum, so that an error which both groups share cancels out.
        signed = spending.amounts * (scale * [1, -1])[spending.group_of_line]
        one_group = np.zeros_like(spending.group_of_line)
        gap = replace(spending, amounts=signed, group_of_line=one_group, groups=1)
        (below,), (above,) = gap.margins()
        move = evened_out(gap.probabilities, signed, gap.wordings)
        self.below, self.above = below - move.clip(max=0), above + move.clip(min=0)

    def differences(self) -> list[Difference]:
        found = map(self.difference, np.flatnonzero(self.dollars.any(axis=0)).tolist())
        return sorted(found, key=lambda difference: -abs(difference.amount))

    def difference(self, index: int) -> Difference:
        gap = self.spent[0, index] - self.spent[1, index]
        return with_range(self.classes[index], gap, self.below[index], self.above[index])

    def verdict(self, subject: str | None, matching: str | None) -> str:
        if matching:
            name = subject or self.classes[np.abs(self.dollars).sum(axis=0).argmax()]
            first, second = (money(total) for total in self.dollars.sum(axis=1))
            return (
                f"{self.about_class(name, f' matching “{matching}”')} In all classes, the "
                f"matches come to {first} for {self.names[0]} and {second} for {self.names[1]}."
            )
        if subject:
            return self.about_class(subject)
        named = [d.name for d in self.differences() if d.name not in (NO_LABEL, NON_OPERATING)]
        widest = f" The widest gap: {self.about_class(named[0])}" if named else ""
        return self.about_operating() + widest

    def about_class(self, name: str, qualifier: str = "") -> str:
        index = self.classes.index(name)
        return self.sentence(
            name + qualifier, self.spent[:, index].tolist(), self.difference(index)
        )

    def about_operating(self) -> str:
        outside = np.array([name == NON_OPERATING for name in self.classes])
        spent = self.spent[:, ~outside].sum(axis=1)
        # The totals are known, so operating spending is too low by what the rest is too high.
        below, above = self.above[outside].sum(), self.below[outside].sum()
        difference = with_range("", spent[0] - spent[1], below, above)
        return self.sentence("operations", spent.tolist(), difference)

    def sentence(self, topic: str, spent: Sequence[float], difference: Difference) -> str:
        more, less = (0, 1) if difference.amount >= 0 else (1, 0)
        low, high = sorted(end * (less - more) for end in (difference.low, difference.high))
        unit = " a pupil" if self.per_pupil else ""
        if difference.amount:
            claim = (
                f"{self.names[more]} spends {money(abs(difference.amount))}{unit} more than "
                f"{self.names[less]} on {topic} ({money(spent[more])} against {money(spent[less])})"
            )
        else:
            claim = (
                f"{self.names[0]} and {self.names[1]} spend the same on {topic} "
                f"({money(spent[0])}{unit})"
            )
        if low == high:
            return f"{claim}, and the labels leave no doubt of it."
        ending = "leaves open which spends more" if difference.open else "does not leave that open"
        return f"{claim}; the 90% range of the gap, {money(low)} to {money(high)}, {ending}."


def with_range(name: str, gap: float, below: float, above: float) -> Difference:
    amount, low, high = (round(float(end), 2) + 0.0 for end in (gap, gap - below, gap + above))
    return Difference(name, amount, low, high, open=low <= 0 <= high and low < high)


def money(dollars: float) -> str:
    """Cents are shown below $1,000, where they still mean something."""
    size = abs(dollars)
    sign = "-" if round(dollars, 2) < 0 else ""
    return f"{sign}${size:,.0f}" if size >= 1000 else f"{sign}${size:.2f}"
