"""Lines that may not be spending, with nothing in the file to prove what they are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inkledger.errors import excerpt
from inkledger.ledger.distinct import Mask, mask_of
from inkledger.ledger.plan import Column, Holds, Role
from inkledger.ledger.reading.doubts.doubt import Counted, Doubt
from inkledger.ledger.reading.planning.selecting import is_filtered
from inkledger.ledger.reading.rows.blanks import is_sparse
from inkledger.ledger.reading.rows.kinds import SOURCES
from inkledger.ledger.reading.rows.marks import OPENING
from inkledger.ledger.reading.rows.titles import (
    BY_TITLE,
    headed,
    kind_headed,
    numberings,
    title_columns,
)
from inkledger.ledger.reading.vocabulary import (
    MONTH,
    SPENT_ON,
    SUMS_UP,
    header_words,
    terms,
)

# Where a file lists revenue or totals at all, they are about half of its money.
HALF, LARGE, NOTICEABLE = 0.45, 0.25, 0.05
_PAID = (
    rf"{SPENT_ON}|\b(?:paid|pay|payments?|expen\w+|to|out|employer|special|private|public|charter"
    r"|collab\w*|class\w*|fica|medicare|social|unemploy\w*|bonds?|loans?|leases?|transfers?|reserved?"
    r"|contingenc\w+|construct\w+|buildings?|improvements?|staff|sal|tchrs?|cert\w*|comput\w+"
    r"|laptops?|\w*books?|paper|rent|legal|audit|water|gas\w*|heat\w*|\w*phones?|bus|buses|meals?)\b"
)
_REFUND = (
    r"(?i:^pay|refund|rebate|saving|credit|adjust|less|void|return|discount|offset|revers"
    "|abate|reimb|correct|cancel|transfer|indirect|reclass|attrition|turnover|vacanc|lapse)"
)
_MAY_EARN = (
    r"(?i)\b(?:tax(?:es)?|levy|levies|millage|excise|real estate|aid|apportionment|subsidy|funding"
    r"|chapter 70|donations?|gifts|sales|fundraising|proceeds|carry.?over|unassigned"
    r"|undesignated|(?:beginning|opening) cash|balances?)\b|\bbank\W*$"
)
# A district pays these as often as it receives them.
_EITHER = r"(?i)\b(?:tuition|grants?)\W*$|^[\d\W]*(?:contributions|interest|student fees)$"


class Sign(NamedTuple):
    """Words that raise a doubt, if their rows hold over a share of the money."""

    pattern: str
    why: str
    share: float = 0
    # The words of the headers under which they do. With none, under any.
    under: frozenset[str] = frozenset()
    # How many different cells must have them.
    least: int = 1


_SIGNS = (
    Sign(r"(?i)^(?:sub.?)?totals?\b|\btotals?\W*$", "may be totals of other rows", LARGE, least=2),
    Sign(SUMS_UP, "may sum up other rows", under=terms("sheet section")),
    Sign(r"(?i)^(?:all \w+s|combined|consolidated)$", "may sum up other rows", HALF),
    Sign(r"(?i)^(?:district|county|state)$", "may sum up other rows", HALF, terms("level")),
    Sign(r"(?i)^(?:prior|last|previous) year\S*(?: \w+)?$", "may be another year's", LARGE),
    Sign(
        rf"(?i){MONTH}.*\bf?ytd\b|\bf?ytd\b.*{MONTH}|\bas of\b",
        "may each run from the start of the year",
        under=terms("sheet section period"),
        least=2,
    ),
    Sign(
        r"(?i)\bstop|spoil|encumb|requisition|unposted|\bopen (?:pos?|orders)\b|purchase orders",
        "may not have been paid",
        under=terms("sheet status"),
    ),
    Sign(
        r"(?i)\b(?:to|purchase of) (?:investments?|savings|cds?)\b"
        r"|\bclos(?:e|ing)\b.* (?:entr|to\b)",
        "may only move money between the district's own accounts",
        LARGE,
    ),
    Sign(
        r"(?i)^(?:y|yes|x|true)$",
        "may not have been paid",
        under=terms("encumbered encumbrance deleted cancelled canceled unposted"),
    ),
    Sign(r"(?i)^(?:adopted|original|revised) budget\b", "may be the budget's entries", LARGE),
    Sign(r"(?i)^(?:cr|(?:cash )?receipts?)$", "may be money received", LARGE, terms("type source")),
    Sign(OPENING, "may have been spent before these entries began"),
    Sign(r"(?i)payment\W+thank you", "may only pay off a card"),
    Sign(
        r"(?i)\b(?:per.(?:pupil|student|ad[am])|enrol+ment|headcount|percent(?:age)?)\W*$"
        r"|^(?:students|pupils|fte|ad[am]|count)$",
        "may be counts or rates, not dollars spent",
        under=terms("measure metric element indicator variable unit units statistic"),
    ),
)


def not_spending(counted: Counted) -> Iterator[Doubt]:
    survey = counted.survey
    for name in counted.amounts[:1] if not counted.is_chosen else ():
        if kind_headed(name):
            yield Doubt(counted.rows, f"may not be spending: the column is {excerpt(name)}")
    for name in survey.typed:
        rows = survey.undecided & mask_of(survey.cells[name].is_not_null())
        yield Doubt(rows, "may not be spending: other rows are marked as such", name)
    for column in counted.columns(Holds.WORDS, Holds.CODES):
        yield from _signs(counted, column)
    if (counted.rows & survey.undecided).any():
        for column in title_columns(counted.plan.columns)[:1]:
            yield Doubt(_by_title(counted, column), "may not be spending", column.name)
        yield from _with_no_function(counted)


def _signs(counted: Counted, column: Column) -> Iterator[Doubt]:
    cells, said = counted.survey.distinct(column.name), set(header_words(column.name))
    is_own = column.name in counted.survey.stack.cells and column.holds is Holds.WORDS
    for sign in (sign for sign in _SIGNS if sign.under & said or (is_own and not sign.under)):
        if sign.share and column.role is Role.VENDOR:
            continue  # Total Office Supply may be paid a great deal.
        rows = cells.saying(sign.pattern) & counted.rows
        # What every row says tells none from the others.
        most = 1 if sign.least == 1 else 2
        if sign.share < counted.share(rows) < most and cells.among(rows).sum() >= sign.least:
            yield Doubt(rows, sign.why, column.name)


def _by_title(counted: Counted, column: Column) -> Mask:
    """Accounts that are named like revenue, took in money, or are numbered apart from spending."""
    survey, titles = counted.survey, counted.survey.distinct(column.name)
    is_open = counted.rows & survey.undecided
    # Where some titles are plainly not spending, even a small one may be another.
    titled = survey.kinds.because(BY_TITLE)
    is_mixed = abs(survey.body.sums[titled]).sum() > NOTICEABLE * counted.sizes.sum()
    is_mixed |= titled.sum() > NOTICEABLE * counted.rows.sum()
    is_mixed |= is_filtered(counted.plan.where, column.name)
    earns, either = (titles.saying(pattern, _PAID) & is_open for pattern in (_MAY_EARN, _EITHER))
    found = earns | either
    found &= is_mixed or counted.share(earns) > NOTICEABLE

    nets = titles.sums(counted.cents * is_open)
    credits = titles.rows(nets < 0) & is_open
    if credits.any() and counted.is_signed:
        # Among revenue, `Transportation` may be the state's aid for it.
        credits &= ~titles.saying(_REFUND if is_mixed else f"{SPENT_ON}|{_REFUND}")
        found |= credits & (is_mixed or counted.share(credits) > NOTICEABLE)
    return _with_series(counted, column, found)


def _with_series(counted: Counted, column: Column, found: Mask) -> Mask:
    """Doubtful accounts and those numbered like them, or a large series that names no purchase."""
    survey, titles = counted.survey, counted.survey.distinct(column.name)
    is_open = counted.rows & survey.undecided
    spends = titles.saying(_PAID, SOURCES) & ~found
    # An entry's memo need not say what was bought.
    is_dated = Holds.DATES in survey.body.holds.values()
    if not is_dated:
        # Revenue is printed first, and is about as large as spending.
        first = is_open & (np.arange(len(spends)) < (spends & is_open).argmax())
        is_large = HALF < counted.share(first) < 1 - LARGE and titles.among(first).sum() > 1
        found = found | first & (is_large and titles.saying(SOURCES)[first].any())
    for series in filter(len, numberings(survey.distinct, column, counted.plan.columns)):
        money, spent, doubted = (series.sums(counted.sizes * r) for r in (is_open, spends, found))
        strange = series.rows(spent <= NOTICEABLE * money) & is_open
        share = counted.share(strange)
        # Spending starts with salaries, so a series that comes later may only be abbreviated.
        is_lowest = not series.among(strange)[(spent > NOTICEABLE * money).argmax() :].any()
        is_alone = (
            is_lowest and not is_dated and share < 1 - LARGE and titles.among(strange).sum() > 1
        )
        is_apart = share > LARGE and counted.share(spends & ~strange) > (1 - share) / 2
        if is_apart and (found.any() or is_alone):
            return strange | found
        if np.count_nonzero(money) > 1:
            found = found | series.rows(doubted > spent) & is_open & ~spends
    return found


def _with_no_function(counted: Counted) -> Iterator[Doubt]:
    """Most charts give revenue and the balance sheet no function, or one of zero."""
    survey = counted.survey
    for column in headed(counted.plan.columns, terms("function func"), Holds.CODES):
        codes = survey.distinct(column.name)
        rows = codes.saying(r"^0+$")
        may_be_blank = counted.plan.named(Role.DATE) or is_sparse(codes.cells, survey.lines)
        if not (rows.any() or may_be_blank):
            rows = mask_of(codes.cells.is_null())
        if LARGE < counted.share(rows & survey.undecided) < 1:
            why = "may be revenue: spending has a function"
            yield Doubt(rows & survey.undecided, why, column.name)
