"""What `train budget` and `evaluate budget` share."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import note
from app.progress import Progress

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from app.budget.evaluation import Trial
    from app.ledger.table import Table
    from app.ledger.training import Training
    from app.settings import Settings

LabelsOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COL", help="A column to predict, in place of the nine. Repeatable."),
]
NumericOption = Annotated[
    list[str] | None, typer.Option(metavar="COL", help="A column of numbers to read. Repeatable.")
]


def read_labelled(
    file: Path,
    labels: list[str] | None,
    sheets: list[str] | None,
    settings: Settings,
    progress: Progress,
) -> Table:
    """The nine labels are about spending, but a user's own may describe revenue too."""
    from app.ledger.reading import read_table

    return read_table(
        file, limits=settings, progress=progress, sheets=sheets or (), with_revenue=bool(labels)
    )


def trial_of(
    tables: Sequence[Table], training: Training, settings: Settings, progress: Progress
) -> Trial:
    from app.budget.evaluation import Trial
    from app.budget.targets import targets_of
    from app.catalog import builtin_model
    from app.ledger.training_files import describe

    note(describe(tables, training))
    starter = cache(lambda: builtin_model("budget", settings, progress).predictor)
    targets = targets_of(training.schema, training.answers)
    return Trial(training.schema, training.rows, targets, starter)
