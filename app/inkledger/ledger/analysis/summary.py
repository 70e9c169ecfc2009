"""One ledger at a glance: what was read, what was left out, and its totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.ledger.added_columns import added_headers
from inkledger.ledger.analysis.grouping import groups_apart
from inkledger.ledger.analysis.lines import described, text_columns
from inkledger.ledger.analysis.pupils import pupil_columns
from inkledger.ledger.analysis.sides import widened
from inkledger.ledger.analysis.spending import Spending, dollars
from inkledger.ledger.plan import Holds, Kind, Role
from inkledger.ledger.question import Selection
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.opening import LedgerFile
from inkledger.ledger.reading.summary import describe, describe_plan
from inkledger.ledger.review.labelled import Basis, Labelled
from inkledger.ledger.shapes import (
    ColumnChoice,
    FilePreview,
    FileSummary,
    LeftOutPage,
    LeftOutRow,
    Overview,
)
from inkledger.store.trained import ModelName

MOST_GROUPS = 10_000
SIGNS_SEEN = 50
SIGNS = {"EUR": "€", "GBP": "£", "CHF": "CHF "}
CURRENCY = re.compile(rf"[$€£¥₹]|(?<![A-Z])(?:{'|'.join(SIGNS)})(?![A-Z])")
HOW_TO_REVIEW = (
    "Sort the Lines sheet by Review order, and start at 1.",
    "Where a prediction is wrong, choose the right class under (answer).",
    "Put x under Reviewed to accept the line's other predictions.",
    "Give this file to classify or compare again, and the other lines learn from your answers.",
)

SummaryRow = list[str | float | int | None]


def overview(labelled: Labelled, index: int, order: Sequence[int], model: ModelName) -> Overview:
    classes, groups = dict(labelled.schema.classes), groups_apart(labelled.ledgers, (), ())
    first = Spending.of(labelled, groups, Selection(label=next(iter(classes))))
    first = replace(first, lines=first.where(first["ledger"] == index).by_wording())
    totals, settled = {}, {}
    for label in classes:
        spending = first.under(label)
        totals[label] = spending.amounts(spending.operating(), [None] * len(groups.names))[index]
        settled[label] = spending.settled()
    wordings = pl.Series("wording", labelled.of_line[index][list(order)], pl.Int32).to_frame()
    review = described(first, wordings.join(first.lines, on="wording", maintain_order="left"))
    return Overview(model, summarise(labelled, index), classes, totals, settled, review)


def summary_rows(labelled: Labelled, index: int, model: ModelName) -> list[SummaryRow]:
    """The Summary sheet of a classified workbook: blocks with an empty row between them."""
    found = overview(labelled, index, [], model)
    sums = found.file.reconciliation
    rows: list[SummaryRow] = [[text.strip()] for text in found.file.sentences]
    rows += [
        [f"Model: {model.name} ({model.version})."],
        [],
        ["From the file to spending", "Rows", "Amount"],
    ]
    rows.append(["The column's sum", None, sums.column_sum])
    rows += [[f"Less {step.kind}", step.rows, step.dollars] for step in sums.steps]
    rows += [["Spending", sums.lines, sums.spending], [], ["How to review"]]
    rows += [[step] for step in HOW_TO_REVIEW]
    headers = [
        "Amount",
        "Low (90%)",
        "High (90%)",
        "% of operating",
        "May not belong",
        "Might join",
    ]
    for label, entries in found.totals.items():
        if entries:
            rows += [[], [label, *headers]]
        for one in entries:
            percent = None if one.share is None else round(100 * one.share, 2)
            rows.append(
                [one.name, one.amount, one.low, one.high, percent, one.may_leave, one.may_join]
            )
    return rows


def summarise(labelled: Labelled, index: int) -> FileSummary:
    ledger, answered = labelled.ledgers[index], len(labelled.answers[index])
    plan, sums, added = ledger.plan, ledger.reconciliation, added_headers(ledger.cells.columns)
    headers = [header for header in ledger.cells.columns if header not in added]
    read, notes = describe(ledger), list(labelled.notes[index])
    total = f", adding up to {sums.spending:,.2f}" if plan.named(Role.AMOUNT) else ""
    headline = f"{ledger.name}: {len(ledger):,} lines read{total}."
    answers = [f"Answered lines: {answered:,}."] if answered else []
    answers += moved_by_answers(labelled, index)
    return FileSummary(
        name=ledger.name,
        lines=len(ledger),
        total=sums.spending,
        currency=currency_of(ledger),
        classified=bool(added),
        answered=answered,
        carried=labelled.carried[index],
        set_aside={str(step.kind): step.rows for step in sums.steps},
        columns=ColumnChoice(
            all=headers,
            text=text_columns(ledger),
            amount=plan.named(Role.AMOUNT),
            fte=next(iter(plan.named(Role.FTE)), None),
            amount_candidates=plan.holding(Holds.MONEY),
            group_candidates=group_candidates(ledger, headers),
            description=describe_plan(plan),
        ),
        notes=[*sums.notes, *notes],
        plan=plan,
        reconciliation=sums,
        sentences=[headline, *read, *answers, *notes],
    )


def moved_by_answers(labelled: Labelled, index: int) -> list[str]:
    """What the answers of all the files changed in one, under the first label and under any."""
    is_moved = labelled.classes != labelled.unanswered
    of_line, cents = labelled.of_line[index], labelled.ledgers[index].lines["cents"]
    if not is_moved.any(axis=1)[of_line].any():
        return []

    def told(wordings: NDArray[np.bool_]) -> str:
        lines = cents.filter(wordings[of_line])
        return f"{len(lines):,} line{'s' * (len(lines) != 1)} ({dollars(int(lines.sum())):,.2f})"

    first, label = is_moved[:, 0], next(iter(labelled.schema.classes))
    similar = first & (labelled.basis[:, 0] != Basis.ANSWER)
    return [
        f"Answers changed the {label} of {told(first)}, including {told(similar)} only similar "
        f"to an answered one. Under all labels, they changed {told(is_moved.any(axis=1))}."
    ]


def currency_of(ledger: Ledger) -> str:
    """The sign of the first amounts or of their header. Without one, they are dollars."""
    headers = ledger.flat_plan.named(Role.AMOUNT)
    cells = [cell for name in headers for cell in ledger.cells[name].head(SIGNS_SEEN).drop_nulls()]
    found = CURRENCY.search(" ".join([*cells, *ledger.plan.named(Role.AMOUNT)]))
    return SIGNS.get(found[0], found[0]) if found else "$"


def group_candidates(ledger: Ledger, headers: list[str]) -> list[str]:
    figures = ledger.flat_plan.holding(Holds.MONEY, Holds.FTE, Holds.COUNTS)
    return [name for name in headers if name not in figures and could_group(ledger.cells[name])]


def could_group(column: pl.Series) -> bool:
    kinds = column.head(2 * MOST_GROUPS).n_unique()  # The first lines settle most columns.
    return kinds <= MOST_GROUPS and (kinds > 1 or column.n_unique() > 1)


def preview_of(file: LedgerFile) -> FilePreview:
    seen, periods = file.preview(), [one.name for one in widened(file).periods() if one.name]
    return FilePreview(
        file.name,
        seen.plan,
        list(seen.questions),
        list(seen.rows),
        seen.reconciliation,
        periods,
        pupil_columns(seen.plan),
    )


def left_out(ledger: Ledger, kind: Kind | None, page: slice) -> LeftOutPage:
    rows = ledger.left_out.filter(kind=kind.value) if kind else ledger.left_out
    listed = [
        LeftOutRow(
            *(row["sheet"], row["row"], Kind(row["kind"]), row["why"] or "", row["text"] or ""),
            amount=dollars(row["cents"] or 0),
        )
        for row in rows[page].iter_rows(named=True)
    ]
    return LeftOutPage(len(rows), dollars(int(rows["cents"].sum())), listed)
