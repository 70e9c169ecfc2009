"""Turns the files and options of a command or a request into ledgers that are ready to label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from inkledger.budget.taxonomy import Schema
from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.reading.answers import read_answers
from inkledger.ledger.reading.columns import Columns, choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.reading.rows import LedgerRows, ledger_rows, line_amounts
from inkledger.ledger.reading.wordings import Doubles, Wordings
from inkledger.limits import Limits
from inkledger.progress import Progress, silent
from inkledger.tables.table import Table
from inkledger.text import name_key


@dataclass(frozen=True)
class Source:
    name: str
    content: Path | bytes


@dataclass(frozen=True)
class Reading:
    """The options that say how to read a ledger."""

    amount: Sequence[str] = ()
    text: Sequence[str] = ()
    decimal: str | None = None
    sheets: Sequence[str] = ()


@dataclass(frozen=True)
class Ledger:
    table: Table
    columns: Columns
    rows: LedgerRows
    amounts: Doubles
    answers: dict[int, Mapping[str, str]]

    @property
    def text(self) -> list[Sequence[str]]:
        return [self.table.columns[header] for header in self.columns.text]

    @cached_property
    def wordings(self) -> Wordings:
        return Wordings(self.text)

    def wording_of(self, line: int) -> frozenset[str]:
        return self.wordings.phrases_of(self.wordings.of_line[line])

    def cells_of(self, line: int) -> list[str]:
        return [column[line] for column in self.text]


def sources_at(paths: Sequence[Path]) -> list[Source]:
    """Name each file briefly, with its folder only where two have one name."""
    names = [path.name for path in paths]
    return [Source(p.name if names.count(p.name) == 1 else str(p), p) for p in paths]


def open_ledgers(
    sources: Sequence[Source],
    reading: Reading,
    schema: Schema,
    limits: Limits,
    progress: Progress = silent,
) -> list[Ledger]:
    tables: list[Table] = []
    for source in sources:
        if any(table.name == source.name for table in tables):
            raise InputError(f"Two files are named {excerpt(source.name)}. Rename one.")
        tables.append(
            read_table(
                source.content,
                name=source.name,
                limits=limits,
                progress=progress,
                sheets=reading.sheets,
            )
        )
        limits.check("max_ledger_lines", sum(map(len, tables)), "lines in these files together")
    amounts = headers_in_each(tables, reading.amount, "--amount")
    texts = headers_in_each(tables, reading.text, "--text")
    ledgers = []
    for table, amount, text in zip(tables, amounts, texts, strict=True):
        columns = choose_columns(
            table, amount=amount, text=text, decimal=reading.decimal, labels=schema.classes
        )
        ledgers.append(ledger_of(table, columns, schema))
    return ledgers


def open_earlier(source: Source, current: Columns, schema: Schema, limits: Limits) -> Ledger:
    """Open a file for its answers, by the current file's columns where it has them."""
    table = read_table(source.content, name=source.name, limits=limits)
    columns = choose_columns(
        table,
        amount=list(filter(table.find, current.amounts)),
        text=current.text if all(map(table.find, current.text)) else (),
        decimal=current.decimal,
        need_amount=False,
        labels=schema.classes,
    )
    ledger = ledger_of(table, columns, schema)
    if not ledger.answers:
        raise InputError(f"{source.name} holds no answers to carry over.", option="--answers-from")
    return ledger


def ledger_of(table: Table, columns: Columns, schema: Schema) -> Ledger:
    answers: dict[int, Mapping[str, str]] = dict(read_answers(table, schema.classes))
    rows = ledger_rows(table, columns, schema)
    return Ledger(table, columns, rows, line_amounts(table, columns), answers)


def headers_in_each(tables: Sequence[Table], names: Sequence[str], option: str) -> list[list[str]]:
    """Give each file the named columns that it has. `FILE:COLUMN` names one file's column."""
    found: list[list[str]] = [[] for _ in tables]
    for name in names:
        aimed = [index for index, table in enumerate(tables) if name.startswith(f"{table.name}:")]
        column = name.removeprefix(f"{tables[aimed[0]].name}:") if aimed else name
        holders = aimed or [index for index, table in enumerate(tables) if table.find(column)]
        for index in holders or [0]:
            header = tables[index].require(column, option=option)
            if header not in found[index]:
                found[index].append(header)
    return found


def with_answers(
    ledger: Ledger, given: Iterable[tuple[int, Mapping[str, str]]], schema: Schema
) -> Ledger:
    """Add answers from outside the file, for lines counted from 1."""
    answers = dict(ledger.answers)
    for line, answer in given:
        if not 1 <= line <= len(ledger.table):
            raise InputError(
                f"There is an answer for line {line:,}, but {ledger.table.name} has lines 1 to "
                f"{len(ledger.table):,}.",
                field="answers",
            )
        for label, name in answer.items():
            label = one_of(label, schema.classes, "a label", "answers")
            name = one_of(name, schema.classes[label], f"a class of {label}", "answers")
            answers[line - 1] = {**answers.get(line - 1, {}), label: name}
    return replace(ledger, answers=answers)


def one_of(name: str, known: Iterable[str], what: str, option: str) -> str:
    """The known name that was meant, in any case and spacing, or an error with the closest."""
    names = list(known)
    if name in names:
        return name
    for candidate in names:
        if name_key(candidate) == name_key(name):
            return candidate
    raise InputError(
        f"{excerpt(name)} is not {what}. The closest is {excerpt(closest(name, names))}.",
        option=option,
    )
