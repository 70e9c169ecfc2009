"""`inkledger predict digits`, `train digits` and `evaluate digits`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from inkledger.cli.common import (
    ModelsOption,
    NewModelsOption,
    ReportOption,
    UseOption,
    load_current,
    note,
    print_table,
    progress_display,
    save_trained,
    settings_for,
)
from inkledger.cli.pictures import PathsArgument, print_readings, print_scores
from inkledger.errors import InputError
from inkledger.files import protect_inputs
from inkledger.kinds import DIGITS

LABELLED = "A folder, zip or .npz of labelled digits."


def predict_digits(paths: PathsArgument, models: ModelsOption = None) -> None:
    """Read one handwritten digit from each file. Prints file,label,confidence."""
    settings = settings_for(models)
    model = load_current(DIGITS, settings).predictor
    from inkledger.digits.inks import Ink, ink_of
    from inkledger.digits.reading import read_inks

    def read(inks: list[Ink]) -> Iterator[tuple[list[Any], bool]]:
        found = read_inks(model, inks)
        for label, sure, doubt in zip(found.labels, found.confidence, found.uncertain, strict=True):
            yield [label if sure else "", f"{sure:.4f}"], doubt

    print_readings(paths, settings, ["label", "confidence"], partial(ink_of, limits=settings), read)


def train_digits(
    path: Annotated[
        Path | None, typer.Argument(help=f"{LABELLED} None: the built-in ones.")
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
    from inkledger.digits.training.tuning import FOLDS, KS, cross_validate

    settings = settings_for(models)
    with progress_display() as progress:
        digits, test = load_split(path, settings, progress) if path else (None, None)
    chosen: dict[str, Any] = {"k": k, "metric": metric, "alone": alone and recipe == "default"}
    if tune and digits:
        if not (errors := cross_validate(digits, [k] if k else KS)):
            raise InputError(f"{digits.source} has too few digits to cross-validate.")
        rows = [(k, wrong, f"{wrong / len(digits.labels):.2%}") for k, wrong in errors.items()]
        print_table(["k", "Errors", "Error rate"], rows, f"{FOLDS}-fold cross-validation")
        chosen["k"] = best = min(errors, key=errors.__getitem__)
        print(f"Chose k = {best}. Both metrics rank bitmaps alike, so only one was tried.\n")
    estimator = ESTIMATORS[recipe](**{name: value for name, value in chosen.items() if value})
    with progress_display() as progress:
        trained = train(estimator, digits, test, progress)

    note(f"Stored {trained.training_data.size:,} digits: {trained.training_data.description}.")
    print_scores(trained)
    save_trained(DIGITS, trained, settings, use=use)


def evaluate_digits(
    path: Annotated[Path, typer.Argument(help=LABELLED)],
    report: ReportOption = None,
    models: ModelsOption = None,
) -> None:
    """Score the current digit model. Given trainingDigits and testDigits, it uses the second."""
    from inkledger.digits.training.datasets import load_split
    from inkledger.digits.training.evaluation import evaluate

    if report:
        protect_inputs(report, [path])
    settings = settings_for(models)
    with progress_display() as progress:
        digits, test = load_split(path, settings, progress)
    model = load_current(DIGITS, settings)
    evaluation = evaluate(model.predictor, test or digits)
    title = f"Model {model.name} {model.version} on {evaluation.digits.source}"
    print_table(["Score", "Value"], evaluation.summary(), title)
    print_table(*evaluation.by_digit())
    if report:
        from inkledger.reports.digits import write_report

        write_report(report, title, model.predictor, evaluation)
        note(f"Wrote {report}")
