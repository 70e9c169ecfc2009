"""What `train budget` and `evaluate budget` share."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Annotated, cast

import typer

from inkledger.cli.common import note
from inkledger.kinds import BUDGET
from inkledger.progress import Progress

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from inkledger.budget.model.priors import Starter
    from inkledger.budget.training.evaluation import TrainingSet
    from inkledger.ledger.review.lessons import Training
    from inkledger.settings import Settings
    from inkledger.tables.table import Table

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
    from inkledger.ledger.reading.reader import read_table

    return read_table(
        file, limits=settings, progress=progress, sheets=sheets or (), with_revenue=bool(labels)
    )


def training_set_of(
    tables: Sequence[Table], training: Training, settings: Settings, progress: Progress
) -> TrainingSet:
    from inkledger.budget.model.targets import targets_of
    from inkledger.budget.training.evaluation import TrainingSet
    from inkledger.catalog import builtin_model
    from inkledger.ledger.review.training_files import describe

    note(describe(tables, training))
    starter = cache(lambda: cast("Starter", builtin_model(BUDGET, settings, progress).predictor))
    targets = targets_of(training.schema, training.answers)
    return TrainingSet(training.schema, training.rows, targets, starter)
