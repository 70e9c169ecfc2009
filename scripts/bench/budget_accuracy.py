"""The budget models' accuracy: `python -m scripts.bench.budget_accuracy [--starter] [--record]`."""

import argparse
import json
import os
import sys
from pathlib import Path

import numpy as np

from inkledger.budget.built_in import SCORES
from inkledger.budget.model.targets import targets_of
from inkledger.budget.training.evaluation import Folds, TrainingSet
from inkledger.budget.training.metrics import Scores
from inkledger.catalog import builtin_model
from inkledger.datasets.training import gather
from inkledger.kinds import BUDGET
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.reading.opening import open_files
from inkledger.limits import Limits
from inkledger.settings import Settings
from inkledger.tables.source import sources_at

DISTRICTS = "ABCDEFG"
# The vocabulary was written, and every design chosen, without reading these districts' rows.
UNREAD = "DE"
RECIPES = ("default", "classic")
MEASURES = ("log_loss", "accuracy", "calibration_error")


def labelled_districts(data: Path, starter) -> tuple[TrainingSet, np.ndarray]:
    sources = sources_at([data / "budget" / "labelled_4050.csv"])
    training = gather(open_files(sources, ReadOptions(), Limits()), group="District")
    targets = targets_of(training.schema, training.answers)
    trial = TrainingSet(training.schema, training.rows, targets, lambda: starter)
    return trial, np.array(training.groups)


def measures(scores: Scores) -> dict[str, float]:
    summary = scores.summary()
    by_label = np.mean([label.calibration_error for label in scores.labels.values()])
    return {name: summary[name] for name in MEASURES} | {
        "calibration_error_by_label": float(by_label),
        "function_accuracy": scores.labels["Function"].accuracy,
    }


def mean_over(names: str, scores: Scores, districts: np.ndarray) -> dict[str, float]:
    each = [measures(scores.subset(districts == name)) for name in names]
    return {key: round(float(np.mean([one[key] for one in each])), 4) for key in each[0]}


def unread_scores(trial: TrainingSet, districts: np.ndarray) -> dict[str, float]:
    """What the starter's manifest records."""
    mean = mean_over(UNREAD, trial.score(trial.starter()), districts)
    return {name: round(mean[name], 3) for name in (*MEASURES, "function_accuracy")}


def print_row(model: str, rows: str, figures: dict[str, float]) -> None:
    print(f"| {model} | {rows} |", *(f"{figure:.3f} |" for figure in figures.values()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starter", action="store_true", help="score the starter alone")
    parser.add_argument("--record", action="store_true", help=f"rewrite {SCORES.name}")
    options = parser.parse_args()
    if not os.environ.get("INKLEDGER_DATA"):
        sys.exit("INKLEDGER_DATA does not name a folder of evaluation data.")
    starter = builtin_model(BUDGET, Settings()).predictor
    trial, districts = labelled_districts(Path(os.environ["INKLEDGER_DATA"]), starter)
    if options.record:
        SCORES.write_text(json.dumps(unread_scores(trial, districts), indent=2) + "\n")

    print("| Model | Rows | Log loss | Accuracy | Calibration | By label | Function accuracy |")
    print("|---" * 7 + "|")
    for recipe in ("starter", *(() if options.starter else RECIPES)):
        if recipe != "starter":
            random = trial.cross_validate(recipe, Folds.random(trial.targets, 5))
            print_row(recipe, "random 5-fold", measures(random))
        left_out = trial.cross_validate(recipe, Folds.grouped(districts.tolist()))
        for names in (*DISTRICTS, UNREAD, DISTRICTS):
            print_row(recipe, f"{', '.join(names)} left out", mean_over(names, left_out, districts))


if __name__ == "__main__":
    main()
