"""Hides real files' object codes, labels their lines by words, and scores them against the codes.

`python -m scripts.bench.hidden_codes`
"""

import os
import sys
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from inkledger.budget.convention import Conventional
from inkledger.budget.model.predictor import Predictor
from inkledger.budget.roles import row_of
from inkledger.budget.taxonomy import CLASSES, NO_LABEL
from inkledger.catalog import builtin_model
from inkledger.kinds import BUDGET
from inkledger.settings import Settings

PAY = {"Base Salary/Compensation", "Other Compensation/Stipend", "Substitute Compensation"}
BENEFITS = {"Benefits"}
SERVICES = {"Contracted Services"}
TRAVEL = {"Travel & Conferences"}
UTILITIES = {"Rent/Utilities"}
SUPPLIES = {"Supplies/Materials"}
EQUIPMENT = {"Equipment & Equipment Lease"}
OTHER = {"Other Non-Compensation"}
OUTSIDE = {NO_LABEL}  # Debt, building and transfers are not operating, and have no class.
NOT_SPENDING: set[str] = set()

# The classes that each state's object codes allow, from the first code of each range.
# Model-written from the states' charts of accounts.
ALASKA = {
    0: NOT_SPENDING,
    300: PAY,
    360: BENEFITS,
    380: BENEFITS | PAY | TRAVEL,
    400: SERVICES,
    420: TRAVEL,
    425: TRAVEL | SERVICES | OTHER,
    430: UTILITIES,
    440: SERVICES | UTILITIES | EQUIPMENT,
    445: OTHER,
    450: SUPPLIES | EQUIPMENT,
    480: SERVICES | OTHER | OUTSIDE,
    490: OTHER | OUTSIDE,
    500: EQUIPMENT | OUTSIDE,
    600: NOT_SPENDING,
}
OREGON = {
    100: PAY,
    200: BENEFITS,
    300: SERVICES,
    324: UTILITIES | EQUIPMENT,
    330: SERVICES,
    340: TRAVEL,
    350: SERVICES | UTILITIES | SUPPLIES,
    360: SERVICES | OTHER | OUTSIDE,
    380: SERVICES,
    400: SUPPLIES,
    460: SUPPLIES | EQUIPMENT,
    500: EQUIPMENT | OUTSIDE,
    600: OTHER | OUTSIDE,
}
MICHIGAN = {
    1000: PAY,
    2000: BENEFITS,
    3000: SERVICES,
    3200: TRAVEL,
    3300: SERVICES,
    3400: SERVICES | UTILITIES | SUPPLIES,
    3600: SERVICES | EQUIPMENT,
    3700: SERVICES | OUTSIDE,
    3800: UTILITIES,
    3900: OTHER,
    4000: SERVICES,
    4200: SERVICES | UTILITIES | EQUIPMENT,
    5000: SUPPLIES,
    5500: UTILITIES,
    5600: SUPPLIES,
    6000: EQUIPMENT | OUTSIDE,
    7000: OTHER | OUTSIDE,
}


@dataclass(frozen=True)
class Coded:
    chart: dict[int, set[str]]
    code: str
    amount: str
    columns: dict[str, str]  # Of each role.


PETERSBURG = Coded(
    ALASKA, "Object_Code", "Amount", {"object": "Account_Name", "description": "Journal"}
)
FILES = {
    "petersburg_2019.csv": PETERSBURG,
    "petersburg_2020.csv": PETERSBURG,
    "dayton_2024.csv": Coded(
        OREGON,
        "Account",
        "2022-2023 Actual",
        {"object": "Account Title", "function": "Budget Orgn", "fund": "Fund Title"},
    ),
    "troy_checks_2025.csv": Coded(
        MICHIGAN,
        "Account",
        "Amount",
        {"vendor": "Vendor Name", "description": "Description", "fund": "Fund Name"},
    ),
}


def judged(data: Path, name: str, model: Predictor) -> pl.DataFrame:
    """Each wording and code, with its `dollars`, the class `found`, and whether that is `wrong`."""
    file = FILES[name]
    firsts = list(file.chart)
    lines = (
        pl.read_csv(data / "districts" / name, infer_schema=False)
        .select(
            **file.columns,
            code=pl.col(file.code).cast(pl.Float64, strict=False),
            dollars=pl.col(file.amount).str.replace_all("[$, ]", "").cast(pl.Float64),
        )
        .filter(pl.col("code") >= firsts[0])
        .group_by(*file.columns, "code")
        .agg(pl.col("dollars").sum().abs())
    )
    rows = [row_of(model.schema, line) for line in lines.select(*file.columns).to_dicts()]
    probabilities = Conventional(model).predict_proba(rows)[:, model.schema.slices["Object_Type"]]
    found = np.take(CLASSES["Object_Type"], probabilities.argmax(axis=1))
    allowed = [file.chart[firsts[bisect_right(firsts, code) - 1]] for code in lines["code"]]
    wrong = [name not in names for name, names in zip(found, allowed, strict=True)]
    return lines.with_columns(found=found, wrong=np.array(wrong)).filter(list(map(bool, allowed)))


def contradicted_share(data: Path, name: str, model: Predictor) -> float:
    lines = judged(data, name, model)
    return lines.filter("wrong")["dollars"].sum() / lines["dollars"].sum()


def main() -> None:
    if not os.environ.get("INKLEDGER_DATA"):
        sys.exit("INKLEDGER_DATA does not name a folder of evaluation data.")
    starter = builtin_model(BUDGET, Settings()).predictor
    print("| File | Dollars whose Object_Type contradicts the hidden code |\n|---|---|")
    for name in FILES:
        share = contradicted_share(Path(os.environ["INKLEDGER_DATA"]), name, starter)
        print(f"| {name} | {share:.1%} |")


if __name__ == "__main__":
    main()
