"""A briefing for a board: one printed page with the answer, and then the detail."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from inkledger.ledger.analysis.verdicts import Money, measured, money_of, spent, spoken, topic, verb
from inkledger.ledger.plan import Kind
from inkledger.ledger.shapes import Changes, Comparison, FileSummary, Settled
from inkledger.listing import Listing
from inkledger.reports import ledger_tables as tables
from inkledger.reports.ledger_tables import Result, figure, filled, short

BARS, RANKS, MATCHES, YEARS, FILES_NAMED = 10, 6, 4, 6, 2
DETAIL_ROWS = 300
CENTS_BELOW = 10_000
NAME_WIDTH, SENTENCE_WIDTH = 42, 520


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    # Its colour, by its place in the chart's legend.
    series: int = 0


@dataclass(frozen=True)
class Chart:
    title: str
    bars: Sequence[Bar]
    legend: Sequence[str] = ()
    median: float | None = None
    signed: bool = False

    def shown(self, value: float) -> float:
        """Beside large sums, cents are clutter. The tables have them."""
        is_large = any(abs(bar.value) >= CENTS_BELOW for bar in self.bars)
        return round(value) if is_large and abs(value) >= 1 else value

    def place(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        values = [0, *(bar.value for bar in self.bars)]
        return (value - min(values)) / (max(values) - min(values) or 1)


def briefing(result: Result) -> str:
    if isinstance(result, Changes):
        question, chart = changes_question(result), changes_chart(result)
        figures = [tables.account_listing(result), total_trend(result)]
    else:
        question, chart = comparison_question(result), comparison_chart(result)
        figures = [comparison_figures(result), main_matches(result)]
    templates = Environment(
        loader=PackageLoader("inkledger.reports", "."), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("briefing.html").render(
        question=short(question, SENTENCE_WIDTH // 3),
        answer=short(result.verdict or " ".join(result.notes), SENTENCE_WIDTH),
        chart=chart,
        money=money_of(result),
        figures=[listing for listing in figures if listing.rows],
        footnote=footnote(result),
        details=tables.listings(result, DETAIL_ROWS),
        result=result,
    )


def comparison_question(comparison: Comparison) -> str:
    about, groups = topic(comparison), comparison.groups
    names = [short(spoken(group.name, comparison), NAME_WIDTH) for group in groups]
    if len(groups) == 1:
        return f"{names[0]}: how much is spent {about}?"
    if len(groups) == 2:
        each = " per pupil" * all(group.pupils for group in groups)
        return f"Who {verb(comparison)} more{each} {about}: {names[0]} or {names[1]}?"
    each = " per pupil" * bool(comparison.ranking and comparison.ranking.per_pupil)
    return f"Who {verb(comparison)} the most{each} {about}?"


def changes_question(changes: Changes) -> str:
    spending = tables.title_of(changes).replace("Spending", "spending", 1)
    before, after = spoken(changes.before, changes), spoken(changes.after, changes)
    return f"How did {spending} change from {before} to {after}?"


def comparison_chart(comparison: Comparison) -> Chart:
    groups, ranking = comparison.groups, comparison.ranking
    if ranking:
        ranked = [rank for rank in ranking.groups if rank.rank]
        bars = [
            Bar(short(f"{r.rank}. {spoken(r.group, comparison)}", NAME_WIDTH), r.figure)
            for r in ranked[:BARS]
        ]
        which = f", the highest {BARS} of {len(ranked):,}" * (len(ranked) > BARS)
        return Chart(
            f"Spending{' per pupil' * ranking.per_pupil}{which}", bars, median=ranking.median
        )
    per_pupil = all(group.pupils for group in groups)
    title = f"Spending{' per pupil' * per_pupil}"
    names = [short(spoken(group.name, comparison), NAME_WIDTH) for group in groups]

    def bars_of(subject: str | None, labels: Sequence[str]) -> list[Bar]:
        return [
            Bar(label, measured(group, subject, per_pupil), index)
            for index, (group, label) in enumerate(zip(groups[:2], labels, strict=False))
        ]

    if len(groups) == 2 and (comparison.subject or comparison.matching):
        return Chart(title, bars_of(comparison.subject, names))
    if len(groups) == 2:
        classes = [one.name for one in comparison.differences[: BARS // 2]]
        title += ", where the two differ most"
    else:
        classes = tables.main_classes(comparison)[:BARS] if len(groups) == 1 else []
        title += ", in the largest classes"
    bars = [bar for name in classes for bar in bars_of(name, [short(name, NAME_WIDTH), ""])]
    return Chart(title, bars, legend=names if len(groups) == 2 else ())


def changes_chart(changes: Changes) -> Chart:
    total, many = changes.total, len(changes.groups) > 1
    if many or len(total.classes) > 1:
        parts: Sequence[tables.Named] = changes.groups if many else total.classes
        moves, heading = [(one.name, one.change) for one in parts], (many and changes.by) or "class"
    else:
        moves, heading = [(one.account, one.change) for one in total.drivers], "account"
    bars = [
        Bar(short(name, NAME_WIDTH), change, int(change < 0))
        for name, change in sorted(moves[:BARS], key=lambda move: -move[1])
        if change
    ]
    return Chart(f"The largest changes, by {heading}", bars, signed=True)


def comparison_figures(comparison: Comparison) -> Listing:
    if comparison.ranking:
        return tables.rank_listing(comparison, RANKS)._replace(title="The figures")
    rows = []
    for group in comparison.groups[:2]:
        amount, subject = spent(group, comparison.subject), comparison.subject
        entry = next((one for one in group.classes if one.name == subject), None)
        rows.append(
            [
                *(
                    short(spoken(group.name, comparison)),
                    figure(amount),
                    f"{entry.lines if entry else group.lines * (not subject):,}",
                ),
                f"{group.pupils:,.10g}" if group.pupils else "",
                figure(amount / group.pupils if group.pupils else None),
                tables.between(entry.low, entry.high) if entry else "",
            ]
        )
    headers = [comparison.by or "File", "Amount", "Lines", "Pupils", "Per pupil", "90% range"]
    return filled(headers, rows, "The figures")


def main_matches(comparison: Comparison) -> Listing:
    headers, rows, _ = tables.wording_listing(comparison, MATCHES)
    shown = [at for at, header in enumerate(headers) if header not in ("Matched by", "Lines")]
    rows = [] if comparison.ranking else [[row[at] for at in shown] for row in rows]
    return Listing([headers[at] for at in shown], rows, "What matched")


def total_trend(changes: Changes) -> Listing:
    """The last few years, as one row."""
    totals = list(map(figure, changes.total.trend[-YEARS:]))
    return Listing(changes.periods[-YEARS:], [totals] if totals else [], "The trend")


def footnote(result: Result) -> list[tuple[str, str]]:
    files, money = result.files, money_of(result)
    sides = (result.before, result.after) if isinstance(result, Changes) else ("", "")
    read = []
    for file, side in zip(files[:FILES_NAMED], sides, strict=False):
        year = file.plan.year and f"year {file.plan.year}"
        which = [side] if side and side not in file.name else [*file.columns.amount[:1], year]
        read.append(
            f"{short(file.name)} ({short(', '.join(filter(None, which)))}), {file.lines:,} lines "
            f"adding up to {money(file.total)}"
        )
    if rest := files[FILES_NAMED:]:
        read.append(f"{len(rest):,} more, adding up to {money(sum(file.total for file in rest))}")
    # The two sides of one file may leave out the same rows.
    is_one_file = len(files) > len({file.name for file in files})
    return [
        ("Read", "; ".join(read) + "."),
        ("Left out" + f" of {short(sides[1])}" * is_one_file, left_out(files[is_one_file:], money)),
        (
            f"Classes{sides[1] and f' in {short(sides[1])}'} were settled",
            how_settled(result.settled, money),
        ),
    ]


def left_out(files: Sequence[FileSummary], money: Money) -> str:
    parts = []
    for kind in (kind for kind in Kind if kind != Kind.UNSELECTED):
        steps = [step for file in files for step in file.reconciliation.steps if step.kind == kind]
        if rows := sum(step.rows for step in steps):
            total = round(sum(step.dollars for step in steps), 2)
            parts.append(
                f"{rows:,} {kind} row{'s' * (rows > 1)}" + f" ({money(total)})" * bool(total)
            )
    if any(step.kind == Kind.UNSELECTED for file in files for step in file.reconciliation.steps):
        filters = [rule for file in files for rule in file.plan.where]
        parts.append(
            short(
                f"rows outside {', '.join(dict.fromkeys(filters))}"
                if filters
                else "rows of other years"
            )
        )
    return "; ".join(parts) + "." if parts else "nothing."


def how_settled(settled: Settled, money: Money) -> str:
    parts = {
        "an account code": settled.code,
        "a person's answer": settled.answer,
        "the model's reading of the words": settled.model,
    }
    told = "; ".join(f"{money(dollars)} by {what}" for what, dollars in parts.items())
    unknown = f" {money(settled.unknown)} has no word that the model knows."
    return f"{told}.{unknown * bool(settled.unknown)}"
