"""What a classified ledger holds, whichever format it is written in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from msgspec.structs import replace

from inkledger.ledger.added_columns import FINGERPRINT, LINE_HEADERS, added_headers, is_for_answers
from inkledger.ledger.plan import COUNTED, Holds, Kind, Plan, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.columns import added_columns
from inkledger.ledger.review.labelled import Labelled
from inkledger.ledger.saved_plan import plan_column
from inkledger.tables.numbers import parse_numbers
from inkledger.tables.places import row_place
from inkledger.text import name_key

SET_ASIDE_HEADERS = ("Place", "Reason", "Rows", "Cells", "Why", "Amount")
# Blocks of rows with an empty one between them. A float is money.
Summary = Sequence[Sequence[str | float | int | None]]


@dataclass(frozen=True)
class Classified:
    """Figures are numbers in both tables, and `money` names those that are dollars."""

    lines: pl.DataFrame
    set_aside: pl.DataFrame
    money: frozenset[str]
    # The column that adds up to spending, if there is any.
    counted: str | None
    classes: Mapping[str, Sequence[str]]

    @property
    def has_answers(self) -> bool:
        return any(column.count() for column in answers_in(self.lines))


def answers_in(lines: pl.DataFrame) -> list[pl.Series]:
    return [column for column in lines if is_for_answers(column.name)]


def classified_of(labelled: Labelled, review: Sequence[int], at: int = 0) -> Classified:
    ledger = labelled.ledgers[at]
    plan = ledger.flat_plan
    own = ledger.cells.drop(added_headers(ledger.cells.columns))
    amounts = plan.named(Role.AMOUNT, Role.CREDIT)
    money = {*amounts, *plan.holding(Holds.MONEY), COUNTED}
    figures = money.union(plan.holding(Holds.FTE, Holds.COUNTS)).intersection(own.columns)
    own = own.with_columns(_as_figures(own[name], plan.decimal) for name in figures)

    dollars = (ledger.lines["cents"] / 100).alias(COUNTED)
    counted = next(iter(amounts), None)
    if counted and (ledger.needs_counted or not _adds_up(own, counted, dollars)):
        own, counted = own.with_columns(dollars), COUNTED

    # The district's own column called Reviewed would be read back as a person's approval.
    taken = set(map(name_key, LINE_HEADERS))
    names = {name: f"{name} (original)" for name in own.columns if name_key(name) in taken}
    own = own.rename(names)
    saved = plan_column(_for_output(plan, own.columns, names), len(own))
    added = added_columns(labelled, at, review)
    # The fingerprints come last, since a CSV file's seal is added to its last cell.
    lines = pl.DataFrame([*own, *added.drop(FINGERPRINT), saved, added[FINGERPRINT]])
    return Classified(lines, _set_aside(ledger), frozenset(money), counted, labelled.schema.classes)


def _as_figures(cells: pl.Series, decimal: str | None) -> pl.Series:
    """A column as numbers, unless a cell is not certainly one: then it stays as it was written."""
    numbers = parse_numbers(cells)
    mark = decimal or min(numbers.marks, default=".")
    if numbers.is_text.any():
        return cells
    # A workbook's own numbers have a point, whatever the mark of its text.
    return numbers.values(mark).fill_null(numbers.point).fill_null(numbers.comma).alias(cells.name)


def _adds_up(own: pl.DataFrame, name: str, dollars: pl.Series) -> bool:
    column = own.get_column(name, default=None)
    if column is None or not column.dtype.is_float():
        return False
    return bool(((column.fill_null(0) - dollars).abs() < 1e-6).all())


def _for_output(plan: Plan, headers: Sequence[str], renamed: Mapping[str, str]) -> Plan:
    columns = (replace(each, name=renamed.get(each.name, each.name)) for each in plan.columns)
    kept = tuple(column for column in columns if column.name in headers)
    return replace(plan, columns=kept, decimal=None, encoding=None)


def _set_aside(ledger: Ledger) -> pl.DataFrame:
    """Each row that is not a line. Those of other years, or left by --where, are only counted."""
    left = ledger.left_out.cast({"kind": pl.String, "why": pl.String, "sheet": pl.String})
    is_unselected = pl.col("kind") == Kind.UNSELECTED.value
    sheets = {sheet: row_place(sheet, 0)[:-1] for sheet in left["sheet"].drop_nulls().unique()}
    on_sheet = pl.col("sheet").replace_strict(sheets, default="row ", return_dtype=pl.String)
    listed = left.filter(~is_unselected).select(
        Place=on_sheet.fill_null("row ") + pl.col("row").cast(pl.String),
        Reason="kind",
        Rows=1,
        Cells="text",
        Why="why",
        Amount=pl.col("cents") / 100,
    )
    counted = (
        left.filter(is_unselected)
        .group_by(Reason="kind", Why="why", maintain_order=True)
        .agg(Rows=pl.len(), Amount=pl.col("cents").sum() / 100)
    )
    unread = pl.DataFrame(
        [
            (f"sheet {s.name!r}", "sheet not read", s.rows, s.left)
            for s in ledger.plan.sheets
            if s.left
        ],
        schema={"Place": pl.String, "Reason": pl.String, "Rows": pl.Int64, "Why": pl.String},
        orient="row",
    )
    return pl.concat([listed, counted, unread], how="diagonal_relaxed").select(SET_ASIDE_HEADERS)
