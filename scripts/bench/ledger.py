"""Times `classify` and `compare`, as commands and as routes."""

import csv
import json
import random
from pathlib import Path

from inkledger.budget.learning.adapt import adapt
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import TEXT_FIELDS
from inkledger.catalog import builtin_model
from inkledger.kinds import BUDGET
from inkledger.settings import Settings

EXAMPLE = Path(__file__).parents[2] / "app" / "inkledger" / "web" / "examples" / "ledger.csv"
SALARY = "FTE Annual Salary"
CHICAGO_LINES = 39_181


def cases(bench) -> None:
    textbooks = ("--by", "School", "--matching", "textbook")
    bench.command("classify the example", "classify", EXAMPLE, "-o", bench.folder / "out.csv")
    bench.command("compare the example", "compare", EXAMPLE, *textbooks)
    report = ("--report", bench.folder / "out.html")
    bench.command("compare the example, with a report", "compare", EXAMPLE, *textbooks, *report)
    for route in ("classify", "compare"):
        bench.post(
            f"POST /budget/{route}, the example", f"/budget/{route}", content=EXAMPLE.read_bytes()
        )

    predictor = builtin_model(BUDGET, Settings()).predictor
    rows, shares = generate_rows(200, 1)
    answers = [{label: likeliest(given) for label, given in one.items()} for one in shares]
    bench.call("adapt to 200 answers", lambda: adapt(predictor, rows, answers))
    if bench.data:
        chicago(bench, answers)


def likeliest(given) -> str:
    return given if isinstance(given, str) else max(given, key=given.get)


def chicago(bench, answers) -> None:
    path = bench.data / "districts" / "chicago_positions_2019.csv"
    for name, *arguments in (
        ("classify Chicago to CSV", "classify", "-o", bench.folder / "out.csv"),
        ("classify Chicago to a workbook", "classify", "-o", bench.folder / "out.xlsx"),
        ("compare Chicago's 656 departments", "compare", "--by", "Department", "--format", "csv"),
    ):
        bench.command(name, *arguments, path, "--amount", SALARY, items=CHICAGO_LINES)

    typed = [{"line": 150 * index + 1, "labels": one} for index, one in enumerate(answers)]
    overview = {"format": "json", "review": 30}
    for route, name, options in (
        ("classify", "to CSV", {}),
        ("classify", "to JSON", overview),
        ("classify", "to JSON with 200 answers", overview | {"answers": json.dumps(typed)}),
        ("lines", "one class", {"class": "Teacher Compensation"}),
        ("compare", "656 departments", {"by": "Department"}),
    ):
        bench.post(
            f"POST /budget/{route}, Chicago, {name}",
            f"/budget/{route}",
            files={"files": (path.name, path.read_bytes())},
            data={"amount": SALARY, **options},
            items=CHICAGO_LINES,
        )


def large_cases(bench) -> None:
    path, lines = bench.folder / "million.csv", 1_000_000
    by_school = ("--by", "School", "--format", "csv")
    for name, *arguments in (
        ("classify a million varied lines to CSV", "classify", "-o", bench.folder / "out.csv"),
        ("compare a million varied lines", "compare", *by_school),
        ("compare a million varied lines, matching", "compare", *by_school, "--matching", "books"),
    ):
        if bench.wants(name) and not path.exists():
            write_varied_ledger(path, lines)
        bench.command(name, *arguments, path, items=lines, once=True)


def write_varied_ledger(path: Path, lines: int) -> None:
    """Nearly every line has a wording and a description of its own."""
    rows, _ = generate_rows(20_000, 2)
    phrases = sorted({row[field] for row in rows for field in TEXT_FIELDS if row.get(field)})
    chance = random.Random(0)
    schools = [f"School {number}" for number in range(300)]
    funds, accounts = chance.sample(phrases, 40), chance.sample(phrases, 2000)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["School", "Fund", "Account", "Description", "FTE", "Amount"])
        writer.writerows(
            [
                *map(chance.choice, (schools, funds, accounts)),
                " ".join(chance.sample(phrases, 2)),
                chance.choice(["", "0.5", "1"]),
                f"{chance.lognormvariate(7, 2):.2f}",
            ]
            for _ in range(lines)
        )
