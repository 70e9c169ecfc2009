"""Compares what groups spend: class by class, two against each other, or many in a ranking."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from inkledger.ledger.analysis import verdicts
from inkledger.ledger.analysis.grouping import Groups
from inkledger.ledger.analysis.lines import matches, to_check
from inkledger.ledger.analysis.pupils import missing_counts
from inkledger.ledger.analysis.spending import Pupils, Spending, dollars, to_the_cent
from inkledger.ledger.analysis.summary import summarise
from inkledger.ledger.plan import Role
from inkledger.ledger.question import Selection
from inkledger.ledger.review.labelled import Labelled
from inkledger.ledger.shapes import Cause, Comparison, Difference, Group, Rank, Ranking
from inkledger.store.trained import ModelName

CAUSES = 2


def compare(
    labelled: Labelled, groups: Groups, pupils: Pupils | None, asked: Selection, model: ModelName
) -> Comparison:
    everything = Spending.of(labelled, groups, asked)
    spending = everything.matching(asked.matching)
    if asked.matching and not asked.subject:
        spending = replace(spending, subject=implied_subject(spending))
    counts = pupils or [None] * len(groups.names)
    operating = everything.operating()
    results = [
        Group(name, int(lines), dollars(total), dollars(whole), count, classes)
        for name, lines, total, whole, count, classes in zip(
            groups.names,
            spending.summed("lines").sum(axis=1),
            spending.cents.sum(axis=1),
            operating,
            counts,
            spending.amounts(operating, counts),
            strict=True,
        )
    ]
    comparison = Comparison(
        model,
        spending.label,
        asked.matching,
        spending.subject,
        groups.header,
        files=[summarise(labelled, index) for index in range(len(labelled.ledgers))],
        groups=results,
        wordings=matches(spending) if asked.matching else [],
        verdict=None,
        differences=differences(spending, counts) if len(results) == 2 else [],
        ranking=ranking(spending, results) if len(results) > 2 else None,
        to_check=to_check(spending),
        settled=spending.in_subject().settled(),
        notes=[*spending.notes, *missing_counts(groups.names, pupils)],
    )
    comparison.notes += beyond_the_codes(comparison)
    if not spending.lines.is_empty():
        comparison.verdict = verdicts.of_comparison(comparison)
    return comparison


def beyond_the_codes(comparison: Comparison) -> list[str]:
    """Why a class differs from what a person gets by filtering on its account codes."""
    settled, money = comparison.settled, verdicts.money_of(comparison)
    rest = to_the_cent(settled.model + settled.answer + settled.unknown)
    if not (comparison.subject and settled.code and rest):
        return []
    return [
        f"Of {comparison.subject}, account codes settle {money(settled.code)}. The other "
        f"{money(rest)} is on lines put there by their words or by an answer."
    ]


def implied_subject(spending: Spending) -> str | None:
    """The class of the thing that was sought, if all the other matches are only job titles.

    A textbook clerk matches "textbook", but the question is about the books.
    """
    is_job = pl.col("why").str.contains(f"^{Role.JOB}: [^;]*$")
    by_class = spending.classed().group_by("class")
    sizes = by_class.agg(size=pl.col("cents").abs().sum(), jobs=is_job.all()).collect()
    things = sizes.filter(~pl.col("jobs"))
    if len(things) == 1 < len(sizes) and 2 * things["size"].sum() > sizes["size"].sum():
        return spending.classes.names[int(things["class"][0])]
    return None


def differences(spending: Spending, pupils: Pupils) -> list[Difference]:
    """Each gap is between the two figures as they are shown, so that it can be checked by eye."""
    first, second = pupils if pupils[0] and pupils[1] else (None, None)
    first, second = first or 1, second or 1
    unsure = spending.doubt(np.array([1 / first, -1 / second])[spending["group"]], pooled=True)
    found = []
    for at in np.flatnonzero(spending.cents.any(axis=0)).tolist():
        one, other = map(dollars, spending.cents[:, at])
        gap = to_the_cent(one / first) - to_the_cent(other / second)
        below, above = float(unsure.below[0, at]), float(unsure.above[0, at])
        gap, low, high = map(to_the_cent, (gap, gap - below, gap + above))
        is_open = low <= 0 <= high and low < high
        found.append(Difference(spending.classes.names[at], gap, low, high, is_open))
    return sorted(found, key=lambda difference: -abs(difference.amount))


def ranking(spending: Spending, groups: Sequence[Group]) -> Ranking | None:
    """A group with a pupil count is ranked even if it spends nothing. Others need a line."""
    subject = spending.in_subject()
    has_lines = subject.summed("lines").any(axis=1)
    counts = np.array([group.pupils or np.nan for group in groups])
    counted = ~np.isnan(counts)
    per_pupil = bool(counted.any())
    ranked = np.flatnonzero(counted if per_pupil else has_lines)
    if not has_lines.any():
        return None

    by_class = subject.cents[ranked] / 100 / (counts[ranked, None] if per_pupil else 1)
    figures = np.array(list(map(to_the_cent, by_class.sum(axis=1))))
    lower, median, upper = np.quantile(figures, [0.25, 0.5, 0.75])
    median, fence = to_the_cent(median), 1.5 * (upper - lower)  # Tukey's rule for an outlier.
    apart = by_class - np.median(by_class, axis=0)
    is_mixed = np.count_nonzero(by_class.any(axis=0)) > 1
    towards = apart * np.sign(figures - median)[:, None]
    strongest = np.argsort(-towards, axis=1, kind="stable")[:, : CAUSES * is_mixed]
    places = 1 + np.searchsorted(np.sort(-figures), -figures)

    ranks = []
    for at in np.argsort(-figures, kind="stable").tolist():
        rank = unranked(groups[ranked[at]], subject.subject)
        rank.rank, rank.from_median = int(places[at]), to_the_cent(figures[at] - median)
        rank.outlier = not lower - fence <= figures[at] <= upper + fence
        rank.causes = [
            Cause(subject.classes.names[index], to_the_cent(apart[at, index]))
            for index in strongest[at]
            if towards[at, index] > 0
        ]
        ranks.append(rank)
    rest = np.flatnonzero(has_lines & ~counted & per_pupil)
    others = [unranked(groups[index], subject.subject) for index in rest.tolist()]
    return Ranking(per_pupil, median, ranks + sorted(others, key=lambda rank: -rank.amount))


def unranked(group: Group, subject: str | None) -> Rank:
    ends = {entry.name: (entry.amount, entry.low, entry.high) for entry in group.classes}
    amount, low, high = ends.get(subject, (0.0,) * 3) if subject else (group.total,) * 3
    per_pupil = to_the_cent(amount / group.pupils) if group.pupils else None
    return Rank(None, group.name, amount, low, high, group.pupils, per_pupil, None, False, [])
