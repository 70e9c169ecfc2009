"""Revenue and the balance sheet, by what each account is called and how it is numbered."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Distinct, Ints, Mask
from inkledger.ledger.plan import Column, Holds, Kind, Role
from inkledger.ledger.reading.rows.kinds import NOT_REVENUE, SOURCES, SPENDING, kind_named
from inkledger.ledger.reading.vocabulary import SPENT_ON, header_words, terms

# These leave no doubt: `Accounts payable clerk` and `Revenue bond interest` are none of them.
_REVENUE = (
    r"(?i)\b(?:revenues?|income|receipts)\W*(?:\W(?:local|state|federal|other)\W*)?$"
    r"|^[\d\W]*(?:(?:other|local|state|federal) )*revenues? ?(?:from\b|in lieu|[-:])"
    r"|\b(?:property|ad valorem) tax(?:es)?\W*(?:current|prior|delinquent|levy|$)|\btax levy\W*$"
    r"|\b(?:state|federal|foundation|equalization) aid\W*$|\binterest (?:earn|on (?:invest|depos))"
    r"|\b(?:investment earnings|earnings on investments|(?:local|state|federal) sources)\W*$"
    r"|\btransfers? in\W*$|\b(?:bond|loan) proceeds\W*$"
)
_BALANCE = (
    r"(?i)^[\d\W]*(?:cash(?:$| *-| (?:in|on|with|and|&|at)\b)|petty cash$|investments?$|prepaid\b"
    r"|due (?:to|from)\b|accrued\b|(?:deferred|unearned) (?:revenue|inflow)|accumulated deprec"
    r"|retained earnings|net (?:assets|position)|(?:inventory|savings|(?:current )?assets)$)"
    r"|\b(?:checking|money market)(?: account)?\W*$|\bopening balance equity|\bo[nf] deposit\b"
    r"|\b(?:payables?|receivables?|liabilities|net assets)\W*$|\bfund (?:balances?|equity)\b"
)
_NOT_BALANCE = r"(?i)lieu|payout|meal|unappropriated|expense\b|contingenc|reserved? for next"
_NOT_REVENUE = f"{NOT_REVENUE}|{SPENDING.removeprefix('(?i)')}"
_VOID = r"(?i)^\W*(?:void(?:ed)?|cancell?ed)\W*$|[*(]void(?:ed)?[*)]"
BY_TITLE = "its title says so"
ACCOUNT = terms("account acct object obj gl")
MOST_PARTS = 8

Cells = Callable[[str], Distinct]


def kind_headed(header: str) -> Kind | None:
    """What a column of money holds, if its header says that it is not spending."""
    if re.search(r"(?i)\b(?:initial|beginning|opening|ending|closing) cash$", header):
        return Kind.BALANCE
    earns = re.search(rf"{_REVENUE}|\breceived$", header) and not re.search(_NOT_REVENUE, header)
    kind = Kind.REVENUE if earns else kind_named(header)
    return None if kind is Kind.SPENDING else kind


def title_columns(columns: Sequence[Column]) -> list[Column]:
    """The columns of accounts' titles. What a check was for is none: a district pays taxes too."""
    is_register = any(column.role is Role.VENDOR for column in columns)
    described = [c for c in columns if c.role is Role.DESCRIPTION and not is_register]
    others = headed(columns, terms("category function"), Holds.WORDS)
    objects = [c for c in columns if c.role is Role.OBJECT and c not in others]
    accounts = headed(columns, ACCOUNT, Holds.WORDS) or objects or described[:2]
    return [c for c in dict.fromkeys(accounts + others) if c.role is not Role.FUND]


def headed(columns: Iterable[Column], words: frozenset[str], holds: Holds) -> list[Column]:
    return [c for c in columns if c.holds is holds and words.intersection(header_words(c.name))]


def numberings(cells: Cells, titles: Column, columns: Sequence[Column]) -> Iterator[Distinct]:
    """Each way to sort accounts into series by a part of their codes: 4100 goes with 4350."""
    codes = [titles] * titles.coded + headed(columns, ACCOUNT | {"code"}, Holds.CODES)
    for column in codes:
        accounts = cells(column.name)
        parts = accounts.values.str.extract_all(r"\d+")
        for part in reversed(range(min(max(parts.list.len(), default=0), MOST_PARTS))):
            code = parts.list.get(part, null_on_oob=True).str
            yield Distinct(accounts.spread(code.head(1) + code.len_chars().cast(pl.String)))


def kinds_by_title(
    cells: Cells, columns: Sequence[Column], lines: Mask, coded_spending: Mask, cents: Ints
) -> Iterator[tuple[Mask, Kind, str]]:
    """The rows of each kind that a column of titles gives, and the reason."""
    is_dated = any(column.role is Role.DATE for column in columns)
    for column in title_columns(columns):
        titles, is_open = cells(column.name), lines & ~coded_spending
        found = {}
        # `Accounts Payable` is also a department, and the journal of a dated entry.
        if column.role is not Role.FUNCTION and not (column.role is Role.DESCRIPTION and is_dated):
            # Some charts number the balance sheet as they number spending, so a title overrules.
            may_be = lines if column.role is Role.OBJECT else is_open
            found[Kind.BALANCE] = titles.saying(_BALANCE, _NOT_BALANCE) & may_be
        found[Kind.REVENUE] = titles.saying(_REVENUE, _NOT_REVENUE) & is_open
        if not any(map(np.any, found.values())):
            continue
        yield from ((rows, kind, BY_TITLE) for kind, rows in found.items())
        for series in numberings(cells, column, columns):
            if alike := _numbered_alike(series, titles, found, lines, cents):
                for kind, rows in alike.items():
                    yield rows & is_open, kind, "accounts numbered like it say so"
                break


def _numbered_alike(
    series: Distinct, titles: Distinct, found: dict[Kind, Mask], lines: Mask, cents: Ints
) -> dict[Kind, Mask]:
    """The series that share the kind of half their titles and dollars, if none holds spending."""
    pairs = series.of_row.astype(np.int64) * (len(titles) + 1) + titles.of_row
    once = np.zeros(len(lines), np.int64)
    once[np.flatnonzero(lines)[np.unique(pairs[lines], return_index=True)[1]]] = 1
    is_known = np.any(list(found.values()), axis=0)
    accounts, marked = series.sums(once), series.sums(once * is_known) > 0
    spends = series.sums(once * (titles.saying(SPENT_ON, SOURCES) & ~is_known))
    if spends[marked].any() or not accounts[~marked].any():
        return {}
    agrees, is_alike = marked, is_known | titles.saying(SOURCES)
    for weights in (once, abs(cents) * lines):
        agrees = agrees & (2 * series.sums(weights * is_alike) >= series.sums(weights))
    commonest = np.argmax([series.sums(once * rows) for rows in found.values()], axis=0)
    alike = {kind: series.rows(agrees & (commonest == n)) for n, kind in enumerate(found)}
    return alike if agrees.any() else {}


def void_rows(cells: Cells, names: Sequence[str], cents: Ints) -> Mask:
    """Payments that are called void, unless another row takes them back."""
    void = np.zeros(len(cents), bool)
    for name in names:
        said = set(header_words(name))
        pattern = _VOID + "|^(?:v|rejected|denied)$" * ("status" in said)
        pattern += r"|^(?:y|yes|x|v|true)$|\d[-/]\d" * bool(said & {"void", "voided"})
        void |= cells(name).saying(pattern)
    void &= cents > 0
    if void.any():
        void[void] = ~np.isin(cents[void], -cents[cents < 0])
    return void
