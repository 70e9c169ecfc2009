"""The shapes of answers and results, as they appear in JSON."""

import msgspec

from inkledger.store.trained import ModelName


class ColumnChoice(msgspec.Struct):
    """`description` gives the choice in words, with the reason for each column that is not used."""

    all: list[str]
    text: list[str]
    amount: list[str]
    fte: str | None
    amount_candidates: list[str]
    group_candidates: list[str]
    description: list[str]


class FileSummary(msgspec.Struct):
    """`classified` marks an earlier output of classify. `set_aside` counts rows by reason."""

    name: str
    lines: int
    total: float
    classified: bool
    answered: int
    carried: int
    set_aside: dict[str, int]
    columns: ColumnChoice
    notes: list[str]

    def sentences(self) -> list[str]:
        columns = self.columns
        total = f", adding up to {self.total:,.2f}" if columns.amount else ""
        found = [f"{self.name}: {self.lines:,} lines read{total}."]
        if self.set_aside:
            reasons = ", ".join(f"{reason} {rows:,}" for reason, rows in self.set_aside.items())
            found.append(f"Rows set aside: {sum(self.set_aside.values()):,} ({reasons}).")
        found += [f"{part}." for part in columns.description]
        if self.answered:
            carried = f", of which {self.carried:,} carried over" if self.carried else ""
            found.append(f"Answered lines: {self.answered:,}{carried}.")
        return found + self.notes


class Amount(msgspec.Struct):
    """A class's expected dollars, their 90% range, and their share of operating spending."""

    name: str = msgspec.field(name="class")
    amount: float
    low: float
    high: float
    share: float | None
    per_pupil: float | None


class Label(msgspec.Struct):
    """`others` are the next likeliest classes. `why` are the words that decided this one."""

    name: str = msgspec.field(name="class")
    confidence: float
    answered: bool
    doubtful: bool
    others: list[tuple[str, float]]
    why: list[str]


class Line(msgspec.Struct, omit_defaults=True):
    """A line, counted from 1, that stands for `lines` lines with its wording, worth `amount`."""

    line: int
    text: list[str]
    lines: int
    amount: float
    labels: dict[str, Label]
    expected: float | None = None


class Overview(msgspec.Struct):
    """A labelled ledger at a glance. `classes` holds the valid answers for each label."""

    model: ModelName
    file: FileSummary
    classes: dict[str, tuple[str, ...]]
    totals: dict[str, list[Amount]]
    review: list[Line]


class LinePage(msgspec.Struct):
    """Some of the `count` wordings that add to a class."""

    model: ModelName
    name: str = msgspec.field(name="class")
    text_columns: list[str]
    count: int
    lines: list[Line]


class Difference(msgspec.Struct):
    """The first group less the second, for each pupil where both have a count."""

    name: str = msgspec.field(name="class")
    amount: float
    low: float
    high: float
    open: bool


class Group(msgspec.Struct):
    """`lines` and `total` count what matches. `operating` counts every line of the group."""

    name: str
    lines: int
    total: float
    operating: float
    pupils: float | None
    classes: list[Amount]


class Match(msgspec.Struct):
    """A wording that matched, with its likeliest class."""

    text: str
    name: str = msgspec.field(name="class")
    lines: int
    amount: float


class Comparison(msgspec.Struct):
    model: ModelName
    label: str
    matching: str | None
    files: list[FileSummary]
    groups: list[Group]
    wordings: list[Match]
    verdict: str | None
    differences: list[Difference]
    notes: list[str]


class Answer(msgspec.Struct, forbid_unknown_fields=True):
    """A person's classes for one line, counted from 1. Without `file`, it is the only file."""

    line: int
    labels: dict[str, str]
    file: str | None = None
