"""Times the budget models: building, training and predicting, from Python and as commands."""

import csv
from functools import partial
from itertools import cycle

from inkledger.budget.learning.recipes import Recipe
from inkledger.budget.model.explain import explain
from inkledger.budget.model.features import Lines
from inkledger.budget.model.recipes import CLASSIC, DEFAULT
from inkledger.budget.model.targets import targets_of
from inkledger.budget.starter.generate import generate_rows
from inkledger.budget.taxonomy import CLASSES, STANDARD
from inkledger.catalog import builtin_model
from inkledger.kinds import BUDGET
from inkledger.settings import Settings

TRAINING_ROWS = 4_050
BATCH = 10_000
MANY_ROWS = 400_000


def cases(bench) -> None:
    starter = builtin_model(BUDGET, Settings()).predictor
    rows, answers = generate_rows(TRAINING_ROWS, seed=1)
    lines, targets = Lines(STANDARD, rows), targets_of(STANDARD, answers)
    fresh, _ = generate_rows(BATCH, seed=2)  # Far more different cells than a model remembers.
    predicting(bench, "starter", lambda: starter, fresh)
    for recipe in (DEFAULT, *CLASSIC):
        predicting(
            bench, recipe, partial(Recipe(recipe).fit, lines, targets, lambda: starter), fresh
        )
    for name, words in (("repeated", 20), ("all different", 10**9)):
        texts = [{"text": f"classroom supplies {at % words}"} for at in range(BATCH)]
        bench.call(f"starter, cells {name}", partial(starter.predict_proba, texts), items=BATCH)
    some = fresh[:100]
    probabilities = starter.predict_proba(some)
    bench.call("explain 100 rows", lambda: explain(starter, some, probabilities), items=len(some))
    long = [{"text": " ".join(map(str, fresh[at : at + 60]))[:10_000]} for at in range(300)]
    of_long = starter.predict_proba(long)
    bench.call("predict 3 MB of long rows", lambda: starter.predict_proba(long))
    bench.call("explain 3 MB of long rows", lambda: explain(starter, long, of_long))

    labelled = generated_file(bench, TRAINING_ROWS)
    if bench.data:
        labelled = bench.data / "budget" / "labelled_4050.csv"
    saved = ("--models", bench.folder / "budget models")
    report = ("--report", bench.folder / "out.html")
    bench.command("train on 4,050 rows", "train", "budget", labelled, *saved, once=True)
    bench.command("predict budget, 10 rows", "predict", "budget", generated_file(bench, 10))
    bench.command("predict budget, 4,050 rows", "predict", "budget", labelled, items=TRAINING_ROWS)
    bench.command(
        "evaluate 4,050 rows, with a report", "evaluate", "budget", labelled, *report, once=True
    )
    bench.command("explore 4,050 rows", "explore", labelled)
    bench.command("explore 4,050 rows, with a report", "explore", labelled, *report)


def predicting(bench, recipe: str, build, rows) -> None:
    batch, single = f"{recipe} recipe, {len(rows):,} rows", f"{recipe} recipe, one row"
    if bench.wants(batch) or bench.wants(single):
        predictor, each = build(), cycle(rows)
        bench.call(batch, lambda: predictor.predict_proba(rows), items=len(rows))
        bench.call(single, lambda: predictor.predict_proba([next(each)]))


def large_cases(bench) -> None:
    path = generated_file(bench, MANY_ROWS)
    saved = ("--models", bench.folder / "large budget models")
    for name, *arguments in (
        ("train on 400,000 rows", "train", "budget", path, *saved),
        ("predict budget, 400,000 rows", "predict", "budget", path, *saved),
        ("explore 400,000 rows", "explore", path),
    ):
        bench.command(name, *arguments, items=MANY_ROWS, once=True)


def generated_file(bench, count: int):
    path = bench.folder / f"budget-{count}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*STANDARD.text, *STANDARD.numeric, *CLASSES])
        writer.writeheader()
        writer.writerows(map(dict.__or__, *generate_rows(count, seed=3)))
    return path
