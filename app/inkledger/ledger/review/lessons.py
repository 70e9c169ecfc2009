"""The lines of a training file, or of a reviewed ledger, that have answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from inkledger.budget.rows import OTHER_TEXT, Row
from inkledger.budget.taxonomy import CLASSES, STANDARD, Schema
from inkledger.errors import InputError
from inkledger.ledger.reading.answers import is_classified, read_answers
from inkledger.ledger.reading.columns import Columns, choose_columns
from inkledger.ledger.reading.rows import ledger_rows
from inkledger.tables.table import Table
from inkledger.text import name_key


@dataclass(frozen=True)
class Training:
    rows: list[Row]
    answers: list[dict[str, str]]
    schema: Schema
    # The table's line for each row.
    lines: list[int]


def training_rows(
    table: Table,
    *,
    labels: Sequence[str] = (),
    text: Sequence[str] = (),
    numeric: Sequence[str] = (),
    amount: Sequence[str] = (),
    decimal: str | None = None,
    schema: Schema | None = None,
) -> Training:
    """`labels`, `text` and `numeric` name a file's own columns. `schema` is a trained model's."""
    classes = schema.classes if schema else _classes_of(table, labels)
    answers = read_answers(table, classes)
    if not answers:
        raise _no_answers(table, classes)
    columns = choose_columns(
        table, amount=amount, text=text, decimal=decimal, need_amount=False, labels=classes
    )
    schema = schema or replace(_fields_of(table, columns, numeric), classes=classes)
    lines = list(answers)
    rows = ledger_rows(table, columns, schema).take(lines)
    return Training(rows, list(answers.values()), schema, lines)


def _classes_of(table: Table, labels: Sequence[str]) -> Mapping[str, tuple[str, ...]]:
    """The standard labels, or the named columns with the classes that they hold."""
    classes: dict[str, tuple[str, ...]] = {}
    for header in (table.require(label, "--labels") for label in labels):
        # `Books` and `books` are one class, spelt as it first appears.
        found = {name_key(cell) or cell: cell for cell in reversed(table.columns[header]) if cell}
        standard = CLASSES.get(header, ())
        is_standard = standard and set(map(name_key, standard)).issuperset(found)
        classes[header] = standard if is_standard else tuple(sorted(found.values()))
    return classes or CLASSES


def _fields_of(table: Table, columns: Columns, numeric: Sequence[str]) -> Schema:
    """A reviewed ledger teaches the standard fields. A training file brings its own."""
    numbers = [table.require(name, "--numeric") for name in numeric]
    numbers = numbers or [*columns.amounts, *([columns.fte] if columns.fte else [])]
    standard = {name_key(name): name for name in (*STANDARD.text, *STANDARD.numeric)}
    if is_classified(table) and not numeric:
        return STANDARD
    if all(name_key(header) in standard for header in (*columns.text, *numbers)):
        return STANDARD
    text = [header for header in columns.text if name_key(header) != OTHER_TEXT]
    return Schema((*text, OTHER_TEXT), tuple(numbers), CLASSES)


def _no_answers(table: Table, classes: Mapping[str, Sequence[str]]) -> InputError:
    if is_classified(table):
        return InputError(
            f"{table.name} has no answers yet: fill some (answer) cells, or put x under Reviewed."
        )
    if missing := [label for label in classes if table.find(label) is None]:
        return InputError(f"{table.name} has no column for the labels {', '.join(missing)}.")
    return InputError(f"The label columns of {table.name} are empty.")
