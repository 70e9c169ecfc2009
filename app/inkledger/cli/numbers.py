"""`inkledger predict numbers`, `train numbers` and `evaluate numbers`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from inkledger.cli.common import (
    ModelsOption,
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
from inkledger.errors import excerpt
from inkledger.files import protect_inputs
from inkledger.kinds import NUMBERS

LABELLED = "A folder or zip of pictures, with a labels.csv of file,label."
PatternOption = Annotated[
    str | None, typer.Option(metavar="REGEX", help=r"What every number looks like, as \d+\.\d.")
]
MinOption = Annotated[str | None, typer.Option("--min", metavar="N", help="The least it can be.")]
MaxOption = Annotated[str | None, typer.Option("--max", metavar="N", help="The most it can be.")]


def predict_numbers(
    paths: PathsArgument,
    pattern: PatternOption = None,
    least: MinOption = None,
    most: MaxOption = None,
    models: ModelsOption = None,
) -> None:
    """Read one handwritten number from each file. Prints file,text,confidence,uncertain,reason."""
    from inkledger.numbers.model.expected import Expected

    settings, expected = settings_for(models), Expected(pattern, least, most)
    model = load_current(NUMBERS, settings).predictor
    from inkledger.images.folders import File
    from inkledger.numbers.reading import read_number

    def row(file: File) -> tuple[list[Any], bool]:
        found = read_number(model, file.measured(settings).open(), expected)
        doubt = [str(found.uncertain).lower(), found.reason]
        return [found.text, f"{found.confidence:.4f}", *doubt], found.uncertain

    print_readings(paths, settings, ["text", "confidence", "uncertain", "reason"], row, iter)


def train_numbers(
    path: Annotated[
        Path | None, typer.Argument(help=f"{LABELLED} None: the built-in model.")
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(min=1, help="How long to learn. By default, 200 and one a picture."),
    ] = None,
    use: UseOption = False,
    models: ModelsOption = None,
) -> None:
    """Teach the number model your own writers, print its held-out scores and save it."""
    from inkledger.numbers.training.datasets import load_numbers
    from inkledger.numbers.training.train import is_number, train

    settings = settings_for(models)
    with progress_display() as progress:
        numbers = load_numbers(path, settings, progress) if path else None
        trained = train(numbers, steps, progress=progress)
    if numbers and (odd := [label for label in numbers.labels if not is_number(label)]):
        note(f"Left out labels that are not numbers, such as {excerpt(odd[0])}: {len(odd):,}.")
    note(f"Learned from {trained.training_data.size:,}: {trained.training_data.description}.")
    print_scores(trained)
    save_trained(NUMBERS, trained, settings, use=use)


def evaluate_numbers(
    path: Annotated[Path, typer.Argument(help=LABELLED)],
    pattern: PatternOption = None,
    least: MinOption = None,
    most: MaxOption = None,
    report: ReportOption = None,
    models: ModelsOption = None,
) -> None:
    """Score the current number model."""
    from inkledger.numbers.model.expected import Expected
    from inkledger.numbers.training.datasets import load_numbers
    from inkledger.numbers.training.evaluation import evaluate

    if report:
        protect_inputs(report, [path])
    settings, expected = settings_for(models), Expected(pattern, least, most)
    with progress_display() as progress:
        numbers = load_numbers(path, settings, progress)
    model = load_current(NUMBERS, settings)
    evaluation = evaluate(model.predictor, numbers, expected)
    title = f"Model {model.name} {model.version} on {numbers.source}"
    print_table(["Score", "Value"], evaluation.summary(), title)
    print_table(*evaluation.by_confidence())
    if report:
        from inkledger.reports.numbers import write_report

        write_report(report, title, evaluation)
        note(f"Wrote {report}")
