"""Scores labels against real files' own account codes, by dollars, and renames their schools.

INKLEDGER_DATA=DIR python -m scripts.bench.label_accuracy [--errors]
"""

import os
import sys
from itertools import cycle
from pathlib import Path

import numpy as np
import polars as pl

from inkledger.budget.taxonomy import STATUS
from inkledger.catalog import builtin_model
from inkledger.kinds import BUDGET
from inkledger.ledger.charts.library import chart_of
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import EVIDENCE, Role
from inkledger.ledger.reading.opening import read_ledgers
from inkledger.ledger.review.agreement import OPERATING
from inkledger.ledger.review.labelling import label, prepare
from inkledger.limits import Limits
from inkledger.settings import Settings
from inkledger.tables.source import Source

CODED = {
    "petersburg_2019.csv": {},
    "petersburg_2020.csv": {},
    "dayton_2024.csv": {"amount": ("2022-2023 Actual",)},
    "troy_checks_2025.csv": {},
    "san_francisco_2022.csv": {},
}
# Each file with its options, its column of places, and what only its schools' names hold.
NAMED = {
    "chicago_positions_2019.csv": (
        {"amount": ("FTE Annual Salary",)},
        "Department",
        r"\b(School|Academy|HS|ES|Elementary|High)$",
    ),
    "new_york_district_5.csv": ({"year": "2022"}, "location_code", "."),
}
AWKWARD_NAMES = (
    *("Christian Fenger Academy", "National Teachers Academy", "Lincoln", "Bond Elementary"),
    *("Health Sciences High School", "Austin College and Career Academy", "School of the Arts"),
    *("Nurse Middle School", "Capital Prep", "Lane Tech HS", "Law and Government Magnet"),
)
CODE_OF_LABEL = {"Use": "function", "Object_Type": "object"}


def read(content: Path | pl.DataFrame, **options):
    is_path = isinstance(content, Path)
    source = (
        Source(content.name, content) if is_path else Source("a.csv", content.write_csv().encode())
    )
    return read_ledgers([source], ReadOptions(**options), Limits())[0]


def as_words(ledger, words: pl.DataFrame, roles):
    """The ledger's amounts beside other words, with no chart to go by."""
    lines = words.with_columns(Amount=ledger.lines["cents"] / 100)
    given = tuple(f"{name}={role}" for name, role in zip(words.columns, roles, strict=True))
    found = read(lines, role=given, chart=("none",), amount=("Amount",), year="all")
    assert len(found) == len(ledger), "The reader left out lines once their codes were gone."
    return found


def without_codes(ledger):
    """Only the file's own words, or None if it has none."""
    roles = {column.name: column.role for column in ledger.plan.columns if column.role in EVIDENCE}
    words = ledger.cells.select(pl.col(list(roles)).str.replace(r"^[A-Z]?[\d. -]*\d[ -]*|^\d", ""))
    words = words.select(column for column in words if column.str.contains("[A-Za-z]{3}").any())
    return as_words(ledger, words, map(roles.get, words.columns)) if words.width else None


def with_titles(ledger):
    """The chart's titles in place of the codes."""
    roles = [role.value for role in EVIDENCE if role in ledger.lines and ledger.lines[role].count()]
    return as_words(ledger, ledger.lines.select(roles), roles)


def judged(coded, shown, model) -> pl.DataFrame:
    """A row for each line and label of which the line's code says something."""
    labelled, chart = label(prepare([shown], model)), chart_of(coded.plan.coding)
    codes = coded.lines.select(pl.col("^.*_code$").name.map(lambda name: name[: -len("_code")]))
    said = [role for role in EVIDENCE if role in shown.lines]
    lines = codes.select(codes=pl.struct(pl.all())).with_columns(
        words=shown.lines.select(
            pl.concat_str(said, separator=" / ", ignore_nulls=True)
        ).to_series(),
        cents=coded.lines["cents"],
    )
    found = []
    for name, role in CODE_OF_LABEL.items():
        classes = labelled.spending(name)
        chosen = pl.Series(classes.names)[classes.of_wording[labelled.of_line[0]]]
        sums = lines.with_columns(chosen=chosen).group_by("codes", "words", "chosen").sum()
        for line, words, choice, cents in sums.iter_rows():
            allowed = chart.classes({role: line.get(role)}).get(name)
            # Debt and building have no class under these labels.
            if allowed and OPERATING in chart.classes(line).get(STATUS, [OPERATING]):
                wrong = choice not in allowed
                found.append((name, line[role], words, choice, abs(cents) / 100, wrong))
    return pl.DataFrame(
        found, ["label", "code", "words", "chosen", "dollars", "wrong"], orient="row"
    )


def contradicted(coded, shown, model) -> dict[str, float]:
    """Under each label, the share of the dollars whose class their code rules out."""
    share = pl.col("dollars").filter("wrong").sum() / pl.col("dollars").sum()
    return dict(judged(coded, shown, model).group_by("label").agg(share).rows())


def changed_by_names(path: Path, model) -> tuple[int, float]:
    """How many lines are a school's, and the share of their labels that a new name changes."""
    options, column, pattern = NAMED[path.name]
    rows = pl.read_csv(path, infer_schema=False)
    schools = rows[column].filter(rows[column].str.contains(pattern)).unique().sort()
    renamed = rows.with_columns(pl.col(column).replace(dict(zip(schools, cycle(AWKWARD_NAMES)))))
    ledgers = [read(each, role=(f"{column}={Role.PLACE}",), **options) for each in (rows, renamed)]
    results = [label(prepare([ledger], model)) for ledger in ledgers]
    before, after = (result.classes[result.of_line[0]] for result in results)
    is_school = ledgers[0].cells[column].is_in(schools.to_list()).to_numpy()
    return int(is_school.sum()), float(np.mean((before != after)[is_school]))


def data_and_model():
    if not os.environ.get("INKLEDGER_DATA"):
        sys.exit("INKLEDGER_DATA must name the folder of evaluation data.")
    return Path(os.environ["INKLEDGER_DATA"]), builtin_model(BUDGET, Settings()).predictor


def print_table(headers: str, rows) -> None:
    print(f"| {headers} |\n|{'---|' * len(headers.split('|'))}")
    print("".join(f"| {' | '.join(row)} |\n" for row in rows))


def main() -> None:
    data, model = data_and_model()
    rows = []
    for name, options in CODED.items():
        ledger = read(data / "districts" / name, **options)
        ways = [ledger, with_titles(ledger), without_codes(ledger)]
        shares = [contradicted(ledger, shown, model) if shown else {} for shown in ways]
        cells = [each.get(label) for label in CODE_OF_LABEL for each in shares]
        rows.append([name, *("no words" if cell is None else f"{cell:.1%}" for cell in cells)])
        if "--errors" in sys.argv:
            wrong = judged(ledger, ways[2] or ways[1], model).filter("wrong").drop("wrong")
            largest = wrong.group_by(pl.exclude("dollars")).sum().top_k(20, by="dollars")
            print(name, *largest.sort("label", "dollars").rows(), "", sep="\n")
    print_table(
        "File | `Use`: codes | titles | words | `Object_Type`: codes | titles | words", rows
    )
    changes = {name: changed_by_names(data / "districts" / name, model) for name in NAMED}
    print_table(
        "File | Schools' lines | Labels changed by a new name",
        [[name, f"{lines:,}", f"{share:.2%}"] for name, (lines, share) in changes.items()],
    )


if __name__ == "__main__":
    main()
