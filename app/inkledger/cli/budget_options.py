"""What `train budget`, `evaluate budget` and `explore` share."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Annotated, cast

import typer

from inkledger.cli.common import note
from inkledger.cli.ledger_options import file_named
from inkledger.kinds import BUDGET
from inkledger.progress import Progress
from inkledger.tables.source import sources_at

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from inkledger.budget.model.priors import Starter
    from inkledger.budget.training.evaluation import TrainingSet
    from inkledger.datasets.training import Training
    from inkledger.ledger.options import ReadOptions
    from inkledger.ledger.reading.opening import LedgerFile
    from inkledger.settings import Settings

LabelsOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COL", help="A column to predict, in place of the nine. Repeatable."),
]
NumericOption = Annotated[
    list[str] | None, typer.Option(metavar="COL", help="A column of numbers to read. Repeatable.")
]


def opened(files: Sequence[Path], options: ReadOptions, settings: Settings) -> list[LedgerFile]:
    from inkledger.ledger.reading.opening import open_files

    charts = list(filter(None, map(file_named, options.chart)))
    return open_files(sources_at(files), options, settings, charts)


def training_set_of(training: Training, settings: Settings, progress: Progress) -> TrainingSet:
    from inkledger.budget.model.targets import targets_of
    from inkledger.budget.training.evaluation import TrainingSet
    from inkledger.catalog import builtin_model

    note(training.description)
    starter = cache(lambda: cast("Starter", builtin_model(BUDGET, settings, progress).predictor))
    targets = targets_of(training.schema, training.answers)
    return TrainingSet(training.schema, training.rows, targets, starter)
