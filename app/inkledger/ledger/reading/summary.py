"""What was read and what was left out, in sentences that a treasurer can check."""

from collections.abc import Iterable

from inkledger.errors import excerpt
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.plan import EVIDENCE, Holds, Kind, Plan, Reconciliation, Role
from inkledger.ledger.reading.ledger import Ledger

SHOWN = 8
LEFT_OUT = {
    Kind.TOTAL: "totals and subtotals",
    Kind.UNSELECTED: "other years, and void or unselected rows",
    Kind.REVENUE: "revenue",
    Kind.BALANCE: "cash, payables and other balances",
    Kind.HEADING: "headings",
    Kind.NOTE: "titles and notes",
}


def describe(ledger: Ledger) -> list[str]:
    sums = ledger.reconciliation
    return [*describe_plan(ledger.plan), *_reconciled(sums), *sums.notes]


def describe_plan(plan: Plan) -> list[str]:
    said = []
    if len(plan.sheets) > 1:
        said.append(f"Sheets read: {_listed(str(s.name) for s in plan.sheets if not s.left)}")
        if left := _by_reason((str(s.name), s.left) for s in plan.sheets if s.left):
            said.append(f"Sheets left: {left}")
    texts = [c for c in (*plan.columns, plan.wide) if c and c.role in EVIDENCE]
    said.append(f"Text: {', '.join(f'{_shown(c.name)} ({c.role})' for c in texts) or 'none'}")
    amount = _listed(plan.named(Role.AMOUNT), " + ")
    amount += "".join(f" less {_shown(name)}" for name in plan.named(Role.CREDIT))
    amount += "".join(f", with the signs of {_shown(name)}" for name in plan.named(Role.SIDE))
    said.append(f"Amount: {amount.strip() or 'none found'}{', each cell a line' * bool(plan.wide)}")
    said.append(f"FTE: {_listed(plan.named(Role.FTE)) or 'none found'}")
    slots = plan.coding.slots if plan.coding else ()
    if plan.coding:
        places = ", ".join(f"{slot.role} in {_shown(slot.column)}" for slot in slots)
        said.append(f"Chart of accounts: {chart_of(plan.coding).title} ({places})")
    kept = [f"year {plan.year}"] * bool(plan.year) + list(plan.where)
    optional = {
        "Rows kept": _listed(kept),
        "Blanks read as above": _listed(column.name for column in plan.columns if column.fill),
        "Not used": _by_reason(
            (
                c.name,
                c.why
                or {Holds.WORDS: "not chosen", Holds.MONEY: "another amount"}.get(c.holds, c.holds),
            )
            for c in plan.columns
            if c.role is Role.IGNORE and c.holds is not Holds.LABELS
            if c.name not in [slot.column for slot in slots]
        ),
    }
    return said + [f"{title}: {text}" for title, text in optional.items() if text]


def _reconciled(sums: Reconciliation) -> list[str]:
    if not sums.steps:
        return []
    rows = [("All rows add up to", sums.column_sum)]
    for step in sums.steps:
        # Revenue that is written as credits has lowered the sum, and is added back.
        words = f"  less {LEFT_OUT[step.kind]}"
        words = f"  plus credits for {LEFT_OUT[step.kind]}" if step.dollars < 0 else words
        rows.append((f"{words} ({_count(step.rows, 'row')})", abs(step.dollars)))
    rows.append((f"Spending ({_count(sums.lines, 'line')})", sums.spending))
    figures = [f"{dollars:,.2f}" for _, dollars in rows]
    left, right = max(len(words) for words, _ in rows), max(map(len, figures))
    return [f"{w:<{left}}  {figure:>{right}}" for (w, _), figure in zip(rows, figures, strict=True)]


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _by_reason(found: Iterable[tuple[str, str]]) -> str:
    names: dict[str, list[str]] = {}
    for name, why in found:
        names.setdefault(why, []).append(name)
    return "; ".join(f"{_listed(some)} ({why})" for why, some in names.items())


def _listed(names: Iterable[str], separator: str = ", ") -> str:
    names = list(names)
    more = f" and {len(names) - SHOWN:,} more" if len(names) > SHOWN else ""
    return separator.join(map(_shown, names[:SHOWN])) + more


def _shown(name: str) -> str:
    return name if name.isprintable() and len(name) < 80 else excerpt(name)
