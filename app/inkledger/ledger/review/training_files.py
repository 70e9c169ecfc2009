"""Gathers the labelled lines of one or more files under one schema."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from inkledger.budget.model.priors import starter_knows
from inkledger.budget.taxonomy import STANDARD, Schema
from inkledger.errors import InputError, excerpt
from inkledger.ledger.review.lessons import Training, training_rows
from inkledger.tables.table import Table
from inkledger.text import name_key

MOST_CLASSES = 1_000


@dataclass(frozen=True)
class Choice:
    """The columns that the user named, and the decimal mark."""

    labels: Sequence[str] = ()
    text: Sequence[str] = ()
    numeric: Sequence[str] = ()
    amount: Sequence[str] = ()
    decimal: str | None = None


def gather(tables: Sequence[Table], choice: Choice, schema: Schema | None = None) -> Training:
    """`schema` is that of a trained model, which the lines are to be read for."""
    parts = [training_rows(table, **_options(table, choice), schema=schema) for table in tables]
    shared = _shared([part.schema for part in parts])
    _check_classes(shared)
    parts = [
        part
        if part.schema == shared
        else training_rows(table, **_options(table, choice), schema=shared)
        for table, part in zip(tables, parts, strict=True)
    ]
    return Training(
        [row for part in parts for row in part.rows],
        [answer for part in parts for answer in part.answers],
        shared,
        [line for part in parts for line in part.lines],
    )


def group_values(table: Table, name: str) -> Sequence[str]:
    """Take the column of groups out of the table, so that it is never evidence."""
    return table.columns.pop(table.require(name, "--group"))


def describe(tables: Sequence[Table], training: Training) -> str:
    schema = training.schema
    filled = {field for row in training.rows for field, cell in row.items() if cell is not None}
    lines = [f"{len(training.rows):,} of {sum(map(len, tables)):,} lines have answers."]
    for table in tables:
        counts = [f"{count:,} ({reason})" for reason, count in table.set_aside_counts().items()]
        lines += [f"Rows set aside in {table.name}: {', '.join(counts)}."] if counts else []
    lines.append(f"Labels: {', '.join(schema.classes)}")
    for heading, fields in (("Text", schema.text), ("Numbers", schema.numeric)):
        lines.append(f"{heading}: {', '.join(f for f in fields if f in filled) or 'none'}")
    return "\n".join(lines)


def _options(table: Table, choice: Choice) -> dict[str, Any]:
    """`--labels Subject,Level` names two columns, unless one column is called just that."""
    options = vars(choice).copy()
    for option in ("labels", "text", "numeric"):
        options[option] = [
            name
            for given in options[option]
            for name in ([given] if table.find(given) else given.split(","))
        ]
    return options


def _shared(schemas: Sequence[Schema]) -> Schema:
    first = schemas[0]
    classes = {}
    for at, label in enumerate(first.classes):
        lists = [list(schema.classes.values())[at] for schema in schemas]
        spellings = {name_key(name) or name: name for names in reversed(lists) for name in names}
        classes[label] = lists[0] if len(set(lists)) == 1 else tuple(sorted(spellings.values()))
    same_fields = all((each.text, each.numeric) == (first.text, first.numeric) for each in schemas)
    # The standard fields take any district's columns.
    return replace(first if same_fields or not starter_knows(first) else STANDARD, classes=classes)


def _check_classes(schema: Schema) -> None:
    if len(schema.columns) > MOST_CLASSES:
        label = max(schema.classes, key=lambda name: len(schema.classes[name]))
        raise InputError(
            f"The labels may have {MOST_CLASSES:,} classes in all, and {excerpt(label)} alone has "
            f"{len(schema.classes[label]):,}. Is it a column of classes?",
            option="--labels",
        )
