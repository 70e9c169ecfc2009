"""Which columns hold the money that is meant: one, a debit and a credit, or a wide table's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from inkledger.errors import InputError
from inkledger.ledger.distinct import Ints, Mask
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import COUNTED, EVIDENCE, Column, Holds, Plan, Role
from inkledger.ledger.reading import vocabulary as known
from inkledger.ledger.reading.columns import names_a_category, role_of_names
from inkledger.ledger.reading.rows.repeats import equal_stretches
from inkledger.ledger.reading.rows.titles import kind_headed
from inkledger.ledger.reading.rows.totals import STALE
from inkledger.ledger.reading.stack import listed, require_columns
from inkledger.ledger.reading.survey import Survey
from inkledger.ledger.reading.vocabulary import header_words, scenario_in, terms
from inkledger.ledger.years import year_in, year_of
from inkledger.tables.table import find_column

ALL_YEARS = "all"
_NOT_CATEGORIES = known.AMOUNTS | known.TOTALS | terms("gross tax freight shipping annual monthly")


@dataclass(frozen=True)
class Amounts:
    added: Sequence[str] = ()
    subtracted: Sequence[str] = ()
    wide: Column | None = None
    # Where nothing settles it, the columns that could be the amount.
    choices: Sequence[str] = ()
    # The column that a wide table prints as the sum of its parts.
    total: str | None = None
    why_not: dict[str, str] = field(default_factory=dict)


def choose_amounts(survey: Survey, options: ReadOptions) -> Amounts:
    def told(names: Sequence[str], option: str, role: Role) -> list[str]:
        found = require_columns(names, list(survey.columns), survey.file, option)
        found += [name for name, said in survey.told.items() if said is role]
        for name in found:
            if survey.columns[name].holds is not Holds.MONEY:
                raise InputError(f"{listed([name])} cannot hold the amounts.", option=option)
        return list(dict.fromkeys(found))

    added = told(options.amount, "--amount", Role.AMOUNT)
    subtracted = told(options.subtract, "--subtract", Role.CREDIT)
    if added:
        is_wide = not (
            subtracted
            or survey.coding
            or set(survey.named(*EVIDENCE)) - set(survey.named(Role.PLACE))
        )
        is_wide = is_wide and len(survey.body.money) > 1 and not survey.saved
        return Amounts(added, subtracted, _header_column(survey, added) if is_wide else None)
    if not subtracted and (before := _as_before(survey, options)):
        return before
    names = [name for name in candidates(survey) if name not in subtracted]
    if subtracted:
        return (
            Amounts(subtracted=subtracted, choices=names)
            if len(names) > 1
            else Amounts(names, subtracted)
        )
    years = {name: year_in(name) for name in names}
    if options.year == ALL_YEARS and 1 < len(set(years.values()) - {None}) == len(names):
        return Amounts(names)
    if options.year not in (None, ALL_YEARS) and any(years.values()):
        names = [name for name in names if years[name] == year_of(options.year)] or names
    return among(survey, names)


def _as_before(survey: Survey, options: ReadOptions) -> Amounts | None:
    """The amounts of a classified file, unless another column's year is asked for."""
    saved = survey.saved or Plan()
    added, credits = saved.named(Role.AMOUNT), saved.named(Role.CREDIT)
    others = {year_in(name) for name in survey.body.money} - {None, *map(year_in, added)}
    if options.year and year_of(options.year) in others:
        return None
    if (added or credits) and survey.columns.keys() >= {*added, *credits}:
        return Amounts(added, credits)
    counted = find_column(COUNTED, survey.body.money)
    return Amounts([counted]) if counted else None


def candidates(survey: Survey) -> list[str]:
    """The columns of money, less those that are plainly not a line's amount."""
    figures, lines = survey.body.figures, survey.lines
    names = [name for name in figures if survey.told.get(name) is not Role.IGNORE]

    def is_derived(name: str) -> bool:
        return bool(known.DERIVED.intersection(header_words(name))) and not names_a_category(name)

    if len(names) > 1:
        is_faulty = {name: survey.stack.numbers(name).is_text.filter(lines).any() for name in names}
        names = [name for name in names if figures[name][lines].any() or is_faulty[name]] or names
    names = [name for name in names if not is_derived(name)] or names
    names = [name for name in names if not kind_headed(name)] or names
    for document in (known.PAYMENTS, known.INVOICES):
        names = [name for name in names if not document.intersection(header_words(name))] or names
    return names


def period_of(name: str) -> tuple[int | None, str]:
    return year_in(name), scenario_in(name)


def among(survey: Survey, names: Sequence[str]) -> Amounts:
    """What the file proves about some candidates."""
    if len(names) < 2:
        return Amounts(names)
    cents = {name: survey.body.figures[name][survey.lines] for name in names}
    debits, credits = (
        [name for name in names if side.intersection(header_words(name))]
        for side in (known.DEBITS, known.CREDITS)
    )
    if len(debits) == len(credits) == 1 and debits != credits:
        is_signed = bool(cents[credits[0]].max() <= 0)
        net = cents[debits[0]] + cents[credits[0]] * (1 if is_signed else -1)
        rest = [name for name in names if name not in debits + credits]
        nets = [name for name in rest if np.array_equal(abs(cents[name]), abs(net))]
        if nets == rest:
            why_not = dict.fromkeys(nets, "debits less credits")
            return Amounts(debits + credits * is_signed, credits * (not is_signed), why_not=why_not)
    elif _is_one_year(names) and (found := _wide(survey, cents)):
        return found
    # Small figures under a header that says nothing are no rival to money.
    likely = [n for n in names if _is_likely(n, cents[n])]
    if len(likely) == 1:
        return Amounts(likely)
    # The parts of one column are no rivals to another.
    parts = {
        part for some in _sum_columns(cents).values() for part in some if not scenario_in(part)
    }
    wholes = [name for name in names if name not in parts]
    return Amounts(choices=wholes if len(wholes) > 1 else names)


def _is_one_year(names: Sequence[str]) -> bool:
    months = [name for name in names if re.match(known.MONTH_HEADER, name)]
    years = {year_in(name) for name in names if name not in months} - {None}
    days = {re.sub(r"\d{4}", "", name) for name in months}
    to_date = [name for name in months if {"ytd", "fytd"}.intersection(header_words(name))]
    return len(years) < 2 and len(months) == len(days) <= 12 and not to_date


def _is_likely(name: str, cents: Ints) -> bool:
    is_named = known.MONEY.intersection(header_words(name)) or year_in(name)
    return bool(is_named or names_a_category(name) or abs(cents).max() >= 100_000)


def _wide(survey: Survey, cents: dict[str, Ints]) -> Amounts | None:
    """The parts of a wide table, if a total or their headers show that they are parts."""
    names = list(cents)
    totals = [name for name in names if re.search(known.SUMS_UP, " ".join(header_words(name)))]
    sums = _sum_columns({name: cents[name] for name in names})
    parts = [name for name in names if name not in totals and name not in sums]
    if not parts or len({scenario_in(name) for name in parts}) > 1:
        return None
    whole = np.sum([cents[name] for name in parts], axis=0)
    if len(parts) == 1:
        # Some reports print their subtotals in a column of their own.
        is_alone = all(cents[name].sum() == np.sum(whole) for name in names)
        return Amounts(parts) if is_alone and len(set(map(period_of, names))) == 1 else None
    agreeing = {name: np.mean(_agree(cents[name], whole)) for name in names if name not in parts}
    total = max(agreeing, key=agreeing.__getitem__, default=None)
    total = total if total and (total in totals or agreeing[total] >= 0.5) else None
    if total and len({scenario_in(total), scenario_in(parts[0])} - {""}) > 1:
        return None
    gap = abs(cents[total].sum() / (whole.sum() or 1) - 1) if total else np.inf
    is_proved = total is not None and agreeing[total] >= 0.5 and gap <= STALE
    shared = set.intersection(*(set(header_words(name)) for name in parts))
    own = [set(header_words(name)) - shared for name in parts]
    if any("net" in words or (words and words <= _NOT_CATEGORIES) for words in own):
        return Amounts([total]) if total and is_proved else None
    categories = [name for name in parts if names_a_category(name)]
    is_pay = all(known.PAY.intersection(header_words(name)) for name in parts)
    # A column called Teachers may count them.
    sizes = [abs(cents[name]).max() for name in parts]
    is_unexplained = not all(_is_likely(name, cents[name]) for name in parts) or any(
        0 < size < min(10_000, max(sizes) / 100) for size in sizes
    )
    is_named = 3 * len(categories) >= 2 * len(parts) and not (is_pay or is_unexplained or total)
    if not (is_proved or gap <= STALE / 10 or (is_named and not _overlap(parts, cents))):
        return None
    why_not = dict.fromkeys(agreeing, "a total of other columns")
    return Amounts(parts, wide=_header_column(survey, parts), total=total, why_not=why_not)


def _sum_columns(cents: dict[str, Ints]) -> dict[str, list[str]]:
    """The columns that add up two or more of those beside them on every line, with those."""
    found: dict[str, list[str]] = {}
    for order in (list(cents), list(cents)[::-1]):
        for position, name in enumerate(order):
            added = np.zeros_like(cents[name][:500])
            before = [other for other in reversed(order[:position]) if other not in found]
            for count, other in enumerate(before, 1):
                added = added + cents[other][:500]
                if count > 1 and len(added) > 1 and _agree(added, cents[name][:500]).all():
                    found[name] = before[:count]
                    break
    return found


def _overlap(parts: Sequence[str], cents: dict[str, Ints]) -> bool:
    """Whether some columns may hold others' money: two breakdowns, or a part beside its whole."""
    said = [set(header_words(name)) for name in parts]
    halves = equal_stretches(np.array([cents[name].sum() for name in parts]))
    is_twice = len(halves) > 1 and all(len(half) > 1 for half in halves)
    is_twice = is_twice and not re.match(known.MONTH_HEADER, parts[0])
    return is_twice or any(one and one < other for one in said for other in said)


def _agree(one: Ints, other: Ints) -> Mask:
    """Figures that were rounded to dollars for printing may be a dollar or two apart."""
    agree: Mask = abs(one - other) <= np.minimum(200, abs(one) // 2000)
    return agree


def _header_column(survey: Survey, parts: Sequence[str]) -> Column:
    role = role_of_names(parts, Role.DESCRIPTION)
    if role is Role.DESCRIPTION and not any(map(names_a_category, parts)):
        role = Role.PLACE if survey.named(Role.OBJECT, Role.DESCRIPTION) else role
    name = {Role.FUND: "Fund", Role.PLACE: "School", Role.IGNORE: "Period"}.get(role, "Category")
    return Column(free_name(name, list(survey.columns)), Holds.WORDS, role)


def free_name(name: str, taken: Sequence[str]) -> str:
    return free_name(f"{name} column", taken) if find_column(name, taken) else name


def fte_for(survey: Survey, amounts: Sequence[str]) -> str | None:
    """The FTE of the amount's year and stage. One of another year would mislead."""
    names = list(survey.columns)
    found = [name for name in names if survey.told.get(name) is Role.FTE] or [
        name
        for name, column in survey.columns.items()
        if column.holds is Holds.FTE and name not in survey.told
        if not amounts or year_in(name) in (None, year_in(amounts[0]) or year_in(name))
    ]
    if not amounts:
        return found[0] if len(found) == 1 else None

    def closeness(name: str) -> tuple[bool, int, int]:
        shared = set(header_words(name)) & set(header_words(amounts[0]))
        is_named = bool(known.FTE.intersection(header_words(name)))
        return is_named, len(shared), -abs(names.index(name) - names.index(amounts[0]))

    return max(found, key=closeness, default=None)


def signed(survey: Survey, plan: Plan, figures: Mapping[str, Ints]) -> Ints:
    """Each row's cents, with spending positive."""
    cents = np.zeros(len(survey.stack), np.int64)
    for name in plan.named(Role.AMOUNT):
        cents += figures[name]
    for name in plan.named(Role.CREDIT):
        cents -= figures[name]
    for name in plan.named(Role.SIDE)[:1]:
        cents[credit_rows(survey, name)] *= -1
    return -cents if plan.negated else cents


def credit_rows(survey: Survey, markers: str) -> Mask:
    return survey.distinct(markers).saying("^[Cc]")
