"""Tells what a column holds, from its header and a sample of its cells."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import islice

from inkledger.ledger.reading.amounts import NO_VALUE, is_number
from inkledger.tables import terms
from inkledger.text import words

SAMPLE_CELLS = 400
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z]{2})")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,5}(?:y|ch|il|e|st|ber|t))?"
DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    rf"|(?:\d\d?[- ])?{MONTH}\.?[- ](?:\d\d?,? )?\d{{2,4}})"
    r"(?:[ T]\d\d?:\d\d.*)?|\d\d?:\d\d.{0,6}",
    re.IGNORECASE,
)
YEAR = re.compile(r"(?:[FS]Y ?)?(?:(?:19|20)\d\d|(?<=[Y ])\d\d)(?: ?[-/\u2013] ?\d{2,4})?", re.I)
WRITTEN_AS_MONEY = re.compile(r"[$€£(]|\d[,.]\d{3}[,.]\d|\d,\d{3}$|^-\d")
FRACTION = re.compile(r"[.,]\d*[1-9]")
ZERO_LED = re.compile(r"0\d+")
WORD = re.compile(r"[^\W\d_]{2}|[\u3040-\u9fff]")
IDENTIFIER = re.compile(r"[A-Za-z]{0,4}[-#_ ]?\d{3}[\w.\-/]*|\S+@\S+|(?=.*\d)[0-9a-fA-F-]{8,}")
NAME = r"[^\W\d_](?:[^\W\d_]|['\u2019.-])*"
FULL_NAME = re.compile(rf"{NAME},? {NAME}(?: {NAME}){{0,2}}")
SURNAME_FIRST = re.compile(rf"{NAME}, ?{NAME}(?: {NAME})?")


class ColumnType(StrEnum):
    TEXT = "descriptive"
    MONEY = "another amount"
    FTE = "another FTE"
    NUMBER = "a number"
    QUANTITY = "a count or rate"
    CODE = "a code or id"
    DATE = "a date"
    PERSON = "people's names"
    EMPTY = "empty"


# The kinds that a total adds up.
FIGURES = (ColumnType.MONEY, ColumnType.NUMBER, ColumnType.FTE, ColumnType.QUANTITY)


def header_words(header: str) -> list[str]:
    return words(CAMEL_CASE.sub(" ", header.replace("#", " no ").replace("%", " percent ")))


def kind_of(header: str, cells: Sequence[str]) -> ColumnType:
    sample = _sample(cells)
    named = [word for word in header_words(header) if not word.isdigit()]
    if not sample:
        return ColumnType.EMPTY
    said = _kind_of_figures(header, named)
    numbers = [cell for cell in sample if is_number(cell)]
    # A formula or an error stands where a number should, and reading the column will say so.
    broken = sum(cell.startswith(("=", "#")) for cell in sample)
    share = (len(numbers) + broken) / len(sample)
    if share >= 0.8 or (said in (ColumnType.MONEY, ColumnType.FTE) and share >= 0.3):
        return _kind_of_numbers(said, named, numbers)
    if said is ColumnType.MONEY and named[-1:] in (["amount"], ["total"]) and _all_figures(sample):
        return ColumnType.MONEY
    if _most(DATE, sample):
        return ColumnType.DATE
    if _names_people(named, sample):
        return ColumnType.PERSON
    worded = sum(bool(WORD.search(cell)) and not IDENTIFIER.fullmatch(cell) for cell in sample)
    if worded < 0.2 * len(sample) or _most(YEAR, sample) or _names_an_id(named, sample):
        return ColumnType.CODE
    return ColumnType.TEXT


def _sample(cells: Sequence[str]) -> list[str]:
    """Filled cells from all along a column."""
    spread = list(filter(None, cells[:: len(cells) // SAMPLE_CELLS | 1]))
    if len(spread) < SAMPLE_CELLS // 10:
        spread = list(islice(filter(None, cells), SAMPLE_CELLS))
    return [cell for cell in spread if cell.lower() not in NO_VALUE]


def _most(pattern: re.Pattern[str], sample: Sequence[str], share: float = 0.8) -> bool:
    return sum(len(c) < 80 and bool(pattern.fullmatch(c)) for c in sample) >= share * len(sample)


def _all_figures(sample: Sequence[str]) -> bool:
    return all(any(map(str.isdigit, cell)) for cell in sample)


def _kind_of_figures(header: str, named: list[str]) -> ColumnType | None:
    """What the header says that numbers under it are. Its last telling word decides."""
    if terms.RATES.intersection(named):
        return ColumnType.QUANTITY
    if named[:1] in (["number"], ["no"]) and "of" in named:
        return ColumnType.FTE if terms.FTE.intersection(named) else ColumnType.QUANTITY
    if "equivalent" in named or (terms.FTE.intersection(named) and terms.PAY.isdisjoint(named)):
        return ColumnType.FTE
    for position, word in reversed(list(enumerate(named))):
        if word in terms.PERIODS and (terms.MONEY.intersection(named) and word != named[-1]):
            continue
        if word in terms.PERIODS:
            relative = terms.RELATIVE.intersection(named[:position]) or "to" in named
            return ColumnType.MONEY if relative or re.search(r"\d\d", header) else ColumnType.CODE
        if word in terms.MONEY:
            return ColumnType.MONEY
        if word in terms.COUNTS:
            return ColumnType.QUANTITY
        if word in terms.CODES or word in terms.GROUPS:
            return ColumnType.CODE
    return ColumnType.MONEY if "$" in header or YEAR.fullmatch(header) else None


def _kind_of_numbers(said: ColumnType | None, named: list[str], numbers: list[str]) -> ColumnType:
    if said in (ColumnType.MONEY, ColumnType.FTE, ColumnType.QUANTITY):
        return said
    if any(ZERO_LED.fullmatch(cell) for cell in numbers) or terms.IDS.intersection(named[-1:]):
        return ColumnType.CODE
    if sum(bool(WRITTEN_AS_MONEY.search(cell)) for cell in numbers) > 0.2 * len(numbers):
        return ColumnType.MONEY
    lengths = {len(re.split(r"[.,]", cell)[0]) for cell in numbers}
    fractions = any(FRACTION.search(cell) for cell in numbers)
    if said is ColumnType.CODE:
        return ColumnType.NUMBER if fractions and len(lengths) > 2 else ColumnType.CODE
    if fractions:
        return ColumnType.MONEY if max(lengths) > 2 else ColumnType.NUMBER
    counting = len(numbers) > 2 and numbers[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return (
        ColumnType.CODE
        if counting or (len(lengths) == 1 and len(numbers) > 20)
        else ColumnType.NUMBER
    )


def _names_people(named: list[str], sample: Sequence[str]) -> bool:
    telling = set(named) - {"name", "names", "full", "of", "s"}
    if telling & terms.NAME_PARTS and telling <= terms.NAME_PARTS | terms.PEOPLE:
        return True
    if telling and telling <= terms.PEOPLE and "name" in named:
        return True
    distinct = list(dict.fromkeys(sample))
    about_money = sum(not terms.LEDGER.isdisjoint(words(cell)) for cell in distinct)
    if about_money > 0.25 * len(distinct):
        return False
    if telling and (telling <= terms.PEOPLE or named[-1] == "by"):
        return True
    if telling & terms.DESCRIPTIVE:
        return False
    if named and not telling:
        return _most(FULL_NAME, distinct, 0.5)
    return _most(SURNAME_FIRST, distinct)


def _names_an_id(named: list[str], sample: Sequence[str]) -> bool:
    if named[-1:] == ["id"] or "email" in named:
        return True
    return bool(terms.IDS.intersection(named[-1:])) and not any(" " in cell for cell in sample)
