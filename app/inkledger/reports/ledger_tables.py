"""Comparisons and changes as tables: short ones for a screen or a page, and whole ones as CSV."""

from collections import Counter
from collections.abc import Iterable, Sequence

from inkledger.cells import as_csv_cell
from inkledger.ledger.analysis.verdicts import IN_ALL, percent_of, topic
from inkledger.ledger.shapes import (
    Change,
    Changes,
    ClassChange,
    Comparison,
    Driver,
    Group,
    GroupChange,
    Move,
    Rank,
)
from inkledger.listing import Listing

# Past this many groups, they are ranked and not set side by side.
FEW_GROUPS = 4
# A class is folded into "Other classes" when it stays under this part of every group's total.
SMALL = 0.005
SCREEN = 30
DRIVERS_SHOWN, CODES_SHOWN = 3, 2
TEXT_WIDTH = 56
WHOLE = "--format csv or json has them all"

Result = Comparison | Changes
Named = GroupChange | ClassChange


def listings(result: Result, room: int = SCREEN) -> list[Listing]:
    """A result's tables, each of about `room` rows at most. Many groups come first."""
    if isinstance(result, Changes):
        found = [*change_listings(result, room), trend_listing(result, room)]
        found.append(wording_listing(result, room // 6))
    elif is_ranked(result):
        found = [rank_listing(result, room), wording_listing(result, room // 6)]
    else:
        found = [wording_listing(result, room // 2), class_listing(result)]
    # A wrong class moves no figure in a table of whole groups.
    if result.subject or len(result.groups) <= FEW_GROUPS:
        found.append(check_listing(result))
    return [listing for listing in found if listing.rows]


def is_ranked(comparison: Comparison) -> bool:
    return len(comparison.groups) > FEW_GROUPS


def title_of(result: Result) -> str:
    about = topic(result)
    return "Spending" if about == IN_ALL else f"Spending {about}"


def main_classes(comparison: Comparison) -> list[str]:
    """The subject, and then the classes that matter to some group."""
    sizes: Counter[str] = Counter()
    for group in comparison.groups:
        least = 0 if comparison.matching else SMALL * sum(abs(c.amount) for c in group.classes)
        for entry in group.classes:
            if abs(entry.amount) >= least or entry.name == comparison.subject:
                sizes[entry.name] += round(abs(entry.amount) * 100)
    return sorted(sizes, key=lambda name: (name != comparison.subject, -sizes[name]))


def class_listing(comparison: Comparison) -> Listing:
    """Each class with its groups side by side, then what is left, then the totals."""
    blocks: dict[str, list[list[str]]] = {name: [] for name in main_classes(comparison)}
    smaller, totals = [], []

    def cells(group: Group, amount: float, share: float | None, *doubt: str) -> list[str]:
        each = amount / group.pupils if group.pupils else None
        part = "" if share is None else f"{share:z.1%}"
        return [group.name, figure(amount), figure(each), part, *(doubt or [""] * 3)]

    for group in comparison.groups:
        rest = group.total
        for entry in group.classes:
            if entry.name in blocks:
                rest -= entry.amount
                doubt = (f"{d:z,.0f}" if d else "" for d in (entry.may_leave, entry.may_join))
                reach = between(entry.low, entry.high)
                blocks[entry.name].append(cells(group, entry.amount, entry.share, *doubt, reach))
        if round(rest, 2):
            smaller.append(cells(group, rest, None))
        if group.lines:
            totals.append(cells(group, group.total, None))
    rows = [
        ["" if index else name, *row]
        for name, block in [*blocks.items(), ("Other classes", smaller), ("Total", totals)]
        for index, row in enumerate(block)
    ]
    headers = [comparison.label, comparison.by or "File", "Amount", "Per pupil", "Share"]
    headers += ["May not belong", "Might join", "90% range"]
    title = f"Spending by {comparison.label}"
    matching = f", in lines matching “{comparison.matching}”" if comparison.matching else ""
    return filled(headers, rows, title + matching)


def rank_listing(comparison: Comparison, room: int = SCREEN) -> Listing:
    if (ranking := comparison.ranking) is None:
        return Listing([], [], "")

    def row(rank: Rank) -> list[str]:
        causes = [f"{cause.name} {cause.from_median:+,.0f}" for cause in rank.causes]
        return [
            *(str(rank.rank or "-"), short(rank.group), figure(rank.amount)),
            f"{rank.pupils:,.10g}" if rank.pupils else "",
            figure(rank.per_pupil),
            f"{rank.from_median:+,.2f}" if rank.from_median else "",
            between(rank.low, rank.high),
            ", ".join(causes) if rank.outlier else "",
        ]

    def folded(ranks: Sequence[Rank], what: str) -> list[list[str]]:
        total = figure(sum(rank.amount for rank in ranks))
        if len(ranks) < 2:
            return list(map(row, ranks))
        return [["", f"{len(ranks):,} {what}", total, *[""] * 5]]

    ranked = [rank for rank in ranking.groups if rank.rank]
    uncounted = ranking.groups[len(ranked) :]
    # The lowest per pupil are of interest, but not the smallest vendors.
    lowest = max(room // 6, 2) if ranking.per_pupil else 0
    top, bottom = (room - lowest - 1, len(ranked) - lowest) if len(ranked) > room else (room, room)
    rows = [
        *map(row, ranked[:top]),
        *folded(ranked[top:bottom], "more"),
        *map(row, ranked[bottom:]),
    ]
    rows += folded(uncounted, "with no pupil count")
    rows.append(["", "Total", figure(sum(rank.amount for rank in ranking.groups)), *[""] * 5])
    headers = ["Rank", comparison.by or "File", "Amount", "Pupils", "Per pupil", "From median"]
    title = f"{title_of(comparison)}, ranked{' per pupil' * ranking.per_pupil}"
    if idle := len(comparison.groups) - len(ranking.groups):
        title += f"; {idle:,} with no such line are left out"
    if len(ranked) > room or len(uncounted) > 1:
        title += f" ({WHOLE})"
    return filled([*headers, "90% range", "Far from the median because of"], rows, title)


def wording_listing(result: Result, room: int = SCREEN) -> Listing:
    rows = [
        [
            *(file_shown(result, one.file), short(one.text), short(one.why), one.name),
            *(f"{one.lines:,}", figure(one.amount)),
        ]
        for one in result.wordings[:room]
    ]
    if rest := result.wordings[room:]:
        lines, amount = sum(one.lines for one in rest), sum(one.amount for one in rest)
        rows.append(["", f"{len(rest):,} smaller", "", "", f"{lines:,}", figure(amount)])
    both = f", in {result.before} and {result.after}" if isinstance(result, Changes) else ""
    title = f"What matched{both}" + " (--format json has them all)" * bool(rest)
    return filled(["File", "Line", "Matched by", "Class", "Lines", "Amount"], rows, title)


def file_shown(result: Result, name: str) -> str:
    return name if len({file.name for file in result.files}) > 1 else ""


def check_listing(result: Result) -> Listing:
    rows = [
        [
            *(file_shown(result, one.file), one.sheet or "", str(one.row), short(one.text)),
            *(one.name, one.other, f"{one.lines:,}", figure(one.amount)),
        ]
        for one in result.to_check
    ]
    headers = ["File", "Sheet", "Row", "Line", "Counted as", "Could be", "Lines", "Amount"]
    return filled(headers, rows, "Lines worth checking")


def change_listings(changes: Changes, room: int) -> list[Listing]:
    """By group if there are several, by class, and by account."""
    total, many = changes.total, len(changes.groups) > 1
    found = []
    if many:
        found.append(change_listing(changes, changes.by or "", changes.groups, room, room // 10))
    if sum(bool(one.before or one.after) for one in total.classes) > 1:
        shown, explained = (room // 5, 0) if many else (room // 3, room // 7)
        found.append(change_listing(changes, changes.label, total.classes, shown, explained))
    return [*found, account_listing(changes)]


def change_listing(
    changes: Changes, heading: str, parts: Sequence[Named], room: int, explained: int
) -> Listing:
    """The largest changes, with their drivers under the first few. The rows add up to the total."""
    rows, parts = [], [part for part in parts if part.before or part.after]
    for index, part in enumerate(parts[:room]):
        rows.append(change_row(short(part.name), part))
        rows += driver_rows(part, DRIVERS_SHOWN, "    ") if index < explained else []
    title = f"{title_of(changes)} by {heading}, from {changes.before} to {changes.after}"
    if rest := parts[room:]:
        before, after = sum(one.before for one in rest), sum(one.after for one in rest)
        smaller = Move(before, after, after - before, None)
        rows.append(change_row(f"{len(rest):,} smaller changes", smaller))
        title += f" ({WHOLE})"
    return filled(
        change_headers(changes, heading), [*rows, change_row("Total", changes.total)], title
    )


def account_listing(changes: Changes) -> Listing:
    rows = [*driver_rows(changes.total, None, ""), change_row("Total", changes.total)]
    return filled(change_headers(changes, "Account"), rows, "The accounts that moved most")


def change_headers(changes: Changes, heading: str) -> list[str]:
    each = ["Per pupil before", "Per pupil after", "Change per pupil"]
    return [heading, changes.before, changes.after, "Change", "Per cent", *each]


def change_row(name: str, move: Move) -> list[str]:
    each = move.per_pupil if isinstance(move, Change) else None
    return [
        *(name, figure(move.before), figure(move.after), f"{move.change:+z,.2f}"),
        percent_of(move, "+"),
        *([figure(each.before), figure(each.after), f"{each.change:+z,.2f}"] if each else [""] * 3),
    ]


def driver_rows(change: Change, most: int | None, indent: str) -> list[list[str]]:
    drivers = change.drivers[:most]
    rows = [change_row(indent + account_name(one), one) for one in drivers]
    before = round(change.before - sum(one.before for one in drivers), 2)
    after = round(change.after - sum(one.after for one in drivers), 2)
    if drivers and (before or after):
        rows.append(
            change_row(f"{indent}Other accounts", Move(before, after, after - before, None))
        )
    return rows


def account_name(driver: Driver) -> str:
    codes = ", ".join(driver.codes[:CODES_SHOWN]) + "…" * (len(driver.codes) > CODES_SHOWN)
    remarks = "; ".join(filter(None, [codes, driver.status]))
    return short(driver.account) + (f" ({remarks})" if remarks else "")


def trend_listing(changes: Changes, room: int) -> Listing:
    room //= 3
    many = len(changes.groups) > 1
    parts: Sequence[Named] = changes.groups if many else changes.total.classes
    trends = [(short(part.name), part.trend) for part in parts[:room]]
    if rest := [part.trend for part in parts[room:]]:
        trends.append((f"{len(rest):,} more", list(map(sum, zip(*rest, strict=True)))))
    trends.append(("Total", changes.total.trend))
    rows = [[name, *map(figure, trend)] for name, trend in trends if trend]
    return Listing([(many and changes.by) or changes.label, *changes.periods], rows, "The trend")


def as_csv(result: Result, *, per_pupil: bool) -> str:
    """A row for each group and class, so that the rows add up to the total."""
    rows = change_rows(result) if isinstance(result, Changes) else comparison_rows(result)
    headers = next(rows := iter(rows))
    kept = [at for at, name in enumerate(headers) if per_pupil or not name.endswith("per_pupil")]
    return "".join(",".join(row[at] for at in kept) + "\n" for row in (headers, *rows))


def comparison_rows(comparison: Comparison) -> Iterable[list[str]]:
    yield ["group", "class", "amount", "low", "high", "share", "per_pupil"]
    ranks = comparison.ranking.groups if comparison.ranking and is_ranked(comparison) else []
    order = {rank.group: index for index, rank in enumerate(ranks)}
    for group in sorted(comparison.groups, key=lambda group: order.get(group.name, len(order))):
        for entry in group.classes:
            yield [
                *map(as_csv_cell, (group.name, entry.name)),
                *map(plain, (entry.amount, entry.low, entry.high)),
                *(plain(entry.share, 6), plain(entry.per_pupil)),
            ]


def change_rows(changes: Changes) -> Iterable[list[str]]:
    yield [
        *("group", "class", "before", "after", "change", "percent", "low", "high"),
        *("before_per_pupil", "after_per_pupil", "change_per_pupil", "drivers", "remainder"),
    ]
    for group in changes.groups:
        for entry in (one for one in group.classes if one.before or one.after):
            each = entry.per_pupil
            drivers = "; ".join(f"{one.account}: {one.change:+.2f}" for one in entry.drivers)
            yield [
                *map(as_csv_cell, (group.name, entry.name)),
                *map(plain, (entry.before, entry.after, entry.change, entry.percent)),
                *map(plain, (entry.low, entry.high)),
                *(map(plain, (each.before, each.after, each.change)) if each else [""] * 3),
                *(as_csv_cell(drivers), plain(entry.remainder)),
            ]


def filled(headers: list[str], rows: list[list[str]], title: str) -> Listing:
    """A listing without the columns that no row has anything in."""
    kept = [at for at in range(len(headers)) if any(row[at] for row in rows)]
    return Listing([headers[at] for at in kept], [[row[at] for at in kept] for row in rows], title)


def figure(amount: float | None) -> str:
    return "" if amount is None else f"{amount:z,.2f}"


def plain(number: float | None, places: int = 2) -> str:
    return "" if number is None else f"{number:z.{places}f}"


def between(low: float, high: float) -> str:
    return f"{low:z,.0f} to {high:z,.0f}" if low < high else ""


def short(text: str, width: int = TEXT_WIDTH) -> str:
    """A long name keeps its end too, which often tells it from its neighbours."""
    if len(text) <= width:
        return text
    end = "" if " | " in text else text[-width // 4 :]
    return f"{text[: width - len(end) - 1].rstrip(' |')}…{end}"
