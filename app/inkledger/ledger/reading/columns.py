"""What each column holds, and the role that follows, from its header and a sample of its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse

import polars as pl

from inkledger.ledger.plan import Holds, Role
from inkledger.ledger.reading import vocabulary as known
from inkledger.ledger.reading.vocabulary import header_words, scenario_in, terms
from inkledger.ledger.years import year_in, year_of
from inkledger.tables.numbers import NO_VALUE

SAMPLE = 400
FIGURES = (Holds.MONEY, Holds.FTE, Holds.COUNTS)
CODE_FIRST = r"^[A-Za-z]?\d[\d.\-]*(?:\s*[-:\u2013]\s*|\s+)(\D.*)$"

_WRITTEN_AS_MONEY = r"[$€£(]|\d[,.]\d{3}[,.]\d|\d,\d{3}$|^-\d"
_PACKED_DATE = r"^20[1-9]\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?$"
_OTHER_CATEGORY = r"(?i)\w funds?\b|^fund \d\d|^other\b|^misc|\btitle [iv]+\b"
_WORD = r"[^\W\d_]{3}|[\u3040-\u9fff]"
_IDENTIFIER = r"^(?:[A-Za-z]{0,4}[-#_ ]?\d{3}[\w.\-/]*|\S+@\S+|[a-fA-F-]*\d[0-9a-fA-F-]{7,})$"
_NAME = r"[^\W\d_](?:[^\W\d_]|['\u2019.-])*"
_ORGANISATION = r"(?i)\b(?:inc|llc|ltd|co|corp|company|fund|office|department|center|district)\b"

# The last telling word of a header gives its role: `School Account Name` is an account's.
_ROLE_WORDS = {
    Role.VENDOR: terms("vendor payee supplier merchant"),
    Role.JOB: terms("job position occupation assignment role"),
    Role.FUND: terms("fund subfund fnd funding grant resource"),
    Role.PROGRAM: terms("program programme prog goal project"),
    Role.FUNCTION: terms("function func activity department dept division orgn org organization"),
    Role.PLACE: terms(
        "school location loc site campus building district center centre facility entity lea"
    ),
    Role.OBJECT: terms("object obj account acct category gl"),
    Role.IGNORE: terms("journal status batch closest"),
}
_DESCRIPTIONS = terms("description desc descr item text memo purpose detail details title name")
_TYPES = terms("type journal source kind class ledger entry transaction category")
_SCENARIO_HEADERS = terms("scenario version colcode")
_OTHER_YEARS = terms("hire hired birth grant project award model built bond")
_OTHER_DATES = _OTHER_YEARS | terms("start end due expiry seniority")
_SHORT_SCENARIOS = terms("act bud enc")
# How Munis marks the journals of budgets and of purchase orders.
BUDGET_JOURNALS = terms("bua buc bud enc poe pol pom")
_SIDES = terms("debit credit dr cr d c")


def sample_of(cells: pl.Series) -> list[str]:
    """Filled cells from all along a column."""
    spread = cells.gather_every(len(cells) // SAMPLE | 1).drop_nulls()
    if len(spread) < SAMPLE // 10:
        spread = cells.drop_nulls().head(SAMPLE)
    return list(filterfalse(re.compile(NO_VALUE).match, spread.to_list()))


def share(pattern: str, cells: Sequence[str]) -> float:
    search = re.compile(pattern).search
    return sum(n for cell, n in Counter(cells).items() if search(cell[:200])) / max(len(cells), 1)


def holds_of(header: str, sample: Sequence[str]) -> Holds:
    if not sample:
        return Holds.NOTHING
    named = header_words(header)
    said = _said_by(header, named)
    numbers = list(filter(re.compile(known.FIGURE).match, (c for c in sample if len(c) < 40)))
    # A formula or an error stands where a number should, and reading the column will say so.
    numeric = len(numbers) / len(sample) + share("^[=#]", sample)
    is_numeric = numeric >= (0.3 if said in (Holds.MONEY, Holds.FTE) else 0.7)
    is_timed = {"date", "period", "month"}.intersection(named) and said is not Holds.MONEY
    if share(known.DATE, sample) >= 0.8 or (is_timed and share(_PACKED_DATE, sample) > 0.9):
        return Holds.DATES
    if is_numeric or (named and known.AMOUNTS.issuperset(named) and share(r"^\W*\d", sample) == 1):
        return _holds_of_numbers(header, said, numbers)
    if _names_people(named, sample):
        return Holds.PEOPLE
    worded = list(filterfalse(re.compile(_IDENTIFIER).match, sample))
    is_id = named and named[-1] in known.IDS and (named[-1] == "id" or not share(" ", sample))
    few_words = share(_WORD, worded) * len(worded) < 0.2 * len(sample)
    return Holds.CODES if is_id or few_words or share(known.YEAR, sample) > 0.8 else Holds.WORDS


def _said_by(header: str, named: list[str]) -> Holds | None:
    """What a header says that numbers under it are. Its last telling word decides."""
    if known.RATES.intersection(named) or named[:2] == ["unit", "cost"]:
        return Holds.COUNTS
    if known.FTE.intersection(named) and not (known.PAY | known.AMOUNTS).intersection(named):
        return Holds.FTE
    if re.match(r"(?i)fund \d\d", header):
        return None
    if named[-1:] == ["positions"]:
        return Holds.FTE
    if named[:2] in (["number", "of"], ["no", "of"]) or named[:1] == ["num"]:
        return Holds.COUNTS
    for word in reversed(named):
        if word in known.YEARS:
            if year_in(header) or known.SCENARIOS.intersection(named) - {"budget"}:
                return Holds.MONEY
            if named[-1] == word:
                return Holds.CODES
        elif word in known.MONEY or named[-2:] in (["to", "date"], ["ytd", "activity"]):
            return Holds.MONEY
        elif word in known.COUNTS:
            return Holds.COUNTS
        elif word in known.IDS or (word in known.CODES and known.HEADERS.issuperset(named)):
            return Holds.CODES
    return Holds.MONEY if "$" in header or re.match(known.YEAR, header) else None


def _holds_of_numbers(header: str, said: Holds | None, numbers: list[str]) -> Holds:
    if share("%", numbers) > 0.5:
        return Holds.COUNTS
    if said in FIGURES:
        return said
    if share(r"^0\d+$|^\d+(?:\.\d+){3}", numbers) or known.IDS.intersection(
        header_words(header)[-1:]
    ):
        return Holds.CODES
    if share(_WRITTEN_AS_MONEY, numbers) > 0.2:
        return Holds.MONEY
    lengths = {len(re.split(r"[.,]", cell)[0]) for cell in numbers}
    has_cents = share(r"[.,]\d*[1-9]", numbers) > 0
    if said is Holds.CODES:
        return Holds.NUMBERS if has_cents and len(lengths) > 2 else Holds.CODES
    if re.match(known.MONTH_HEADER, header) or (
        max(lengths, default=0) > 2 and (has_cents or names_a_category(header))
    ):
        return Holds.MONEY
    counting = numbers[:3] in (["0", "1", "2"], ["1", "2", "3"])
    is_short = len(header) < 6 and header.isupper()
    is_code = counting or (len(lengths) == 1 and (len(numbers) > 20 or is_short))
    return Holds.CODES if is_code else Holds.NUMBERS


def names_a_category(header: str) -> bool:
    """Whether a header is a kind of spending, a fund, a school or a month."""
    patterns = (known.SPENT_ON, known.SCHOOL, known.MONTH_HEADER, _OTHER_CATEGORY)
    return any(re.search(pattern, header) for pattern in patterns)


def _names_people(named: list[str], sample: Sequence[str]) -> bool:
    telling = set(named) - {"name", "names", "full", "of", "s"}
    if telling & known.ADDRESSES or (telling and telling <= known.PEOPLE and "name" in named):
        return True
    distinct = list(dict.fromkeys(sample))
    if telling and (telling <= known.PEOPLE or named[-1] == "by"):
        return share(known.SPENT_ON, distinct) <= 0.25
    if telling & (known.HEADERS | _DESCRIPTIONS) or role_named(named):
        return False
    if any(share(p, distinct) > 0.25 for p in (known.SPENT_ON, known.SCHOOL, _ORGANISATION)):
        return False
    if named and not telling:
        return share(rf"^{_NAME},? {_NAME}(?: {_NAME}){{0,2}}$", distinct) >= 0.5
    return share(rf"^{_NAME}, ?{_NAME}(?: {_NAME})?$", distinct) >= 0.8


def role_of(header: str, holds: Holds, values: Sequence[str]) -> Role | None:
    """The role of a column that is not figures, if its header or its `values` settle one."""
    named = header_words(header)
    if values and not _OTHER_YEARS.intersection(named) and _are_years(named, values):
        return Role.YEAR
    if named[:2] == ["as", "of"]:
        # Each date's figures include those of the date before.
        return Role.SCENARIO
    if holds is Holds.DATES:
        return Role.IGNORE if _OTHER_DATES.intersection(named) else Role.DATE
    if values and _are_scenarios(named, values):
        return Role.SCENARIO
    if values and _are_sides(named, values):
        return Role.SIDE
    if holds is not Holds.WORDS:
        return Role.IGNORE
    role = role_named(named)
    if role is Role.FUNCTION and share(known.SCHOOL, values) > 0.3 and "function" not in named:
        return Role.PLACE
    return role or (Role.DESCRIPTION if _DESCRIPTIONS.intersection(named) else None)


def role_of_names(names: Sequence[str], otherwise: Role) -> Role:
    """The role of headings, sheets' names or a wide table's headers, which have no header."""
    if share(known.SPENT_ON, names) > 0.5 and share(r"(?i)\bfunds?\b", names) < 0.5:
        return Role.DESCRIPTION if otherwise is Role.PLACE else otherwise
    patterns = {
        Role.FUND: r"(?i)\bfunds?\b|^(?:general|special revenue|capital projects)$",
        Role.PLACE: known.SCHOOL,
        Role.IGNORE: known.MONTH_HEADER + r"|^(?:sheet|page|table|part)\W*\d*$",
    }
    return next((role for role, p in patterns.items() if share(p, names) >= 0.5), otherwise)


def role_named(named: list[str]) -> Role | None:
    if "closest" in named:
        return Role.IGNORE
    roles = (role for word in reversed(named) for role in _ROLE_WORDS if word in _ROLE_WORDS[role])
    return next(roles, None)


def _are_years(named: list[str], values: Sequence[str]) -> bool:
    is_named = any(re.search(r"^[a-z]?fy$|^sy$|(?:yr|year)$", word) for word in named)
    if is_named or named[-1:] == ["period"]:
        is_spelt = is_named or share(known.YEAR, values) == 1
        return is_spelt and sum(bool(year_of(value)) for value in values) >= 0.7 * len(values)
    plain = known.YEARS | known.AMOUNTS | terms("fiscal school")
    if not all(year_in(value) and plain.issuperset(header_words(value)) for value in values):
        return False
    if not all(re.match(known.YEAR, value) or header_words(value) for value in values):
        return False
    # Under a header such as Function, 2010 is a code.
    years = [int(value) for value in values if value.isdecimal()]
    is_run = len(years) > 1 and max(years) - min(years) < len(years) + 2
    if years or not share(known.YEAR, values):
        return (is_run or not years) and not known.CODES.intersection(named)
    return True


def _are_scenarios(named: list[str], values: Sequence[str]) -> bool:
    if _SCENARIO_HEADERS.intersection(named):
        return True
    plain = known.SCENARIOS | known.AMOUNTS | known.YEARS | _TYPES | terms("entries je adjustment")
    marks = {value.lower() for value in values}
    if marks <= _SHORT_SCENARIOS or (marks == {"a", "b"} and marks <= set(named)):
        return len(values) > 1
    if named[-1:] in (["src"], ["source"]) and marks & BUDGET_JOURNALS:
        return True
    if "status" in named:
        return False
    said = [v for v in values if scenario_in(v) and plain.issuperset(header_words(v))]
    is_type = _TYPES.intersection(named[-1:]) and "category" not in named and len(values) < 30
    if is_type:
        # Budget entries and encumbrances are often among a ledger's kinds of journal.
        return any(re.search("(?i)budget|encumb|approp", value) for value in said)
    return len(said) == len(values) > 1


def _are_sides(named: list[str], values: Sequence[str]) -> bool:
    marks = {value.lower().rstrip(".") for value in values}
    is_named = set(named) & _SIDES or "dc" in named or "drcr" in named or "side" in named
    return marks <= _SIDES and bool(is_named or marks == {"d", "c"} or not marks & {"d", "c"})
