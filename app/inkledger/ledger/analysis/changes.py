"""What changed between two ledgers, by group and class, and the accounts that drove it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from inkledger.ledger.analysis import verdicts
from inkledger.ledger.analysis.grouping import EVERYTHING, Groups, numbered
from inkledger.ledger.analysis.lines import matches, own_words, to_check
from inkledger.ledger.analysis.pupils import missing_counts
from inkledger.ledger.analysis.spending import Spending, dollars, to_the_cent
from inkledger.ledger.analysis.summary import summarise
from inkledger.ledger.plan import Role
from inkledger.ledger.question import Selection
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.duplicates import Indices, distinct
from inkledger.ledger.review.labelled import Labelled
from inkledger.ledger.shapes import Changes, ClassChange, Driver, GroupChange, Move
from inkledger.store.trained import ModelName

DRIVERS = 5
CODE = "object_code"
# A line's account is told by the first of these that it has words for.
ACCOUNT_ROLES = (
    (Role.OBJECT, Role.JOB),
    (Role.DESCRIPTION,),
    (Role.FUNCTION, Role.PROGRAM),
    (Role.VENDOR,),
    (Role.FUND,),
)

Key = tuple[int, ...]
Counts = tuple[float | None, float | None]


@dataclass(frozen=True)
class Timeline:
    """The names of the labelled ledgers in order, and which two the change is between."""

    names: Sequence[str]
    before: int
    after: int
    # For each of those two, the pupil counts of the groups that have lines in it.
    pupils: Sequence[dict[int, float | None]] | None
    notes: Sequence[str]


def changes(
    labelled: Labelled, groups: Groups, time: Timeline, asked: Selection, model: ModelName
) -> Changes:
    spending = Spending.of(labelled, groups, asked).matching(asked.matching)
    ends = spending.where(np.isin(spending["ledger"], [time.before, time.after]))
    latest = spending.where(spending["ledger"] == time.after)
    sums = Sums(spending.in_subject(), time)
    sign = np.where(ends["ledger"] == time.after, 1.0, -1.0)

    def listed(keys: list[str], counts: dict[Key, Counts]) -> dict[Key, list[ClassChange]]:
        unsure, found = ends.doubt(sign, pooled=not keys), defaultdict(list)
        for (*group, index), fields in sums.by([*keys, "class"], counts).items():
            at, change = (group[0] if group else 0, index), fields["change"]
            low, high = change - float(unsure.below[at]), change + float(unsure.above[at])
            if fields["before"] or fields["after"] or any(fields["trend"]):
                found[tuple(group)].append(
                    ClassChange(
                        name=spending.classes.names[index],
                        low=to_the_cent(low),
                        high=to_the_cent(high),
                        **fields,
                    )
                )
        return found

    def level(keys: list[str], counts: dict[Key, Counts]) -> list[GroupChange]:
        classes = listed(keys, counts)
        return [
            GroupChange(
                name=groups.names[key[0]] if key else EVERYTHING,
                pupils_before=counts[key][0],
                pupils_after=counts[key][1],
                classes=classes[key],
                **fields,
            )
            for key, fields in sums.by(keys, counts).items()
        ]

    before, after = time.pupils or ({}, {})
    each: dict[Key, Counts] = {
        (g,): (before.get(g), after.get(g)) for g in range(len(groups.names))
    }
    (total,) = level([], {(): (all_pupils(before), all_pupils(after))})
    notes = [*time.notes, *spending.notes]
    for counts, end in ((before, time.before), (after, time.after)):
        names = [groups.names[group] for group in counts]
        notes += missing_counts(names, list(counts.values()), f" in {time.names[end]}")
    found = Changes(
        model,
        spending.label,
        asked.matching,
        spending.subject,
        groups.header,
        before=time.names[time.before],
        after=time.names[time.after],
        periods=list(time.names) if len(time.names) > 2 else [],
        files=[summarise(labelled, end) for end in (time.before, time.after)],
        total=total,
        groups=level(["group"], each),
        wordings=matches(ends) if asked.matching else [],
        verdict="",
        to_check=to_check(latest),
        settled=latest.in_subject().settled(),
        notes=notes,
    )
    found.verdict = verdicts.of_changes(found)
    return found


def all_pupils(counts: dict[int, float | None]) -> float | None:
    return sum(filter(None, counts.values())) if counts and all(counts.values()) else None


class Sums:
    """Cents by group, class and account, with a column for each ledger, to add up at any level."""

    def __init__(self, spending: Spending, time: Timeline) -> None:
        ledgers = spending.labelled.ledgers
        kinds = list(map(accounts_of, ledgers))
        self.accounts, of_kind = numbered([named["account"] for named, _ in kinds])
        self.periods = [str(index) for index in range(len(ledgers))]
        self.before, self.after = self.periods[time.before], self.periods[time.after]
        self.codes: dict[int, set[str]] = defaultdict(set)
        parts = []
        for index, ((named, of_line), numbers) in enumerate(zip(kinds, of_kind, strict=True)):
            for number, code in named.with_columns(account=numbers).drop_nulls().unique().rows():
                self.codes[number].add(code)
            own = spending.where(spending["ledger"] == index)
            lines = own.classed().with_columns(account=numbers.gather(of_line[own["line"]]))
            cents = pl.col("cents").sum().alias(self.periods[index])
            parts.append(lines.group_by("group", "class", "account").agg(cents).collect())
        self.cents = pl.concat(parts, how="diagonal").fill_null(0)

    def by(self, keys: list[str], counts: dict[Key, Counts]) -> dict[Key, dict[str, Any]]:
        """The fields of a `Change` for each value of the keys, largest change first."""
        size = (pl.col(self.after) - pl.col(self.before)).abs()
        accounts = self.cents.group_by(*keys, "account").agg(pl.col(self.periods).sum())
        accounts = accounts.sort(-size, "account")
        drivers = pl.struct("account", self.before, self.after).filter(size > 0).head(DRIVERS)
        sums = pl.col(self.periods).sum()
        if keys:
            totals = accounts.group_by(keys).agg(sums, drivers=drivers).sort(-size, *keys)
        else:
            totals = accounts.select(sums, drivers=drivers.implode())
        found = {}
        for row in totals.iter_rows(named=True):
            key = tuple(row[name] for name in keys)
            found[key] = self._fields(row, counts[key[: keys.count("group")]])
        return found

    def _fields(self, row: dict[str, Any], pupils: Counts) -> dict[str, Any]:
        whole = move(dollars(row[self.before]), dollars(row[self.after]))
        drivers = [self._driver(one) for one in row["drivers"]]
        first, last = pupils
        each = None
        if first and last:
            each = Move(**move(whole["before"] / first, whole["after"] / last))
        return whole | {
            "per_pupil": each,
            "drivers": drivers,
            "remainder": to_the_cent(whole["change"] - sum(one.change for one in drivers)),
            "trend": [dollars(row[one]) for one in self.periods] if len(self.periods) > 2 else [],
        }

    def _driver(self, row: dict[str, int]) -> Driver:
        before, after = dollars(row[self.before]), dollars(row[self.after])
        status: Literal["new", "gone"] | None = None if before and after else "gone"
        return Driver(
            account=self.accounts[row["account"]],
            codes=sorted(self.codes[row["account"]]),
            status=status if before else "new",
            **move(before, after),
        )


def move(before: float, after: float) -> dict[str, Any]:
    before, after = to_the_cent(before), to_the_cent(after)
    change = to_the_cent(after - before)
    percent = round(100 * change / before, 4) + 0.0 if before > 0 else None
    return {"before": before, "after": after, "change": change, "percent": percent}


def accounts_of(ledger: Ledger) -> tuple[pl.DataFrame, Indices]:
    """The `account` and `code` of each kind of line, and each line's kind."""
    roles = [role for some in ACCOUNT_ROLES for role in some]
    own = map(ledger.cells.get_column, ledger.flat_plan.named(*roles))
    coded = [column for column in ledger.lines if column.name.endswith("_code")]
    columns = [*own, *coded] or [ledger.lines["sheet"]]
    firsts, kinds = distinct(pl.DataFrame({str(at): one for at, one in enumerate(columns)}))
    lines = pl.Series(firsts)
    names = [own_words(ledger, some, lines) for some in ACCOUNT_ROLES]
    code = next((column.gather(lines) for column in coded if column.name == CODE), None)
    # Two columns often say the same.
    parts = pl.coalesce(names).str.split(" | ").list.unique(maintain_order=True)
    return pl.select(account=parts.list.join(" | "), code=code), kinds
