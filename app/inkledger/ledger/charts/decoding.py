"""Turns each line's codes into titles and a row kind."""

import polars as pl

from inkledger.ledger.charts.chart import Chart, code_key
from inkledger.ledger.charts.coding import ROLES, Coding, Slot
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.charts.splitting import code_in, numbers


def decode(cells: pl.DataFrame, coding: Coding) -> pl.DataFrame:
    """For each row: `<role>_code` and the title `<role>` for each coded role, and `kind`.

    A title or kind is null where the chart does not know the code.
    """
    chart = chart_of(coding)
    slots = sorted(coding.slots, key=lambda slot: ROLES.index(slot.role))
    found = pl.DataFrame([column for slot in slots for column in _look_up(cells, slot, chart)])
    if not slots:
        return pl.DataFrame({"kind": pl.repeat(None, cells.height, dtype=pl.String, eager=True)})
    # The object says what kind of row it is, but one role that says "not spending" is enough.
    kinds = [pl.col(f"{slot.role} kind") for slot in slots]
    sources = []
    if {"no object", "source"} <= set(found.columns):
        sources = [pl.when("no object").then("source")]
    kind = pl.coalesce(
        *(pl.when(each != "spending").then(each) for each in kinds), *sources, *kinds
    )
    names = [name for slot in slots for name in (f"{slot.role}_code", slot.role)]
    return found.select(*names, kind=kind)


def _look_up(cells: pl.DataFrame, slot: Slot, chart: Chart) -> list[pl.Series]:
    """What the chart says of each row's code, worked out once for each distinct code."""
    role = slot.role
    values = cells.select(pl.col(slot.column).drop_nulls().unique()).select(
        cell=slot.column, code=code_in(slot), coded=numbers(pl.col(slot.column)).is_not_null()
    )
    codes = values["code"].drop_nulls().unique().to_list()
    accounts = {code: found for code in codes if (found := chart.account(role, code))}

    def each(said: dict[str, str | None]) -> pl.Expr:
        return pl.col("code").replace_strict(said, default=None, return_dtype=pl.String)

    wanted = {
        f"{role}_code": each({code: a.code for code, a in accounts.items()}).fill_null(
            pl.col("code")
        ),
        role: each({code: a.title or None for code, a in accounts.items()}),
        f"{role} kind": each({code: a.kind for code, a in accounts.items()}),
    }
    # Many charts write a revenue's source in the function's place, and give it no object.
    if role == "object":
        zeros = [code for code in codes if code_key(code) == "0"]
        wanted["no object"] = pl.col("code").is_in(zeros).fill_null(pl.col("coded"))
    if role == "function":
        lineages = {code: chart.sources.lineage(code) for code in codes}
        wanted["source"] = each({code: found[-1].kind for code, found in lineages.items() if found})
    said = values.select("cell", **wanted)
    rows = cells.select(cell=slot.column).join(said, "cell", "left", maintain_order="left")
    return rows.drop("cell").get_columns()
