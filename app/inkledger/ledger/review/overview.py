"""What was read from a ledger, and how."""

from inkledger.ledger.reading.answers import is_classified, own_columns
from inkledger.ledger.reading.opening import Ledger
from inkledger.ledger.review.classify import Labelled
from inkledger.ledger.shapes import ColumnChoice, FileSummary

MOST_GROUPS = 2000


def summarise(labelled: Labelled) -> FileSummary:
    ledger = labelled.ledger
    table, columns = ledger.table, ledger.columns
    headers = list(own_columns(table))
    return FileSummary(
        name=table.name,
        lines=len(table),
        total=round(float(ledger.amounts.sum()), 2),
        classified=is_classified(table),
        answered=len(labelled.answers),
        carried=labelled.carried,
        set_aside=table.set_aside_counts(),
        columns=ColumnChoice(
            all=headers,
            text=list(columns.text),
            amount=list(columns.amounts),
            fte=columns.fte,
            amount_candidates=list(columns.amount_candidates),
            group_candidates=[header for header in headers if could_group(ledger, header)],
            description=columns.describe().splitlines(),
        ),
        notes=notes(labelled),
    )


def could_group(ledger: Ledger, header: str) -> bool:
    columns = ledger.columns
    if header in (*columns.amount_candidates, *columns.amounts, columns.fte):
        return False
    return 1 < len(set(ledger.table.columns[header])) <= MOST_GROUPS


def notes(labelled: Labelled) -> list[str]:
    wordings = labelled.ledger.wordings
    blank = int(wordings.sum()[wordings.blank].sum())
    return [f"Lines with no text, whose classes are a guess: {blank:,}."] if blank else []
