"""The answer in plain sentences, made only of the figures that stand beside it."""

from collections.abc import Callable
from string import capwords

from inkledger.budget.taxonomy import NO_LABEL
from inkledger.ledger.analysis.grouping import file_titles
from inkledger.ledger.analysis.spending import to_the_cent
from inkledger.ledger.plan import Holds, Role
from inkledger.ledger.review.agreement import NON_OPERATING
from inkledger.ledger.shapes import Change, Changes, Comparison, Driver, Group, Move

IN_ALL = "in all"
CAUTION = ", though checking the doubtful lines could reverse that"
# Past this, a per cent says only that there was next to nothing before.
MOST_PERCENT = 10_000


Money = Callable[[float], str]


def money_of(result: Comparison | Changes) -> Money:
    """How to write an amount: with the files' sign, or with none if they differ."""
    first, *others = {file.currency for file in result.files}
    sign = "" if others else first
    return lambda amount: f"{'-' * (amount < 0)}{sign}{abs(amount):,.2f}".removesuffix(".00")


def topic(result: Comparison | Changes) -> str:
    """What is spent on, with its preposition. It is "in all" only if nothing narrows it."""
    plans = [file.plan for file in result.files]
    subject, matching = result.subject, result.matching and f"matching “{result.matching}”"
    parts = [f"on {subject or 'lines'} {matching}" if matching else subject and f"on {subject}"]
    amounts = {" + ".join(plan.named(Role.AMOUNT)) for plan in plans}
    # A wide table's own total is left unread even when all its parts are counted.
    unread = set(plans[0].holding(Holds.MONEY)) & set(plans[0].named(Role.IGNORE))
    if not parts[0] and len(amounts) == 1 and len(unread) > bool(plans[0].wide):
        parts.append(f"under “{amounts.pop()}”")
    if filters := [rule for rule in plans[0].where if all(rule in plan.where for plan in plans)]:
        parts.append(f"where {' and '.join(filters)}")
    return " ".join(filter(None, parts)) or IN_ALL


def spoken(name: str, result: Comparison | Changes) -> str:
    """A group or side as a sentence names it: the file `oak_hill_2026` is Oak Hill 2026."""
    title, colon, rest = name.partition(": ")
    is_value = isinstance(result, Comparison) and result.by and len(result.files) == 1
    if is_value or title not in file_titles([file.name for file in result.files]) or "." in title:
        return name
    title = " ".join(title.replace("_", " ").split()) or title
    return f"{capwords(title) if title.islower() else title}{colon}{rest}"


def verb(comparison: Comparison) -> str:
    is_vendor = comparison.by in comparison.files[0].plan.named(Role.VENDOR)
    return "is paid" if is_vendor else "spends"


def spent(group: Group, subject: str | None) -> float:
    if subject is None:
        return group.total
    return next((entry.amount for entry in group.classes if entry.name == subject), 0.0)


def measured(group: Group, subject: str | None, per_pupil: bool) -> float:
    return to_the_cent(spent(group, subject) / ((per_pupil and group.pupils) or 1))


def of_comparison(comparison: Comparison) -> str:
    groups, subject, about = comparison.groups, comparison.subject, topic(comparison)
    money = money_of(comparison)
    if len(groups) > 2:
        return of_ranking(comparison, about)
    if len(groups) == 1:
        amount, pupils = spent(groups[0], subject), groups[0].pupils
        each = f", or {money(to_the_cent(amount / pupils))} a pupil" if pupils else ""
        name = spoken(groups[0].name, comparison)
        said = f"{name} {verb(comparison)} {money(amount)} {about}{each}."
    else:
        said = gap(comparison, subject, about)
    if comparison.matching and any(spent(group, subject) != group.total for group in groups):
        totals = " and ".join(f"{money(g.total)} for {spoken(g.name, comparison)}" for g in groups)
        return f"{said} With the matches in other classes, the totals are {totals}."
    widest = [one.name for one in comparison.differences if one.amount and one.name != NO_LABEL]
    if subject or comparison.matching or len(comparison.differences) < 2 or not widest:
        return said
    return f"{said} The widest gap: {gap(comparison, widest[0], f'on {widest[0]}')}"


def gap(comparison: Comparison, subject: str | None, about: str) -> str:
    groups, money = comparison.groups, money_of(comparison)
    per_pupil = all(group.pupils for group in groups)
    figures = [(measured(one, subject, per_pupil), spoken(one.name, comparison)) for one in groups]
    (most, higher), (least, lower) = sorted(figures, key=lambda figure: -figure[0])
    unit = " a pupil" * per_pupil
    if most == least:
        return f"{higher} {verb(comparison)} the same as {lower} {about} ({money(most)}{unit})."
    is_open = any(one.open for one in comparison.differences if one.name == subject)
    return (
        f"{higher} {verb(comparison)} {money(to_the_cent(most - least))}{unit} more than {lower} "
        f"{about} ({money(most)} against {money(least)}){CAUTION * is_open}."
    )


def of_ranking(comparison: Comparison, about: str) -> str:
    if not (ranking := comparison.ranking):
        return f"No line counts as spending {about}."
    ranked, money = [rank for rank in ranking.groups if rank.rank], money_of(comparison)
    unit = " a pupil" * ranking.per_pupil

    def end(index: int) -> tuple[str, str]:
        rank = ranked[index]
        ties = sum(other.rank == rank.rank for other in ranked) - 1
        name = spoken(rank.group, comparison) + f" (level with {ties:,} more)" * bool(ties)
        return name, money(rank.figure)

    (first, most), (last, least) = end(0), end(-1)
    idle = len(comparison.groups) - len(ranking.groups)
    rest = f" Another {idle:,} ha{'s' if idle == 1 else 've'} no such line." * bool(idle)
    if len(ranked) == 1:
        return f"{first} spends {most}{unit} {about}, and no other can be ranked.{rest}"
    if ranked[-1].rank == 1:
        return f"All {len(ranked):,} spend the same {about} ({most}{unit}).{rest}"
    return (
        f"{first} is the highest of {len(ranked):,}, with {most}{unit} {about}. "
        f"The median is {money(ranking.median)}, and the lowest is {last}, with {least}.{rest}"
    )


def of_changes(changes: Changes) -> str:
    total, money = changes.total, money_of(changes)
    about = topic(changes).removesuffix(IN_ALL)
    whose = f" for {changes.groups[0].name}" if changes.by and len(changes.groups) == 1 else ""
    spending = f"Spending {about}".strip() + whose
    is_open = bool(changes.subject) and any(one.low < 0 < one.high for one in total.classes)
    sentences = [
        f"{spending} {moved(total.change, money, percent_of(total))}, "
        f"from {money(total.before)} in {spoken(changes.before, changes)} "
        f"to {money(total.after)} in {spoken(changes.after, changes)}{CAUTION * is_open}."
    ]
    if each := total.per_pupil:
        ends = f"from {money(each.before)} to {money(each.after)}"
        how = moved(each.change, money, percent_of(each))
        sentences.append(f"For each pupil it {how}, {ends}.")
    outside = next((one for one in total.classes if one.name == NON_OPERATING), None)
    # The words alone may have put its lines there, so it is named only if its move is sure.
    if outside and outside.low * outside.high > 0 and len(total.classes) > 1:
        mostly = "".join(f" (most of all {one.account})" for one in leading(outside))
        sentences.append(
            f"Operating spending {moved(to_the_cent(total.change - outside.change), money)}, and "
            f"non-operating spending {moved(outside.change, money)}{mostly}."
        )
    for first in leading(total) if len(total.drivers) > 1 else ():
        way = "rise" if total.change > 0 else "fall"
        sentences.append(
            f"The account with the largest {way} is {first.account}: {money(abs(first.change))}."
        )
    return " ".join(sentences)


def leading(change: Change) -> list[Driver]:
    """The account that moved most, if any. One that moved against the whole does not explain it."""
    return [one for one in change.drivers if one.change * change.change > 0][:1]


def percent_of(move: Move, sign: str = "") -> str:
    """`sign` is "+" to show one. A move too slight for one decimal place does not read as none."""
    if move.percent is None or abs(move.percent) > MOST_PERCENT:
        return ""
    if move.change and abs(move.percent) < 0.05:
        return "under 0.1%"
    return f"{move.percent if sign else abs(move.percent):{sign}z,.1f}%"


def moved(change: float, money: Money, percent: str = "") -> str:
    if not change:
        return "did not change"
    way = "rose" if change > 0 else "fell"
    return f"{way} by {money(abs(change))}" + (percent and f" ({percent})")
