"""`inkledger train digits`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from inkledger.cli.common import (
    NewModelsOption,
    UseOption,
    note,
    print_table,
    progress_display,
    save_trained,
    settings_for,
)
from inkledger.errors import InputError
from inkledger.kinds import DIGITS
from inkledger.listing import shown_score

if TYPE_CHECKING:
    from inkledger.digits.training.datasets import Dataset


def train_digits(
    path: Annotated[
        Path | None,
        typer.Argument(help="A folder, zip or .npz of labelled digits. None: the built-in ones."),
    ] = None,
    recipe: Annotated[
        Literal["default", "classic"],
        typer.Option(help="A learned distance, or raw pixels and a majority vote."),
    ] = "default",
    alone: Annotated[bool, typer.Option("--alone", help="Leave the built-in digits out.")] = False,
    k: Annotated[int | None, typer.Option("--k", min=1, help="How many neighbours count.")] = None,
    metric: Annotated[
        Literal["euclidean", "manhattan"] | None, typer.Option(help="Classic recipe only.")
    ] = None,
    tune: Annotated[
        bool, typer.Option("--tune", help="Classic recipe only: cross-validate k.")
    ] = False,
    use: UseOption = False,
    models: NewModelsOption = None,
) -> None:
    """Train a digit model, print its held-out scores and save it."""
    if recipe != "classic" and (tune or metric):
        raise InputError("--tune and --metric belong to --recipe classic.")
    if path is None and (alone or recipe == "classic"):
        raise InputError("--alone and --recipe classic need a PATH of digits to train on.")

    from inkledger.digits.estimators import ESTIMATORS
    from inkledger.digits.training.datasets import load_split
    from inkledger.digits.training.train import train

    settings = settings_for(models)
    with progress_display() as progress:
        digits, test = load_split(path, settings, progress) if path else (None, None)
    chosen: dict[str, Any] = {"k": k, "metric": metric, "alone": alone and recipe == "default"}
    if tune and digits:
        chosen["k"] = _tune(digits, k)
    estimator = ESTIMATORS[recipe](**{name: value for name, value in chosen.items() if value})
    with progress_display() as progress:
        trained = train(estimator, digits, test, progress)

    note(f"Stored {trained.training_data.size:,} digits: {trained.training_data.description}.")
    if trained.scores:
        print_table(["Score", "Value"], [shown_score(*score) for score in trained.scores.items()])
    else:
        note("There are too few digits to hold any out for a score.")
    save_trained(DIGITS, trained, settings, use=use)


def _tune(digits: Dataset, k: int | None) -> int:
    from inkledger.digits.training.tuning import FOLDS, KS, cross_validate

    trials = cross_validate(digits, [k] if k else KS)
    best = min(trials).k
    rows = [(each.k, each.errors, f"{each.errors / len(digits.labels):.2%}") for each in trials]
    print_table(["k", "Errors", "Error rate"], rows, f"{FOLDS}-fold cross-validation")
    print(f"Chose k = {best}. Both metrics rank bitmaps alike, so only one was tried.\n")
    return best
