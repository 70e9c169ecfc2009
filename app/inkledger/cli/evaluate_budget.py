"""`inkledger evaluate budget`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.budget_options import LabelsOption, NumericOption, opened, training_set_of
from inkledger.cli.common import (
    ModelsOption,
    ReportOption,
    load_current,
    note,
    print_table,
    progress_display,
    settings_for,
)
from inkledger.cli.ledger_options import with_structs
from inkledger.errors import InputError
from inkledger.files import protect_inputs
from inkledger.kinds import BUDGET
from inkledger.ledger.options import ReadOptions

Contender = StrEnum("Contender", "current starter default numeric classic forest interactions")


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
        training_set = training_set_of(training, settings, progress)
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
