"""A comparison as tables of text, for the terminal and the report."""

from collections import defaultdict

from inkledger.ledger.shapes import Comparison, Group
from inkledger.listing import Listing

# A class is folded into "Other classes" when it stays under this part of every group's total.
SMALL = 0.005
WORDINGS_SHOWN = 40


def title_of(comparison: Comparison) -> str:
    matching = f", in lines matching “{comparison.matching}”" if comparison.matching else ""
    return f"Spending by {comparison.label}{matching}"


def main_classes(comparison: Comparison) -> list[str]:
    """The classes that matter to some group, or that some match is likeliest to be."""
    likeliest = {match.name for match in comparison.wordings}
    sizes: dict[str, float] = defaultdict(float)
    for group in comparison.groups:
        least = SMALL * sum(abs(entry.amount) for entry in group.classes)
        for entry in group.classes:
            if entry.name in likeliest if likeliest else abs(entry.amount) >= least:
                sizes[entry.name] += abs(entry.amount)
    return sorted(sizes, key=lambda name: -sizes[name])


def class_listing(comparison: Comparison) -> Listing:
    """Each class with its groups side by side, then what is left, then the totals."""
    blocks: dict[str, list[list[str]]] = {name: [] for name in main_classes(comparison)}
    smaller, totals = [], []
    for group in comparison.groups:
        rest = group.total
        for entry in group.classes:
            if entry.name in blocks:
                rest -= entry.amount
                reach = f"{entry.low:z,.0f} to {entry.high:z,.0f}"
                blocks[entry.name].append(cells(group, entry.amount, reach, entry.share))
        if round(rest, 2):
            smaller.append(cells(group, rest))
        if group.lines:
            totals.append(cells(group, group.total))

    width = 6 if any(group.pupils for group in comparison.groups) else 5
    rows = [
        ["" if index else name, *row][:width]
        for name, block in [*blocks.items(), ("Other classes", smaller), ("Total", totals)]
        for index, row in enumerate(block)
    ]
    headers = ["Class", "Group", "Amount", "90% range", "Share", "Per pupil"][:width]
    return Listing(headers, rows, title_of(comparison))


def cells(group: Group, amount: float, reach: str = "", share: float | None = None) -> list[str]:
    return [
        group.name,
        f"{amount:,.2f}",
        reach,
        "" if share is None else f"{share:z.2%}",
        f"{amount / group.pupils:z,.2f}" if group.pupils else "",
    ]


def wording_listing(comparison: Comparison) -> Listing:
    matches = comparison.wordings
    rows = [[m.text, m.name, f"{m.lines:,}", f"{m.amount:,.2f}"] for m in matches[:WORDINGS_SHOWN]]
    if rest := matches[WORDINGS_SHOWN:]:
        rows.append(
            [
                f"{len(rest):,} smaller wordings (--format json lists them all)",
                "",
                f"{sum(match.lines for match in rest):,}",
                f"{sum(match.amount for match in rest):,.2f}",
            ]
        )
    return Listing(["Wording", "Likeliest class", "Lines", "Amount"], rows, "Wordings that matched")
