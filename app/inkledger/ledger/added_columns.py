"""The names of the columns that `classify` adds to a ledger."""

from collections.abc import Iterable

from inkledger.budget.taxonomy import CLASSES
from inkledger.text import name_key

REVIEW_ORDER = "Review order"
REVIEWED = "Reviewed"
SETTLED_BY = "Labelled by"
# Says what the (predicted) cells held when they were written, so that an edit to one shows.
FINGERPRINT = "Predictions as written"
# Holds the plan by which the file is read when it comes back.
READ_AS = "Read as"
LINE_HEADERS = (REVIEW_ORDER, REVIEWED, SETTLED_BY, FINGERPRINT, READ_AS)
PARTS = ("predicted", "confidence", "answer")


def predicted_header(label: str) -> str:
    return f"{label} (predicted)"


def confidence_header(label: str) -> str:
    return f"{label} (confidence)"


def answer_header(label: str) -> str:
    return f"{label} (answer)"


def is_for_answers(header: str) -> bool:
    return header == REVIEWED or header.endswith(answer_header(""))


def added_headers(headers: Iterable[str]) -> list[str]:
    """Those of a file's headers that `classify` added."""
    names = {header: name_key(header) for header in headers}
    by_label: dict[str, list[str]] = {}
    for header, name in names.items():
        if name.endswith(PARTS):
            part = next(part for part in PARTS if name.endswith(part))
            by_label.setdefault(name.removesuffix(part), []).append(header)
    added = [
        header
        for label, found in by_label.items()
        if label and (len(found) > 1 or label in map(name_key, CLASSES))
        for header in found
    ]
    marks = set(map(name_key, LINE_HEADERS))
    return added + [header for header, name in names.items() if name in marks] if added else []


def label_headers(headers: Iterable[str], labels: Iterable[str] = CLASSES) -> dict[str, str]:
    """The column of each label, if all have one. A lone `Function` is a district's own text."""
    by_key = {name_key(header): header for header in headers}
    found = {label: by_key.get(name_key(label), "") for label in labels}
    return found if all(found.values()) else {}
