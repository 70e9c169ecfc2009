"""How a file is read, and what came of it, as plain values that can be shown and saved."""

from enum import StrEnum

from msgspec import Struct

from inkledger.errors import Question
from inkledger.ledger.charts.coding import Coding

# The column of a classified file that holds each line's dollars, where no one column of its own
# plainly does.
COUNTED = "Amount (counted)"
# What `--where` calls a row's number in its file.
ROW = "Row"


class Role(StrEnum):
    AMOUNT = "amount"
    CREDIT = "credit"
    SIDE = "side"
    FTE = "fte"
    YEAR = "year"
    SCENARIO = "scenario"
    DATE = "date"
    KIND = "kind"
    OBJECT = "object"
    FUNCTION = "function"
    PROGRAM = "program"
    FUND = "fund"
    JOB = "job"
    DESCRIPTION = "description"
    VENDOR = "vendor"
    PLACE = "place"
    IGNORE = "ignore"


EVIDENCE = (
    *(Role.OBJECT, Role.FUNCTION, Role.PROGRAM, Role.FUND, Role.JOB),
    *(Role.DESCRIPTION, Role.VENDOR, Role.PLACE),
)


class Holds(StrEnum):
    """What a column's cells are, whatever its role."""

    WORDS = "words"
    MONEY = "money"
    NUMBERS = "numbers"
    FTE = "FTE"
    COUNTS = "a count or rate"
    CODES = "a code or id"
    DATES = "dates"
    PEOPLE = "names or addresses"
    LABELS = "predictions or answers"
    NOTHING = "empty"


class Kind(StrEnum):
    SPENDING = "spending"
    REVENUE = "revenue"
    BALANCE = "balance sheet"
    TOTAL = "total"
    HEADING = "heading"
    NOTE = "note"
    # Rows of another year, or that `--where` leaves out.
    UNSELECTED = "not selected"


class Column(Struct, frozen=True, omit_defaults=True):
    name: str
    holds: Holds
    role: Role = Role.IGNORE
    # Why it is ignored, where `holds` does not say.
    why: str = ""
    # Whether its blanks mean "as above".
    fill: bool = False
    # Whether a code stands before its words, as in `100 - General Fund`.
    coded: bool = False


class Sheet(Struct, frozen=True, omit_defaults=True):
    # A text file's one sheet has no name.
    name: str | None
    # The numbers of its header's rows.
    header: tuple[int, ...] = ()
    rows: int = 0
    # Why it is not read. Empty for a sheet that is.
    left: str = ""


class Plan(Struct, frozen=True, kw_only=True):
    sheets: tuple[Sheet, ...] = ()
    columns: tuple[Column, ...] = ()
    # In a wide table each cell of an amount column is a line. This column gets their headers.
    wide: Column | None = None
    # The file writes spending as negative.
    negated: bool = False
    # The dollars in one of the file's units: 1,000 where it is in thousands.
    scale: int = 1
    decimal: str | None = None
    encoding: str | None = None
    year: str | None = None
    where: tuple[str, ...] = ()
    coding: Coding | None = None
    # Every row is a line: the file is training data, or was written by `classify`.
    listed: bool = False

    def named(self, *roles: Role) -> list[str]:
        return [column.name for column in self.columns if column.role in roles]

    def holding(self, *kinds: Holds) -> list[str]:
        return [column.name for column in self.columns if column.holds in kinds]


class Step(Struct, frozen=True):
    """Rows that stand between the column's sum and spending."""

    kind: Kind
    rows: int
    dollars: float


class Reconciliation(Struct, frozen=True):
    """`column_sum`, less the dollars of every step, is `spending`."""

    column_sum: float
    steps: tuple[Step, ...]
    lines: int
    spending: float
    # What a reader should know: sheets left, signs turned, printed totals that disagree.
    notes: tuple[str, ...] = ()


class PreviewRow(Struct, frozen=True):
    sheet: str | None
    row: int
    kind: Kind
    why: str
    # In the order of the plan's columns.
    cells: tuple[str | None, ...]


class Preview(Struct, frozen=True):
    """The plan so far. There is a reconciliation once no question is open."""

    plan: Plan
    questions: tuple[Question, ...]
    rows: tuple[PreviewRow, ...]
    reconciliation: Reconciliation | None
