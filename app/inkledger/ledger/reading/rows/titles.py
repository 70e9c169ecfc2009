"""Revenue and the balance sheet, by what each account is called."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from inkledger.ledger.plan import Column, Holds, Kind, Role
from inkledger.ledger.reading.rows.kinds import NOT_REVENUE, SOURCES, SPENDING, masks_of
from inkledger.ledger.reading.stack import Ints, Mask, Stack, by_value, mask_of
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
    r"|\b(?:checking|money market)(?: account)?\W*$|\bopening balance equity|\bon deposit\b"
    r"|\b(?:payables?|receivables?|liabilities)\W*$|\bfund (?:balances?|equity)\b"
)
_NOT_BALANCE = r"(?i)lieu|payout|meal|unappropriated|expense|contingenc|reserved? for next"
_CARD_PAID = r"(?i)payment\W+thank you"
# Either revenue or spending: a district pays tuition and fees too.
_EITHER = (
    r"(?i)\b(?:tuition|donations?|gifts|grants?|sales|levy|taxes|aid|fundraising)\W*$"
    r"|^[\d\W]*(?:contributions|interest|student fees)$"
)
_PAID = rf"{SPENT_ON}|\b(?:paid|payments?|expenses?|to|out|employer|special|private)\b"
_REFUND = rf"{SPENT_ON}|refund|rebate|saving|credit|adjust|less|void|return|discount|offset|revers"
_REFUND += "|abate|reimb|correct|cancel|transfer|indirect|reclass"
_VOID = r"(?i)^\W*(?:void(?:ed)?|cancell?ed)\W*$"
BY_TITLE = "its title says so"
_ACCOUNT = terms("account acct object obj gl")


def kinds_by_title(
    cells: pl.DataFrame, columns: Sequence[Column], lines: Mask, coded_spending: Mask
) -> Iterator[tuple[dict[Kind, Mask], str]]:
    """The rows of each kind that a column of titles gives, and the reason."""
    for name in (column.name for column in columns if column.role is Role.DESCRIPTION):
        if (
            paid := lines & mask_of(by_value(cells[name], pl.first().str.contains(_CARD_PAID)))
        ).any():
            yield {Kind.BALANCE: paid}, "it pays off a card"
    is_dated = any(column.role is Role.DATE for column in columns)
    codes = [column.name for column in _headed(columns, _ACCOUNT | {"code"}, Holds.CODES)]
    for column in _accounts(columns) + _headed(columns, terms("category function"), Holds.WORDS):
        if column.role is Role.FUND:
            continue
        # `Accounts Payable` is also a department, and the journal of a dated entry.
        is_memo = column.role is Role.DESCRIPTION and is_dated
        found = _kinds_in(cells[column.name], column.role is not Role.FUNCTION and not is_memo)
        # Some charts number the balance sheet as they number spending, so a title may overrule.
        overrules = (found == Kind.BALANCE.value).fill_null(False) & (column.role is Role.OBJECT)
        found = found.set(pl.Series(~lines) | (pl.Series(coded_spending) & ~overrules), None)
        if not found.count():
            continue
        yield masks_of(found), BY_TITLE
        titles = cells[column.name].set(pl.Series(~lines), None)
        for name in [column.name] * column.coded + codes:
            if (alike := _kinds_in_series(cells[name], titles, found)) is not None:
                alike = alike.set(pl.Series(coded_spending), None)
                yield masks_of(alike), "accounts numbered like it say so"
                break


def may_be_revenue(
    cells: pl.DataFrame, columns: Sequence[Column], cents: Ints, is_mixed: bool
) -> tuple[str, Mask] | None:
    """A column of titles, and the rows of its accounts that may not be spending.

    Those are titles such as `Tuition`, where they loom large or the file holds more than spending,
    and accounts that took in more than they paid out.
    """
    for column in _accounts(columns)[:1] if cents.any() else ():
        titles, says = cells[column.name], pl.first().str.contains
        rows = mask_of(by_value(titles, says(_EITHER) & ~says(_PAID))) & (cents != 0)
        is_large = 3 * abs(cents[rows]).sum() > abs(cents).sum()
        rows &= is_mixed or (is_large and titles.filter(rows).n_unique() > 1)
        if (cents < 0).any():
            nets = pl.DataFrame({"title": titles, "cents": cents}).group_by("title").sum()
            credits = nets.filter(pl.col("cents") < 0, ~says(_REFUND))
            share = -credits["cents"].sum() / max(int(cents[cents > 0].sum()), 1)
            if share > (0.05 if len(credits) > 1 or is_mixed else 0.5):
                rows |= mask_of(titles.is_in(credits["title"].implode())) & (cents != 0)
        if rows.any():
            return column.name, rows
    return None


def void_rows(stack: Stack, names: Sequence[str], cents: Ints) -> Mask:
    """Payments that are called void, unless another row takes them back."""
    void = np.zeros(len(cents), bool)
    for name in (name for name in names if name in stack.cells):
        said, values = set(header_words(name)), stack.values(name)
        pattern = _VOID + "|^(?:v|rejected|denied)$" * ("status" in said)
        pattern += r"|^(?:y|yes|x|v|true)$|\d[-/]\d" * bool(said & {"void", "voided"})
        if len(marks := values.filter(values.str.contains(pattern))):
            void |= mask_of(stack.cells[name].is_in(marks.implode()))
    return void & (cents > 0) & ~np.isin(cents, -cents[cents < 0]) if void.any() else void


def _headed(columns: Sequence[Column], words: frozenset[str], holds: Holds) -> list[Column]:
    return [c for c in columns if c.holds is holds and words.intersection(header_words(c.name))]


def _accounts(columns: Sequence[Column]) -> list[Column]:
    """The columns of accounts' titles. What a check was for is none: a district pays taxes too."""
    is_register = any(column.role is Role.VENDOR for column in columns)
    described = [c for c in columns if c.role is Role.DESCRIPTION and not is_register]
    return _headed(columns, _ACCOUNT, Holds.WORDS) or described[:2]


def _kinds_in(titles: pl.Series, with_balances: bool) -> pl.Series:
    says = pl.first().str.contains
    is_balance = says(_BALANCE) & ~says(_NOT_BALANCE)
    is_revenue = says(_REVENUE) & ~says(NOT_REVENUE) & ~says(SPENDING)
    kind = pl.when(is_balance & with_balances).then(pl.lit(Kind.BALANCE.value))
    return by_value(titles, kind.when(is_revenue).then(pl.lit(Kind.REVENUE.value)))


def _kinds_in_series(codes: pl.Series, titles: pl.Series, kinds: pl.Series) -> pl.Series | None:
    """Accounts that are numbered alike, as 4100 and 4350 are, share the kind of their titles."""
    rows = pl.DataFrame({"code": codes, "title": titles, "kind": kinds})
    accounts = rows.drop_nulls("title").unique()
    kind, says = pl.col("kind"), pl.col("title").str.contains
    parts = pl.col("code").str.extract_all(r"\d+")
    for part in reversed(range(min(accounts.select(parts.list.len().max()).item() or 0, 8))):
        code = parts.list.get(part, null_on_oob=True)
        series = (code.str.head(1) + code.str.len_chars().cast(pl.String)).alias("series")
        counts = accounts.group_by(series).agg(
            kind=kind.drop_nulls().mode().sort().first(),
            spends=(says(SPENT_ON) & ~says(SOURCES) & kind.is_null()).any(),
            agrees=(kind.is_not_null() | says(SOURCES)).mean() >= 0.5,
        )
        marked = counts.drop_nulls("kind")
        shared = marked.filter("agrees").drop_nulls("series")
        if 0 < len(shared) <= len(marked) < len(counts) and not marked["spends"].any():
            each = series.replace_strict(shared["series"], shared["kind"], default=None)
            return rows.select(each).to_series()
    return None
