"""`inkledger predict budget`, `train budget` and `evaluate budget`."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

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
from inkledger.cli.ledger_options import file_named, with_structs
from inkledger.errors import InputError
from inkledger.files import protect_inputs
from inkledger.kinds import BUDGET
from inkledger.ledger.options import ReadOptions
from inkledger.listing import shown_score
from inkledger.progress import Progress
from inkledger.tables.source import Source, sources_at

if TYPE_CHECKING:
    from inkledger.budget.model.priors import Starter
    from inkledger.budget.training.evaluation import TrainingSet
    from inkledger.datasets.training import Training
    from inkledger.ledger.reading.opening import LedgerFile
    from inkledger.settings import Settings

ROWS_A_WRITE = 10_000

Recipe = Literal["default", "starter", "numeric", "classic", "forest", "interactions"]
Contender = StrEnum("Contender", "current starter default numeric classic forest interactions")
LabelsOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COL", help="A column to predict, in place of the nine. Repeatable."),
]
NumericOption = Annotated[
    list[str] | None, typer.Option(metavar="COL", help="A column of numbers to read. Repeatable.")
]


def predict_budget(
    file: Annotated[Path, typer.Argument(help="A table whose columns are the model's fields.")],
    sheet: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Read only this sheet. Repeat for several."),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The encoding of a text file, such as mac_roman."),
    ] = None,
    models: ModelsOption = None,
) -> None:
    """Print each row's id and its probability of every class."""
    from inkledger.budget.export import probabilities_csv
    from inkledger.budget.rows import ID
    from inkledger.datasets.prediction import as_rows, fields_to_predict

    settings = settings_for(models)
    model = load_current(BUDGET, settings).predictor
    fields = fields_to_predict(
        Source(file.name, file), model.schema, settings, sheets=sheet or (), encoding=encoding
    )
    header = probabilities_csv(model.schema, [], model.predict_proba([]))
    sys.stdout.buffer.write(header)
    for start in range(0, len(fields), ROWS_A_WRITE):
        rows = as_rows(fields.slice(start, ROWS_A_WRITE))
        names = [row.get(ID, position) for position, row in enumerate(rows, start)]
        lines = probabilities_csv(model.schema, names, model.predict_proba(rows))
        sys.stdout.buffer.write(lines[len(header) :])


@with_structs
def train_budget(
    options: ReadOptions,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Labelled or reviewed lines. None: the starter."),
    ] = None,
    recipe: Annotated[Recipe, typer.Option(help="The method to fit.")] = "default",
    labels: LabelsOption = None,
    numeric: NumericOption = None,
    use: UseOption = False,
    models: NewModelsOption = None,
) -> None:
    """Train a budget model, print its held-out scores and save it."""
    if files and recipe == "starter":
        raise InputError("The starter learns from no FILE. The default recipe adds yours to it.")
    if not files and (
        recipe not in ("default", "starter") or labels or numeric or options != ReadOptions()
    ):
        raise InputError("That recipe or choice of columns needs a FILE to train on.")

    from inkledger.budget.built_in import shipped_version
    from inkledger.budget.training.train import train
    from inkledger.datasets.training import gather

    settings = settings_for(models)
    with progress_display() as progress:
        if files:
            training = gather(
                opened(files, options, settings), labels=labels or (), numeric=numeric or ()
            )
            training_set = _training_set(training, settings, progress)
            trained = train(recipe, training_set, ", ".join(file.name for file in files), progress)
        else:
            trained = shipped_version()

    if trained.scores:
        title = "On a held-out fifth of the lines" if files else "Recorded on unread districts"
        print_table(
            ["Score", "Value"], [shown_score(*each) for each in trained.scores.items()], title
        )
    else:
        note("There are too few lines to hold any out for a score.")
    save_trained(BUDGET, trained, settings, use=use)


@with_structs
def evaluate_budget(
    options: ReadOptions,
    file: Annotated[Path, typer.Argument(help="Labelled or reviewed lines.")],
    recipe: Annotated[
        list[Contender] | None,
        typer.Option(
            help="A recipe to cross-validate, or the current model as it is. Repeatable.",
            show_default="current and default",
        ),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="COL", help="Leave out each value of a column in turn.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, max=100, help="Random folds, without --group.")] = 5,
    labels: LabelsOption = None,
    numeric: NumericOption = None,
    report: ReportOption = None,
    models: ModelsOption = None,
) -> None:
    """Score the current model, and cross-validate recipes beside it."""
    from inkledger.budget.training.evaluation import Folds
    from inkledger.budget.training.scoreboard import Scoreboard, flattery
    from inkledger.budget.training.train import was_taught
    from inkledger.datasets.training import gather
    from inkledger.store.version import read_version

    if report:
        protect_inputs(report, [file])
    settings = settings_for(models)
    names = list(dict.fromkeys(map(str, recipe))) if recipe else ["current", "default"]
    if (labels or numeric) and not recipe:
        names.remove("current")
    current = load_current(BUDGET, settings) if "current" in names else None
    if current and (labels or numeric):
        raise InputError("The current model has its own --labels and --numeric. Leave them out.")

    with progress_display() as progress:
        training = gather(
            opened([file], options, settings),
            labels=labels or (),
            numeric=numeric or (),
            group=group,
            schema=current.predictor.schema if current else None,
        )
        training_set = _training_set(training, settings, progress)
        if group:
            dealt = Folds.grouped(training.groups)
        else:
            dealt = Folds.random(training_set.targets, folds)
        scores = {}
        for name in names:
            if current and name == "current":
                scores[f"current ({current.name})"] = training_set.score(current.predictor)
            else:
                scores[name] = training_set.cross_validate(name, dealt, progress)

    if current:
        state, data = read_version(current.folder)[1], current.manifest.training_data
        if (taught := was_taught(state, data, training_set)).any():
            note(flattery(scores[f"current ({current.name})"], taught))
    scoreboard = Scoreboard(scores, dealt)
    for summary in scoreboard.tables():
        print_table(*summary)
    if report:
        from inkledger.reports.budget import write_report

        write_report(report, f"Budget models on {file.name}", scoreboard, training_set.rows)
        note(f"Wrote {report}")


def opened(files: Sequence[Path], options: ReadOptions, settings: "Settings") -> list["LedgerFile"]:
    from inkledger.ledger.reading.opening import open_files

    charts = list(filter(None, map(file_named, options.chart)))
    return open_files(sources_at(files), options, settings, charts)


def _training_set(training: "Training", settings: "Settings", progress: Progress) -> "TrainingSet":
    from inkledger.budget.model.targets import targets_of
    from inkledger.budget.training.evaluation import TrainingSet
    from inkledger.catalog import builtin_model

    note(training.description)
    starter = cache(lambda: cast("Starter", builtin_model(BUDGET, settings, progress).predictor))
    targets = targets_of(training.schema, training.answers)
    return TrainingSet(training.schema, training.rows, targets, starter)
