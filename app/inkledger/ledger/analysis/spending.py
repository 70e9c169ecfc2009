"""The lines that a question is about, and their sums by group and class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.errors import excerpt
from inkledger.ledger.analysis.grouping import Groups, one_of
from inkledger.ledger.analysis.matching import matching_lines
from inkledger.ledger.analysis.ranges import Doubt, doubt
from inkledger.ledger.question import Selection
from inkledger.ledger.review.agreement import NON_OPERATING
from inkledger.ledger.review.duplicates import Doubles
from inkledger.ledger.review.labelled import Basis, Classes, Labelled
from inkledger.ledger.shapes import Amount, Settled

Whole = NDArray[np.int64]
Pupils = Sequence[float | None]


def dollars(cents: int | np.integer) -> float:
    return int(cents) / 100


def to_the_cent(amount: float) -> float:
    return round(float(amount), 2) + 0.0  # Adding zero takes the sign off -0.0.


@dataclass(frozen=True)
class Spending:
    labelled: Labelled
    label: str
    classes: Classes
    groups: Groups
    # The class that the question is about.
    subject: str | None
    # Each line in question: ledger, line, group, wording, cents and, if matched, why.
    # A row may stand for several `lines`.
    lines: pl.DataFrame
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, labelled: Labelled, groups: Groups, asked: Selection) -> Self:
        """Every line of the groups, whether or not it matches."""
        label = one_of(asked.label, labelled.schema.classes, "a label", "--label")
        classes = labelled.spending(label)
        subject = None
        if asked.subject:
            subject = one_of(asked.subject, classes.names, f"a class of {label}", "--class")
        parts = [
            ledger.lines.select(
                "cents",
                ledger=pl.lit(index, pl.Int16),
                line=pl.int_range(pl.len(), dtype=pl.Int32),
                lines=pl.lit(1, pl.Int32),
                group=group,
                wording=pl.Series(wordings, dtype=pl.Int32),
            )
            for index, (ledger, group, wordings) in enumerate(
                zip(labelled.ledgers, groups.of_line, labelled.of_line, strict=True)
            )
        ]
        return cls(labelled, label, classes, groups, subject, pl.concat(parts).drop_nulls("group"))

    @cached_property
    def of_line(self) -> NDArray[np.int16]:
        """Each line's class."""
        return self.classes.of_wording.take(self.lines["wording"].to_numpy())

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.lines[column].to_numpy()

    def under(self, label: str) -> Self:
        return replace(self, label=label, classes=self.labelled.spending(label))

    def matching(self, sought: str | None) -> Self:
        if not sought:
            return self
        parts = []
        notes: list[str] = []
        for index in range(len(self.groups.of_line)):
            found = matching_lines(self.labelled, index, sought)
            own = self.lines.filter(ledger=index)
            own = own.filter(pl.Series(found.mask).gather(own["line"]))
            parts.append(own.with_columns(why=found.why.gather(own["line"]).cast(pl.String)))
            notes += found.notes
        lines = pl.concat(parts)
        none = [f"No line matches {excerpt(sought)}."] if lines.is_empty() else []
        return replace(self, lines=lines, notes=[*none, *dict.fromkeys(notes)])

    def where(self, is_kept: NDArray[np.bool_]) -> Self:
        return self if is_kept.all() else replace(self, lines=self.lines.filter(is_kept))

    def in_subject(self) -> Self:
        if self.subject is None:
            return self
        return self.where(self.of_line == self.classes.names.index(self.subject))

    def summed(self, column: str) -> Whole:
        """`cents` or `lines` by group and class."""
        width = len(self.classes.names)
        sums = np.zeros(len(self.groups.names) * width, np.int64)
        np.add.at(
            sums, self["group"] * np.intp(width) + self.of_line, self[column].astype(np.int64)
        )
        return sums.reshape(-1, width)

    @cached_property
    def cents(self) -> Whole:
        return self.summed("cents")

    def operating(self) -> Whole:
        operating = [name != NON_OPERATING for name in self.classes.names]
        return np.asarray(self.cents[:, operating].sum(axis=1))

    def doubt(self, weights: Doubles | float = 1, *, pooled: bool = False) -> Doubt:
        """The doubt in each sum. Weighted with signs, a sum is a gap, and shared errors cancel."""
        group, groups = self["group"] * (not pooled), 1 if pooled else len(self.groups.names)
        return doubt(self.classes, self["wording"], group, self["cents"] / 100 * weights, groups)

    def amounts(self, operating: Whole, pupils: Pupils) -> list[list[Amount]]:
        """Each group's classes, largest first."""
        unsure, lines = self.doubt(), self.summed("lines")
        listed: list[list[Amount]] = [[] for _ in pupils]
        for at in zip(*np.nonzero(self.cents), strict=True):
            group, name, amount = at[0], self.classes.names[at[1]], dollars(self.cents[at])
            whole, count = dollars(operating[group]), pupils[group]
            listed[group].append(
                Amount(
                    name,
                    amount,
                    # A stray credit that might join is no reason to show spending below nothing.
                    low=max(to_the_cent(amount - float(unsure.below[at])), min(amount, 0.0)),
                    high=to_the_cent(amount + float(unsure.above[at])),
                    share=round(amount / whole, 6) if whole and name != NON_OPERATING else None,
                    per_pupil=to_the_cent(amount / count) if count else None,
                    lines=int(lines[at]),
                    may_leave=to_the_cent(unsure.may_leave[at]),
                    may_join=to_the_cent(unsure.may_join[at]),
                )
            )
        return [sorted(entries, key=lambda entry: -entry.amount) for entries in listed]

    def settled(self) -> Settled:
        basis = self.labelled.basis[self["wording"], self.labelled.position(self.label)]
        cents = self["cents"]
        return Settled(**{one.name.lower(): dollars(cents[basis == one].sum()) for one in Basis})

    def classed(self) -> pl.LazyFrame:
        return self.lines.lazy().with_columns(pl.Series("class", self.of_line))

    def by_wording(self, *more: str | pl.Expr) -> pl.DataFrame:
        """Each wording's sum and count, with the rest of its largest line. Largest first."""
        largest = pl.exclude("cents", "lines").get(pl.col("cents").abs().arg_max())
        sums = self.lines.group_by("wording", *more).agg(largest, pl.sum("cents", "lines"))
        return sums.sort(-pl.col("cents").abs(), "ledger", "line")
