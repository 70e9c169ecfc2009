"""Turns each line's codes into titles and a row kind."""

from collections.abc import Callable

import polars as pl

from inkledger.ledger.charts.chart import Account, Chart, code_key
from inkledger.ledger.charts.coding import ROLES, Coding, Slot
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.charts.splitting import code_in, numbers
from inkledger.ledger.distinct import Distinct


def decode(
    cells: pl.DataFrame, coding: Coding, distinct: Callable[[str], Distinct] | None = None
) -> pl.DataFrame:
    """For each row: `<role>_code` and the title `<role>` for each coded role, and `kind`.

    A title or kind is null where the chart does not know the code. `distinct` gives a column's
    different cells, where they are known already.
    """
    chart = chart_of(coding)
    slots = sorted(coding.slots, key=lambda slot: ROLES.index(slot.role))
    if not slots:
        return pl.DataFrame({"kind": pl.repeat(None, cells.height, dtype=pl.String, eager=True)})
    columns: list[pl.Series] = []
    for slot in slots:
        column = distinct(slot.column) if distinct else Distinct(cells[slot.column])
        columns += map(column.spread, _look_up(column.values, slot, chart))
    found = pl.DataFrame(columns)
    # The object says what kind of row it is, but one role that says "not spending" is enough.
    kinds = [pl.col(f"{slot.role} kind") for slot in slots]
    sources = [pl.when("no object").then("source")] * ({"no object", "source"} <= {*found.columns})
    kind = pl.coalesce(
        *(pl.when(each != "spending").then(each) for each in kinds), *sources, *kinds
    )
    names = [name for slot in slots for name in (f"{slot.role}_code", slot.role)]
    return found.select(*names, kind=kind)


def _look_up(cells: pl.Series, slot: Slot, chart: Chart) -> list[pl.Series]:
    """What the chart says of the code in each of some cells."""
    role = slot.role
    found = cells.to_frame().select(code_in(slot), numbers(pl.first()).is_not_null().alias(" "))
    codes, is_coded = found.to_series(0).to_list(), found.to_series(1).to_list()
    accounts = {code: chart.account(role, code) for code in set(codes) - {None}}
    each = list(map(accounts.get, codes))
    said: dict[str, list[str | None]] = {
        f"{role}_code": list(map(_spelt, codes, each)),
        role: [a.title or None if a else None for a in each],
        f"{role} kind": [a.kind if a else None for a in each],
    }
    # Many charts write a revenue's source in the function's place, and give it no object.
    if role == "function":
        lineages = (chart.sources.lineage(code) if code else [] for code in codes)
        said["source"] = [lineage[-1].kind if lineage else None for lineage in lineages]
    columns = [pl.Series(name, values, pl.Categorical) for name, values in said.items()]
    if role == "object":
        pairs = zip(codes, is_coded, strict=True)
        none = [code_key(code) == "0" if code else coded for code, coded in pairs]
        columns.append(pl.Series("no object", none, pl.Boolean))
    return columns


def _spelt(code: str | None, account: Account | None) -> str | None:
    """A code as the chart spells it, or else as it would be once a spreadsheet had saved it."""
    if account and account.listed:
        return account.code
    return code_key(code) if code and code.isdecimal() else code
