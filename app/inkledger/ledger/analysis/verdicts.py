"""The answer in plain sentences, made only of the figures that stand beside it."""

from collections.abc import Sequence

from inkledger.budget.taxonomy import NO_LABEL
from inkledger.ledger.analysis.spending import to_the_cent
from inkledger.ledger.shapes import Changes, Comparison, Group, Move, Ranking


def money(amount: float) -> str:
    sign = "-" if amount < 0 else ""
    return f"{sign}${abs(amount):,.2f}".removesuffix(".00")


def topic(subject: str | None, matching: str | None) -> str:
    """What is spent on, with its preposition."""
    lines = f"lines matching “{matching}”"
    if subject:
        return f"on {subject}, in {lines}" if matching else f"on {subject}"
    return f"on {lines}" if matching else "in all"


def spent(group: Group, subject: str | None) -> float:
    if subject is None:
        return group.total
    return next((entry.amount for entry in group.classes if entry.name == subject), 0.0)


def of_comparison(comparison: Comparison) -> str:
    about = topic(comparison.subject, comparison.matching)
    if len(comparison.groups) == 2:
        return of_pair(comparison)
    if comparison.ranking:
        return of_ranking(comparison.ranking, about)
    if len(comparison.groups) > 2:
        return f"Nothing is spent {about}."
    (group,) = comparison.groups
    amount = spent(group, comparison.subject)
    each = f", or {money(to_the_cent(amount / group.pupils))} a pupil" if group.pupils else ""
    return f"{group.name} spends {money(amount)} {about}{each}."


def of_pair(comparison: Comparison) -> str:
    """What was asked and, unless that was one class, the class that matters most within it."""
    subject, matching, groups = comparison.subject, comparison.matching, comparison.groups
    if subject:
        return f"{gap(groups, subject, topic(subject, matching))}.{caution(comparison, subject)}"
    whole = f"{gap(groups, None, topic(None, matching))}."
    names = [one.name for one in comparison.differences if one.name != NO_LABEL]
    if len(comparison.differences) < 2:
        return whole
    if matching:
        name = max(names, key=lambda name: sum(abs(spent(group, name)) for group in groups))
        lead = f"Counting only those in {name}"
    else:
        name = names[0]
        lead = f"The widest gap is in {name}"
    return f"{whole} {lead}: {gap(groups, name, '')}.{caution(comparison, name)}"


def gap(groups: Sequence[Group], subject: str | None, about: str) -> str:
    per_pupil = all(group.pupils for group in groups)
    figures = [
        (to_the_cent(spent(group, subject) / ((per_pupil and group.pupils) or 1)), group.name)
        for group in groups
    ]
    (most, higher), (least, lower) = sorted(figures, key=lambda figure: -figure[0])
    unit, about = " a pupil" * per_pupil, about and f" {about}"
    if most == least:
        return f"{higher} and {lower} spend the same{about} ({money(most)}{unit})"
    return (
        f"{higher} spends {money(to_the_cent(most - least))}{unit} more than {lower}{about} "
        f"({money(most)} against {money(least)})"
    )


def caution(comparison: Comparison, name: str) -> str:
    found = next((one for one in comparison.differences if one.name == name), None)
    if found is None or found.low == found.high:
        return ""
    if found.open:
        return " Some lines may be in the wrong class, enough that either could spend more."
    least, most = sorted(map(abs, (found.low, found.high)))
    return (
        " Allowing for lines that may be in the wrong class, "
        f"the gap is probably {money(least)} to {money(most)}."
    )


def of_ranking(ranking: Ranking, about: str) -> str:
    ranked = [rank for rank in ranking.groups if rank.rank]
    unit = " a pupil" * ranking.per_pupil

    def end(index: int) -> tuple[str, str]:
        rank = ranked[index]
        ties = sum(other.rank == rank.rank for other in ranked) - 1
        name = f"{rank.group} (level with {ties:,} more)" if ties else rank.group
        return name, money(rank.amount if rank.per_pupil is None else rank.per_pupil)

    (first, most), (last, least) = end(0), end(-1)
    if len(ranked) == 1:
        return f"{ranked[0].group} spends {most}{unit} {about}, and no other can be ranked."
    if ranked[-1].rank == 1:
        return f"All {len(ranked):,} spend the same {about} ({most}{unit})."
    return (
        f"{first} is the highest of {len(ranked):,}, with {most}{unit} {about}. "
        f"The median is {money(ranking.median)}, and the lowest is {last}, with {least}."
    )


def of_changes(changes: Changes) -> str:
    total = changes.total
    about = topic(changes.subject, changes.matching).removesuffix("in all")
    whose = (
        f"{changes.groups[0].name}'s spending" if changes.by and len(changes.groups) == 1 else ""
    )
    subject = f"{whose or 'Spending'} {about}".strip()
    sentences = [
        f"{subject} {moved(total)}: {money(total.before)} in {changes.before}, "
        f"and {money(total.after)} in {changes.after}."
    ]
    if each := total.per_pupil:
        sentences.append(
            f"For each pupil it {moved(each)}, from {money(each.before)} to {money(each.after)}."
        )
    if changes.subject and any(one.low < 0 < one.high for one in total.classes):
        sentences.append("Some lines may be in the wrong class, enough to reverse that.")
    if len(total.drivers) > 1:
        first = total.drivers[0]
        sentences.append(f"The account that moved most is {first.account}, which {moved(first)}.")
    return " ".join(sentences)


def moved(move: Move) -> str:
    if not move.change:
        return "did not change"
    percent = "" if move.percent is None else f" ({abs(move.percent):,.1f}%)"
    return f"{'rose' if move.change > 0 else 'fell'} by {money(abs(move.change))}{percent}"
