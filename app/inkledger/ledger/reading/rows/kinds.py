"""Tells revenue and the balance sheet from spending, by whatever in the file says so."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from inkledger.ledger.distinct import Distinct, Mask, says
from inkledger.ledger.plan import Kind
from inkledger.ledger.reading.rows.totals import Run
from inkledger.ledger.reading.stack import Stack
from inkledger.ledger.reading.vocabulary import SPENT_ON, header_words, terms

SPENDING = (
    r"(?i)\b(?:expenditures?|expenses?|appropriations?|disbursements?|requirements|spending)\b"
    r"|cost of goods"
)
_NOT_SPENDING = r"(?i)(?:&|and) .*balances?|prepaid|accrued|payable|refund|recover"
_REVENUE = (
    r"(?i)\b(?:revenues?|income|receipts|financing sources|transfers? in)\b"
    r"|^(?:funding )?sources(?: of funds)?\W*$"
)
NOT_REVENUE = (
    r"(?i)\b(?:special|low|of|deferred|unearned|internal|net|disability)[ -](?:revenue|income)"
    r"|(?:revenues?|income) (?:funds?|bonds?|antic|notes?|tax|statement|protection|services?)"
)
_BALANCE = (
    r"(?i)^\W*(?:\d+\W*)?(?:total )?(?:(?:current|other|long.term|net) )*"
    r"(?:assets|liabilities|(?:fund|total) equity|fund balances?|balance sheet|net position"
    r"|deferred (?:in|out)flows?)(?: (?:and|&) .*| of resources| accounts?)?\W*$"
)
_BALANCE_TYPE = (
    r"(?i)^(?:bank|cash|credit card|fixed assets?)$|\b(?:asset|liability)$|\b(?:pay|receiv)able"
)
# These only suggest revenue, and count among accounts or headings that are revenue already.
SOURCES = (
    r"(?i)\b(?:tax(?:es)?|levy|aid|grants?|sales|donations?|gifts?|contributions|sources|local|state"
    r"|federal|intermediate|interest|earnings|tuition|fees|reimbursements?|rentals?|title [iv]+"
    r"|funding|subsidy|allotment)\b"
)
_LETTERS = {"r": Kind.REVENUE, "i": Kind.REVENUE, "e": Kind.SPENDING, "x": Kind.SPENDING}
_LETTERS |= dict.fromkeys(
    terms("a l q b f asset liability equity bs ast lia liab eq fb"), Kind.BALANCE
)
_LETTERS |= dict.fromkeys(terms("rev inc deposit"), Kind.REVENUE)
_LETTERS |= dict.fromkeys(terms("exp cogs"), Kind.SPENDING)
# The letter of 100-R-1111, 10E000 1110 or E 100-2200.
_LETTER_IN_CODE = r"^(?:\d+[-. ]?)?([A-Z]|REV|EXP)[-. ]?[-\d]"


def kind_named(text: str) -> Kind | None:
    """The kind that a heading, a total, a sheet or a type names, if it names just one."""
    if re.match(_BALANCE, text):
        return Kind.BALANCE
    spends = re.search(SPENDING, text) and not re.search(_NOT_SPENDING, text)
    earns = re.search(_REVENUE, text) and not re.search(NOT_REVENUE, text)
    return None if bool(spends) == bool(earns) else Kind.SPENDING if spends else Kind.REVENUE


def kinds_by_heading(
    stack: Stack, headings: Mapping[int, str], labels: Mapping[int, str], runs: Mapping[int, Run]
) -> dict[Kind, Mask]:
    """The rows under a sheet's name or a heading, or above a total, that names their kind."""
    texts = {**labels, **headings}
    if any(re.search(r"(?i)\brequirements\b", text) for text in texts.values()):
        texts = {r: re.sub(r"(?i)^(total )?resources\W*$", "revenue", t) for r, t in texts.items()}
    sheets = dict(zip(stack.starts.tolist(), (g.sheet or "" for g in stack.grids), strict=False))
    named = {row: kind for row, text in texts.items() if (kind := kind_named(text))}
    order = sorted(named)
    found = np.zeros(len(stack), np.int8)
    kinds = [None, Kind.SPENDING, Kind.REVENUE, Kind.BALANCE]
    kind, since, of_sheet = None, 0, None
    for row in [*sorted({*texts, *sheets}), len(stack)]:
        found[since:row] = kinds.index(kind)
        follows_at_once, since = row - since == 1 and since in headings, row
        if row in sheets and stack.headers[stack.sheet[row]]:
            kind = of_sheet = kind_named(sheets[row])
        if row in named and row in headings:
            kind = named[row]
        elif row in named:
            kind = kind if kind is not named[row] or _is_part(texts[row]) else of_sheet
        elif row in headings and kind in (Kind.REVENUE, Kind.BALANCE):
            # A heading that names no kind is either a part of this section or the end of it.
            ahead = order[np.searchsorted(order, row) :][:1]
            is_closed = any(r in labels or not _is_part(texts[r]) for r in ahead)
            is_part = follows_at_once or is_closed or re.search(SOURCES, texts[row])
            is_spent = re.search(SPENT_ON, texts[row]) and not re.search(SOURCES, texts[row])
            kind = kind if is_part and not is_spent else of_sheet
    # Arithmetic has the last word, and an inner total's is later than an outer one's.
    proved = [row for row in order if row in runs and runs[row].exact]
    for row in sorted(proved, key=lambda row: runs[row].start - runs[row].stop):
        span = found[runs[row].start : runs[row].stop]
        span[(span == 0) | (named[row] is not Kind.SPENDING)] = kinds.index(named[row])
    return {kind: found == code for code, kind in enumerate(kinds) if kind}


def _is_part(text: str) -> bool:
    """`Other expenses` is a part of a section, where `Total expenditures` is the whole."""
    return len(set(header_words(text)) - {"total", "totals", "operating", "general", "fund"}) > 1


def kinds_of_values(header: str, values: Sequence[str], *, told: bool = False) -> dict[str, Kind]:
    """Each value's kind, if the column is one of types, such as Asset and Expense or R and X."""
    said = {value: _LETTERS.get(value.lower()) or kind_named(value) for value in values}
    kinds = {value: kind for value, kind in said.items() if kind}
    is_typed = bool({"type", "class", "kind"}.intersection(header_words(header)))
    is_short = all(len(value) < 3 for value in kinds)
    plain = [value for value in kinds if len(header_words(value)) == 1]
    spends = any(kinds[value] is Kind.SPENDING for value in plain)
    others = {kinds[value] for value in plain} - {Kind.SPENDING}
    is_whole = len(kinds) == len(values)
    if is_short:
        is_type = spends and is_whole and (is_typed or Kind.REVENUE in others)
    else:
        is_type = (is_whole and spends) or (is_typed and bool(others))
    if not (is_type or told):
        return {}
    return {value: Kind.BALANCE for value in values if re.search(_BALANCE_TYPE, value)} | kinds


def kinds_in_codes(codes: Distinct, lines: Mask) -> dict[str, Kind]:
    """Each value's kind, where every account code has a letter for it."""
    some = codes.values.head(2000)
    if 2 * says(some, _LETTER_IN_CODE).sum() <= len(some):
        return {}
    values = codes.values.filter(codes.among(lines))
    letters = values.str.extract(_LETTER_IN_CODE).str.to_lowercase()
    seen = set(letters.drop_nulls())
    if not (seen & {"e", "x", "exp"} and seen & {"r", "l", "rev"} and seen <= _LETTERS.keys()):
        return {}
    return {v: _LETTERS[letter] for v, letter in zip(values, letters, strict=True) if letter}
