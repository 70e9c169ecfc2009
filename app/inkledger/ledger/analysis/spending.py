"""The lines that a question is about, and their sums by group and class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.errors import excerpt
from inkledger.ledger.analysis.grouping import Groups, one_of
from inkledger.ledger.analysis.matching import matching_lines
from inkledger.ledger.analysis.ranges import Doubt, doubt
from inkledger.ledger.question import Selection
from inkledger.ledger.review.agreement import NON_OPERATING
from inkledger.ledger.review.labelled import Basis, Classes, Labelled
from inkledger.ledger.shapes import Amount, Settled

Whole = NDArray[np.int64]
Pupils = Sequence[float | None]
# Of some lines or units, the one that is shown for them all.
LARGEST = pl.col("size").arg_max()


def dollars(cents: int | np.integer) -> float:
    return int(cents) / 100


def to_the_cent(amount: float) -> float:
    return round(float(amount), 2) + 0.0  # Adding zero takes the sign off -0.0.


def classed(frame: pl.DataFrame, classes: Classes) -> pl.DataFrame:
    return frame.with_columns(pl.Series("class", classes.of_wording).gather(frame["wording"]))


@dataclass(frozen=True)
class Spending:
    labelled: Labelled
    label: str
    classes: Classes
    groups: Groups
    # The class that the question is about.
    subject: str | None
    # Each line in question: ledger, line, group, wording, class, cents and, if matched, why.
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
                group=group,
                wording=pl.Series(wordings, dtype=pl.Int32),
            )
            for index, (ledger, group, wordings) in enumerate(
                zip(labelled.ledgers, groups.of_line, labelled.of_line, strict=False)
            )
        ]
        lines = classed(pl.concat(parts).drop_nulls("group"), classes)
        return cls(labelled, label, classes, groups, subject, lines)

    def under(self, label: str) -> Self:
        """The same sums under another label, with no need to add the lines up again."""
        classes = self.labelled.spending(label)
        other = replace(self, label=label, classes=classes, lines=classed(self.lines, classes))
        vars(other)["units"] = classed(self.units, classes)
        return other

    def matching(self, sought: str | None) -> Self:
        if not sought:
            return self
        parts, notes = [], []
        for index in range(len(self.groups.of_line)):
            found = matching_lines(self.labelled, index, sought)
            own = self.lines.filter(ledger=index)
            own = own.filter(pl.Series(found.mask).gather(own["line"]))
            parts.append(own.with_columns(why=found.why.gather(own["line"]).cast(pl.String)))
            notes += found.notes
        lines = pl.concat(parts)
        none = [f"No line matches {excerpt(sought)}."] if lines.is_empty() else []
        return replace(self, lines=lines, notes=[*none, *dict.fromkeys(notes)])

    def where(self, *conditions: pl.Expr) -> Self:
        return replace(self, lines=self.lines.filter(*conditions))

    def in_subject(self) -> Self:
        if self.subject is None:
            return self
        return self.where(pl.col("class") == self.classes.names.index(self.subject))

    @cached_property
    def units(self) -> pl.DataFrame:
        """The lines of one wording in one group of one ledger, which share a class."""
        return self.lines.group_by("ledger", "group", "wording", maintain_order=True).agg(
            pl.col("class").first(), pl.col("cents").sum(), lines=pl.len()
        )

    def summed(self, column: str) -> Whole:
        """`cents` or `lines` by group and class."""
        units = self.units
        sums = np.zeros((len(self.groups.names), len(self.classes.names)), np.int64)
        at = units["group"].to_numpy(), units["class"].to_numpy()
        np.add.at(sums, at, units[column].to_numpy())
        return sums

    @cached_property
    def cents(self) -> Whole:
        return self.summed("cents")

    def operating(self) -> Whole:
        operating = [name != NON_OPERATING for name in self.classes.names]
        return np.asarray(self.cents[:, operating].sum(axis=1))

    def doubt(self, weight: pl.Expr | None = None, *, pooled: bool = False) -> Doubt:
        """The doubt in each sum. Weighted with signs, a sum is a gap, and shared errors cancel."""
        units = (
            self.units.with_columns(
                dollars=pl.col("cents") / 100 * (1 if weight is None else weight),
                group=pl.lit(0) if pooled else "group",
            )
            .group_by("group", "wording", maintain_order=True)
            .agg(pl.col("dollars").sum())
        )
        wording, group = (units[name].to_numpy().astype(np.intp) for name in ("wording", "group"))
        count = 1 if pooled else len(self.groups.names)
        return doubt(self.classes, wording, group, units["dollars"].to_numpy(), count)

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
        at = self.labelled.position(self.label)
        basis = self.labelled.basis[self.units["wording"].to_numpy(), at]
        cents = self.units["cents"].to_numpy()
        return Settled(**{one.name.lower(): dollars(cents[basis == one].sum()) for one in Basis})

    def by_wording(self, *more: str) -> pl.DataFrame:
        """Each wording's sum and count, with the rest of its largest line. Largest first."""
        keys = ["wording", *more]
        return (
            self.lines.lazy()
            .with_columns(size=pl.col("cents").abs())
            .group_by(keys)
            .agg(pl.exclude("cents", "size").get(LARGEST), pl.col("cents").sum(), lines=pl.len())
            .sort(-pl.col("cents").abs(), "ledger", "line")
            .collect()
        )
