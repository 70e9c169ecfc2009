"""Gathers the answered lines of training files and reviewed ledgers under one schema."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from inkledger.budget.model.priors import starter_knows
from inkledger.budget.roles import row_of
from inkledger.budget.rows import OTHER_TEXT, Row
from inkledger.budget.taxonomy import CLASSES, STANDARD, Schema
from inkledger.datasets.opening import (
    class_counts,
    headers_named,
    lines_of,
    numbers_of,
    rows_left_out,
)
from inkledger.errors import InputError, excerpt
from inkledger.ledger.added_columns import added_headers
from inkledger.ledger.plan import EVIDENCE, Holds, Role
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.opening import LedgerFile
from inkledger.ledger.reading.vocabulary import header_words
from inkledger.ledger.review.answers import read_answers
from inkledger.tables.table import find_column
from inkledger.text import name_key

MOST_CLASSES = 1_000

Classes = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Training:
    schema: Schema
    rows: list[Row]
    answers: list[dict[str, str]]
    # Each row's cell in the column of groups, if one was named.
    groups: list[str]
    description: str


def gather(
    files: Sequence[LedgerFile],
    *,
    labels: Sequence[str] = (),
    numeric: Sequence[str] = (),
    group: str | None = None,
    schema: Schema | None = None,
) -> Training:
    """`labels`, `numeric` and `group` name the files' columns. `schema` is a trained model's."""
    ledgers, schemas, grouped = [], [], []
    for file in files:
        named = headers_named(file, labels, "--labels")
        named += filter(None, (find_column(n, file.headers) for n in _own_labels(schema)))
        grouped.append(headers_named(file, [group] if group else [], "--group"))
        if both := set(named).intersection(grouped[-1]):
            message = f"{excerpt(both.pop())} is a label, so it cannot also be the group."
            raise InputError(message, option="--group")
        ledgers.append(ledger := lines_of(file, [*named, *grouped[-1]]))
        numbers = headers_named(file, numeric, "--numeric")
        schemas.append(schema or _schema_of(ledger, numbers, _classes_of(ledger, named)))
    schema = _shared(schemas)
    rows, answers, groups = [], [], []
    notes: list[str] = []
    for ledger, by in zip(ledgers, grouped, strict=True):
        given = read_answers(ledger.cells, schema.classes, ledger.place)
        if not len(given):
            raise _no_answers(ledger, schema.classes)
        rows += _rows(ledger, schema, pl.Series(given.lines), by)
        answers += given.named(schema.classes)
        groups += [cell or "" for name in by[:1] for cell in ledger.cells[name].gather(given.lines)]
        notes += given.notes
        if left := rows_left_out(ledger):
            notes.append(f"Rows set aside in {ledger.name}: {left}.")
    count = f"{len(rows):,} of {sum(map(len, ledgers)):,} lines have answers."
    return Training(schema, rows, answers, groups, "\n".join([count, *notes, *_used(schema, rows)]))


def _own_labels(schema: Schema | None) -> list[str]:
    """A lone `Function` is a district's own text, but a model's other labels never are."""
    return [] if schema is None or schema.classes.keys() == CLASSES.keys() else [*schema.classes]


def _classes_of(ledger: Ledger, labels: Sequence[str]) -> Classes:
    """The standard labels, or the named columns with the classes that they hold."""
    classes = {}
    for header in labels:
        found, standard = class_counts(ledger.cells[header]), CLASSES.get(header, ())
        is_standard = standard and set(map(name_key, standard)).issuperset(map(name_key, found))
        classes[header] = standard if is_standard else tuple(sorted(found))
    return classes or CLASSES


def _schema_of(ledger: Ledger, numeric: Sequence[str], classes: Classes) -> Schema:
    """A reviewed ledger teaches the standard fields. A training file brings its own."""
    plan = ledger.flat_plan
    text = [name for name in plan.named(*EVIDENCE) if name not in numeric]
    numbers = numeric or plan.named(Role.AMOUNT, Role.FTE)
    standard = set(map(name_key, (*STANDARD.text, *STANDARD.numeric)))
    # A code's title, which is in no column, can only go by its role.
    by_role = (added_headers(ledger.cells.columns) or plan.coding) and not numeric
    if by_role or standard.issuperset(map(name_key, (*text, *numbers))):
        return replace(STANDARD, classes=classes)
    text = [header for header in text if name_key(header) != OTHER_TEXT]
    return Schema((*text, OTHER_TEXT), tuple(numbers), classes)


def _shared(schemas: Sequence[Schema]) -> Schema:
    first = schemas[0]
    classes = {}
    for at, label in enumerate(first.classes):
        lists = [list(schema.classes.values())[at] for schema in schemas]
        spellings = {name_key(name) or name: name for names in reversed(lists) for name in names}
        classes[label] = lists[0] if len(set(lists)) == 1 else tuple(sorted(spellings.values()))
    if sum(map(len, classes.values())) > MOST_CLASSES:
        label = max(classes, key=lambda name: len(classes[name]))
        raise InputError(
            f"The labels may have {MOST_CLASSES:,} classes in all, and {excerpt(label)} alone has "
            f"{len(classes[label]):,}. Is it a column of classes?",
            option="--labels",
        )
    same_fields = all((each.text, each.numeric) == (first.text, first.numeric) for each in schemas)
    # The standard fields take any district's columns.
    return replace(first if same_fields or not starter_knows(first) else STANDARD, classes=classes)


def _rows(ledger: Ledger, schema: Schema, lines: pl.Series, hidden: Sequence[str]) -> list[Row]:
    """A column that is named as a field goes to that field, and the other words by their role."""
    plan, is_standard = ledger.flat_plan, schema.text == STANDARD.text
    fields = {name_key(field): field for field in schema.text}
    named = {
        column.name: fields[name_key(column.name)]
        for column in plan.columns
        if name_key(column.name) in fields and column.name not in hidden
        if column.role in EVIDENCE or (not is_standard and column.holds is not Holds.LABELS)
    }
    covered = {column.role for column in plan.columns if column.name in named}
    covered -= {column.role for column in plan.columns if column.name not in named}
    roles = [role.value for role in EVIDENCE if role in ledger.lines and role not in covered]
    own = pl.DataFrame(
        {field: ledger.cells[header] for header, field in named.items()}
        | _numbers(ledger, schema, hidden)
    )
    rows = own[lines].to_dicts() if own.width else [{} for _ in lines]
    others = ledger.lines.select(roles)[lines].to_dicts() if roles else []
    for row, said in zip(rows, others, strict=False):
        for field, words in row_of(schema, said).items():
            phrases = f"{row.get(field) or ''}|{words}".split("|")
            row[field] = "|".join(dict.fromkeys(filter(None, map(str.strip, phrases))))
    return rows


def _numbers(ledger: Ledger, schema: Schema, hidden: Sequence[str]) -> dict[str, pl.Series]:
    # A model trained on other columns has its own name for the amount.
    amounts = [name for name in schema.numeric if "fte" not in header_words(name)]
    numbers = {}
    for name in schema.numeric:
        header = find_column(name, ledger.cells.columns)
        is_chosen = header in ledger.flat_plan.named(Role.AMOUNT) and not ledger.needs_counted
        if header and header not in hidden and (is_chosen or name not in STANDARD.numeric):
            numbers[name] = numbers_of(ledger, header)
        elif name not in amounts and ledger.flat_plan.named(Role.FTE):
            numbers[name] = ledger.lines["fte"]
        elif ledger.flat_plan.named(Role.AMOUNT) and (name == "Total" or amounts == [name]):
            numbers[name] = ledger.lines["cents"] / 100
    return numbers


def _used(schema: Schema, rows: Sequence[Row]) -> list[str]:
    filled = {field for row in rows for field, cell in row.items() if cell is not None}
    return [f"Labels: {', '.join(schema.classes)}"] + [
        f"{heading}: {', '.join(field for field in fields if field in filled) or 'none'}"
        for heading, fields in (("Text", schema.text), ("Numbers", schema.numeric))
    ]


def _no_answers(ledger: Ledger, classes: Classes) -> InputError:
    if added_headers(ledger.cells.columns):
        return InputError(
            f"{ledger.name} has no answers yet: fill some (answer) cells, or put x under Reviewed."
        )
    if missing := [label for label in classes if not find_column(label, ledger.cells.columns)]:
        return InputError(
            f"{ledger.name} has no column for the labels {', '.join(missing)}. "
            "Name those that it has with --labels.",
            option="--labels",
        )
    return InputError(f"The label columns of {ledger.name} are empty.")
