"""The shapes of answers and results, as they appear in JSON. Money is in dollars, to the cent."""

from typing import Any, Literal

import msgspec

from inkledger.errors import Question
from inkledger.ledger.plan import Kind, Plan, PreviewRow, Reconciliation
from inkledger.store.trained import ModelName


class Shape(msgspec.Struct):
    """A response. It reads as an object, or as the JSON that it stands for: `page["class"]`."""

    def __getitem__(self, key: str) -> Any:
        return msgspec.to_builtins(self)[key]


class Answer(msgspec.Struct, forbid_unknown_fields=True):
    """A person's classes for one line. Without `file`, it is in the only file.

    The line is given by its number from 1, or by the `place` that a result gave for it. A place
    outlasts a change of options, and is passed over while they leave its line out.
    """

    line: int | None = None
    labels: dict[str, str] = {}
    file: str | None = None
    place: str | None = None

    def __post_init__(self) -> None:
        if (self.line is None) == (self.place is None):
            raise ValueError("Give either `line` or `place`")


class ColumnChoice(msgspec.Struct):
    all: list[str]
    text: list[str]
    amount: list[str]
    fte: str | None
    amount_candidates: list[str]
    group_candidates: list[str]
    description: list[str]


class FileSummary(msgspec.Struct):
    """`classified` marks an earlier output of classify. `set_aside` counts rows by their kind."""

    name: str
    lines: int
    total: float
    currency: str
    classified: bool
    answered: int
    carried: int
    set_aside: dict[str, int]
    columns: ColumnChoice
    notes: list[str]
    plan: Plan
    reconciliation: Reconciliation
    sentences: list[str]


class FilePreview(msgspec.Struct):
    """How a file would be read. `reconciliation` is null while any of `questions` is open."""

    name: str
    plan: Plan
    questions: list[Question]
    rows: list[PreviewRow]
    reconciliation: Reconciliation | None
    periods: list[str]
    pupil_columns: list[str]


class Previews(Shape):
    """`charts` has the name and title of each built-in chart of accounts."""

    files: list[FilePreview]
    charts: dict[str, str]


class LeftOutRow(msgspec.Struct):
    sheet: str | None
    row: int
    kind: Kind
    why: str
    text: str
    amount: float


class LeftOutPage(Shape):
    """Some of the `count` rows that are not spending lines. `total` is that of them all."""

    count: int
    total: float
    rows: list[LeftOutRow]


class Settled(msgspec.Struct):
    """Dollars by what gave them their class. `unknown` lines have no word that the model knows."""

    answer: float
    code: float
    model: float
    unknown: float


class Amount(msgspec.Struct):
    """The sum of a class's lines, its 90% range, and its share of operating spending.

    `may_leave` is the part that may not belong, and `may_join` is in other classes but might.
    """

    name: str = msgspec.field(name="class")
    amount: float
    low: float
    high: float
    share: float | None
    per_pupil: float | None
    lines: int
    may_leave: float
    may_join: float


class Label(msgspec.Struct):
    """`others` are the next likeliest classes. `why` are the words that decided this one."""

    name: str = msgspec.field(name="class")
    confidence: float
    answered: bool
    doubtful: bool
    others: list[tuple[str, float]]
    why: list[str]
    basis: str


class Entry(msgspec.Struct):
    """A line, counted from 1, that stands for `lines` lines with its wording, worth `amount`."""

    file: str
    line: int
    place: str
    sheet: str | None
    row: int
    lines: int
    amount: float


class Line(Entry, omit_defaults=True):
    """`text` has its cells, and `words` the same with titles for codes. `expected` is `amount`."""

    text: list[str]
    words: str
    labels: dict[str, Label]
    expected: float | None = None


class Overview(Shape):
    """A labelled ledger at a glance. `classes` holds the valid answers for each label."""

    model: ModelName
    file: FileSummary
    classes: dict[str, tuple[str, ...]]
    totals: dict[str, list[Amount]]
    settled: dict[str, Settled]
    review: list[Line]


class LinePage(Shape):
    """Some of the `count` entries of a class. All of them together add up to `total`."""

    model: ModelName
    name: str = msgspec.field(name="class")
    text_columns: list[str]
    count: int
    total: float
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
    """A wording that matched, with its class and the reason that it matched."""

    file: str
    text: str
    name: str = msgspec.field(name="class")
    lines: int
    amount: float
    why: str


class Doubtful(Entry):
    """A wording whose class is worth checking, by its largest line. `other` is the runner-up."""

    text: str
    name: str = msgspec.field(name="class")
    other: str


class Cause(msgspec.Struct):
    """How far a group's spending on a class is from that of the median group."""

    name: str = msgspec.field(name="class")
    from_median: float


class Rank(msgspec.Struct):
    """A group's place. One with no pupil count, among others that have one, has none."""

    rank: int | None
    group: str
    amount: float
    low: float
    high: float
    pupils: float | None
    per_pupil: float | None
    from_median: float | None
    outlier: bool
    causes: list[Cause]

    @property
    def figure(self) -> float:
        return self.amount if self.per_pupil is None else self.per_pupil


class Ranking(msgspec.Struct):
    """Groups by what they spend on the question's subject, highest first.

    With `per_pupil`, the order, `median` and every `from_median` are dollars a pupil.
    """

    per_pupil: bool
    median: float
    groups: list[Rank]


class Comparison(Shape):
    model: ModelName
    label: str
    matching: str | None
    subject: str | None = msgspec.field(name="class")
    by: str | None
    files: list[FileSummary]
    groups: list[Group]
    wordings: list[Match]
    verdict: str | None
    differences: list[Difference]
    ranking: Ranking | None
    to_check: list[Doubtful]
    settled: Settled
    notes: list[str]


class Move(msgspec.Struct):
    """`change` is `after` less `before`. `percent` is null unless `before` is over zero."""

    before: float
    after: float
    change: float
    percent: float | None


class Driver(Move):
    """`codes` are the account codes that have the title `account`."""

    account: str
    codes: list[str]
    status: Literal["new", "gone"] | None


class Change(Move):
    """The `drivers` and the `remainder` add up to `change`. `trend` has each period's sum."""

    per_pupil: Move | None
    drivers: list[Driver]
    remainder: float
    trend: list[float]


class ClassChange(Change):
    """`low` and `high` are the 90% range of the change."""

    name: str = msgspec.field(name="class")
    low: float
    high: float


class GroupChange(Change):
    name: str
    pupils_before: float | None
    pupils_after: float | None
    classes: list[ClassChange]


class Changes(Shape):
    """`total` is all the groups together. `periods` is empty unless there are over two years.

    `to_check` and `settled` are about the side that is `after`.
    """

    model: ModelName
    label: str
    matching: str | None
    subject: str | None = msgspec.field(name="class")
    by: str | None
    before: str
    after: str
    periods: list[str]
    files: list[FileSummary]
    total: GroupChange
    groups: list[GroupChange]
    wordings: list[Match]
    verdict: str
    to_check: list[Doubtful]
    settled: Settled
    notes: list[str]
