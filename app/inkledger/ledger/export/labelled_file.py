"""Puts labels, review order and totals into the file that a person works in."""

from pathlib import Path

from inkledger.ledger.analysis.spending import totals
from inkledger.ledger.export.columns import Classified, LabelColumn
from inkledger.ledger.export.writing import write_classified
from inkledger.ledger.review.classify import Labelled
from inkledger.ledger.review.order import review_order
from inkledger.ledger.review.overview import summarise
from inkledger.progress import Progress, silent
from inkledger.store.trained import ModelName

HOW_TO_REVIEW = (
    "Sort the Lines sheet by Review order, and start at 1.",
    "Where a prediction is wrong, choose the right class under (answer).",
    "Put x under Reviewed to accept the line's other predictions.",
    "Give this file to classify or compare again, and the other lines learn from your answers.",
)

SummaryRow = list[str | float | int | None]


def write_labelled(
    path: Path, labelled: Labelled, model: ModelName, review: int, progress: Progress = silent
) -> list[Path]:
    ledger = labelled.ledger
    labels = {
        label: LabelColumn(
            names, labelled.of_label(label).argmax(axis=1), labelled.of_label(label).max(axis=1)
        )
        for label, names in labelled.schema.classes.items()
    }
    summary = summary_rows(labelled, model) if path.suffix.lower() == ".xlsx" else []
    order = review_order(labelled, review)
    classified = Classified(ledger.table, ledger.columns, labels, labelled.answers, order, summary)
    return write_classified(path, classified, progress)


def summary_rows(labelled: Labelled, model: ModelName) -> list[SummaryRow]:
    about = [*summarise(labelled).sentences(), f"Model: {model.name} ({model.version})."]
    rows: list[SummaryRow] = [[text] for text in about]
    rows += [[], ["How to review"]]
    rows += [[step] for step in HOW_TO_REVIEW]
    for label, entries in totals(labelled).items():
        if entries:
            rows += [[], [label, "Expected amount", "Low (90%)", "High (90%)", "% of operating"]]
        for entry in entries:
            percent = None if entry.share is None else round(100 * entry.share, 2)
            rows.append([entry.name, entry.amount, entry.low, entry.high, percent])
    return rows
