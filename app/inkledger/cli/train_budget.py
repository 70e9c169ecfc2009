"""`inkledger train budget`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from inkledger.cli.budget_options import LabelsOption, NumericOption, opened, training_set_of
from inkledger.cli.common import (
    NewModelsOption,
    UseOption,
    note,
    print_table,
    progress_display,
    save_trained,
    settings_for,
)
from inkledger.cli.ledger_options import with_structs
from inkledger.errors import InputError
from inkledger.kinds import BUDGET
from inkledger.ledger.options import ReadOptions
from inkledger.listing import shown_score

Recipe = Literal["default", "starter", "numeric", "classic", "forest", "interactions"]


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
            training_set = training_set_of(training, settings, progress)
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
