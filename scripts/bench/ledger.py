"""Times `classify`, `compare` and `changes`, as commands and as routes, and beside their peers."""

import itertools
import json
import random
from pathlib import Path

import joblib
import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import CLASSES, TEXT_FIELDS

EXAMPLE = Path(__file__).parents[2] / "app" / "inkledger" / "web" / "examples" / "ledger.csv"
PEERS = Path(__file__).with_name("ledger_peers.py")
SALARY = "FTE Annual Salary"
CHICAGO_LINES, MILLION = 39_181, 1_000_000
BY_SCHOOL = ("--by", "School", "--format", "csv")
# Some of its phrases could be revenue, which would be asked about.
VARIED_ROLES = ("--role=Fund=fund", "--role=Account=object", "--role=Description=description")


def cases(bench) -> None:
    textbooks = ("--by", "School", "--matching", "textbook")
    bench.command("classify the example", "classify", EXAMPLE, "-o", bench.folder / "out.csv")
    bench.command("compare the example", "compare", EXAMPLE, *textbooks)
    report = ("--report", bench.folder / "out.html")
    bench.command("compare the example, with a briefing", "compare", EXAMPLE, *textbooks, *report)
    for route in ("classify", "compare"):
        first_time(bench, f"POST /budget/{route}, the example", route, EXAMPLE.read_bytes(), {})
    if not bench.data:
        return

    path = bench.data / "districts" / "chicago_positions_2019.csv"
    for name, *arguments in (
        ("classify Chicago to CSV", "classify", "-o", bench.folder / "out.csv"),
        ("classify Chicago to a workbook", "classify", "-o", bench.folder / "out.xlsx"),
        ("compare Chicago's 656 departments", "compare", "--by", "Department", "--format", "csv"),
    ):
        bench.command(name, *arguments, path, "--amount", SALARY, items=CHICAGO_LINES)
    years = [path.with_name(f"petersburg_{year}.csv") for year in (2019, 2020)]
    bench.command("changes between Petersburg's two years", "changes", *years)

    page_steps(bench, "Chicago", path.read_bytes())
    page_steps(bench, "Chicago ten times over", renumbered_copies(path, 10))


def renumbered_copies(path: Path, count: int) -> bytes:
    """Each row gets an id of its own, since exact copies would be asked about."""
    rows = pl.concat([pl.read_csv(path, infer_schema=False)] * count)
    return rows.with_row_index("Id", 100_000).write_csv().encode()


def first_time(bench, name: str, route: str, content: bytes, options: dict) -> None:
    """Under a new name each time, so that the server has not kept the ledger."""
    names = (f"{number}.csv" for number in itertools.count())

    def send() -> None:
        files = {"files": (next(names), content)}
        bench.http.post(f"/budget/{route}", files=files, data=options).raise_for_status()

    bench.call(name, send)


def page_steps(bench, title: str, content: bytes) -> None:
    """The requests that the page makes: the first with the file, and the rest with its digest."""
    if not bench.wants(f"POST {title}"):
        return
    overview = {"amount": SALARY, "format": "json", "review": 30}
    first_time(bench, f"POST {title}, first totals", "classify", content, overview)
    sent = bench.http.post("/budget/classify", files={"files": ("a.csv", content)}, data=overview)
    kept = {"amount": SALARY, "kept": f"{sent.headers['X-Ledger-Digests']}:a.csv"}

    def post(route: str, **options) -> None:
        bench.http.post(f"/budget/{route}", params=kept | options).raise_for_status()

    bench.call(f"POST {title}, a bar's lines", lambda: post("lines"))
    bench.call(f"POST {title}, 656 departments", lambda: post("compare", by="Department"))
    classes = itertools.cycle(CLASSES["Function"])

    def answer() -> None:
        answers = [{"line": 1, "labels": {"Function": next(classes)}}]
        post("classify", **overview, answers=json.dumps(answers))

    bench.call(f"POST {title}, totals after an answer", answer)


def large_cases(bench) -> None:
    output = bench.folder / "out.csv"
    if bench.data and bench.wants("register"):
        register = bench.folder / "register.csv"
        write_register(register, bench.data / "districts" / "troy_checks_2025.csv", MILLION)
        model = fit_peer_model(bench.folder / "peer.joblib")
        whole = {"items": MILLION}
        bench.command(
            "register: compare", "compare", register, *BY_SCHOOL, "--year", "all", **whole
        )
        bench.python(
            "register: pandas and scikit-learn", "-P", PEERS, "pandas_compare", register, model
        )
        bench.python("register: Polars, sums with no labels", "-P", PEERS, "polars_sums", register)
        bench.command("register: changes", "changes", register, *BY_SCHOOL, **whole)
        classify = ("classify", register, "--year", "all", "-o", output)
        bench.command("register: classify to CSV", *classify, once=True, **whole)
        copy = ("-P", PEERS, "polars_copy", output, bench.folder / "copy.csv")
        bench.python("register: Polars reads and writes that CSV", *copy)

    path, output = bench.folder / "varied.csv", bench.folder / "varied-out.csv"
    for name, *arguments in (
        ("classify a million varied lines to CSV", "classify", "-o", output),
        ("compare a million varied lines", "compare", *BY_SCHOOL),
        ("compare a million varied lines, matching", "compare", *BY_SCHOOL, "--matching", "books"),
    ):
        if bench.wants(name) and not path.exists():
            write_varied_ledger(path, MILLION)
        bench.command(name, *arguments, path, *VARIED_ROLES, items=MILLION, once=True)


def write_register(path: Path, checks: Path, lines: int, wordings: int = 18_600) -> None:
    """A real check register resampled over 40 schools and two years.

    It has few wordings of its own, so its descriptions are shuffled among its lines to make more.
    """
    chance = np.random.default_rng(0)
    real = pl.read_csv(checks, infer_schema=False).drop("Fiscal Year")
    kinds = ["Fund", "Fund Name", "Vendor Name", "Function Code", "Account", "Description"]
    mixed = real[chance.integers(len(real), size=8 * wordings)].with_columns(
        real["Description"][chance.integers(len(real), size=8 * wordings)]
    )
    pool = mixed.unique(kinds, maintain_order=True).head(wordings)
    pool[chance.integers(len(pool), size=lines)].with_columns(
        pl.Series("Fiscal Year", chance.choice(["FY24", "FY25"], lines)),
        pl.Series("School", chance.choice([f"School {n}" for n in range(40)], lines)),
        pl.col("Issue Date").str.head(10),
        (pl.col("Amount").cast(pl.Float64) * chance.uniform(0.5, 1.5, lines)).round(2),
    ).write_csv(path, float_precision=2)


def fit_peer_model(path: Path) -> Path:
    rows, shares = generate_rows(3000, 1)
    texts = [" ".join(row.get(field) or "" for field in TEXT_FIELDS) for row in rows]
    given = [one["Function"] for one in shares]
    classes = [one if isinstance(one, str) else max(one, key=one.get) for one in given]
    joblib.dump(make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(texts, classes), path)
    return path


def write_varied_ledger(path: Path, lines: int) -> None:
    """Nearly every line has a wording and a description of its own."""
    rows, _ = generate_rows(20_000, 2)
    phrases = sorted({row[field] for row in rows for field in TEXT_FIELDS if row.get(field)})
    chance = random.Random(0)
    pl.DataFrame(
        {
            "School": chance.choices([f"School {number}" for number in range(300)], k=lines),
            "Fund": chance.choices(chance.sample(phrases, 40), k=lines),
            "Account": chance.choices(chance.sample(phrases, 2000), k=lines),
            "Description": [" ".join(chance.sample(phrases, 2)) for _ in range(lines)],
            "FTE": chance.choices([None, "0.5", "1"], k=lines),
            "Amount": [f"{chance.lognormvariate(7, 2):.2f}" for _ in range(lines)],
        }
    ).write_csv(path)
