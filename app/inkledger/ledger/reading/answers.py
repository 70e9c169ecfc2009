"""The columns that `classify` adds, and the answers that a person wrote in them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError, closest, excerpt
from inkledger.tables.table import Table
from inkledger.text import name_key

REVIEW_ORDER = "Review order"
REVIEWED = "Reviewed"
ACCEPTED = frozenset({"x", "yes", "y", "true", "1", "1.0"})
PARTS = ("predicted", "confidence", "answer")


def predicted_header(label: str) -> str:
    return f"{label} (predicted)"


def confidence_header(label: str) -> str:
    return f"{label} (confidence)"


def answer_header(label: str) -> str:
    return f"{label} (answer)"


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
    marks = (name_key(REVIEW_ORDER), name_key(REVIEWED))
    return added + [header for header, name in names.items() if name in marks] if added else []


def is_classified(table: Table) -> bool:
    return bool(added_headers(table.columns))


def own_columns(table: Table) -> dict[str, Sequence[str]]:
    added = added_headers(table.columns)
    return {header: cells for header, cells in table.columns.items() if header not in added}


def label_headers(table: Table, labels: Iterable[str] = CLASSES) -> dict[str, str]:
    """The column of each label, if all have one. A lone `Function` is a district's own text."""
    found = {label: table.find(label) for label in labels}
    return (
        {label: header for label, header in found.items() if header} if all(found.values()) else {}
    )


def read_answers(
    table: Table, classes: Mapping[str, Sequence[str]] = CLASSES
) -> dict[int, dict[str, str]]:
    """The classes that a person gave or accepted, for each line that has any."""
    truths = label_headers(table, classes)
    marks = table.columns.get(table.find(REVIEWED) or REVIEWED, ()) if is_classified(table) else ()
    accepted = [line for line, mark in _filled(marks) if mark.lower() in ACCEPTED]
    answers: dict[int, dict[str, str]] = {}
    for label, names in classes.items():
        spellings = {name: name for name in names}
        # In order of authority: the first to speak for a line is its answer.
        for header, lines in (
            (table.find(answer_header(label)), None),
            (truths.get(label), None),
            (table.find(predicted_header(label)), accepted),
        ):
            if header is None:
                continue
            cells = table.columns[header]
            for line, cell in _filled(cells) if lines is None else ((i, cells[i]) for i in lines):
                if cell and label not in answers.setdefault(line, {}):
                    if cell not in spellings:
                        spellings[cell] = _class_named(table, line, header, label, names)
                    answers[line][label] = spellings[cell]
    return dict(sorted(answers.items()))


def _filled(cells: Sequence[str]) -> Iterator[tuple[int, str]]:
    return compress(enumerate(cells), cells)


def _class_named(table: Table, line: int, header: str, label: str, names: Sequence[str]) -> str:
    cell = table.columns[header][line]
    matches = [name for name in names if name_key(name) == name_key(cell)]
    if len(matches) == 1:
        return matches[0]
    raise InputError(
        f"{table.place(line, header)}: {excerpt(cell)} is not a class of {label}; "
        f"the closest is {closest(cell, names)!r}.",
        row=line,
        field=header,
    )
