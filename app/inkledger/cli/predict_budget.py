"""`inkledger predict budget`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.common import ModelsOption, load_current, settings_for
from inkledger.cli.ledger_options import SheetOption
from inkledger.kinds import BUDGET

ROWS_A_WRITE = 10_000


def predict_budget(
    file: Annotated[Path, typer.Argument(help="A table whose columns are the model's fields.")],
    sheet: SheetOption = None,
    models: ModelsOption = None,
) -> None:
    """Print each row's id and its probability of every class."""
    from inkledger.budget.export import probabilities_csv
    from inkledger.ledger.reading.reader import read_table
    from inkledger.ledger.reading.rows import prediction_rows

    settings = settings_for(models)
    table = read_table(file, limits=settings, every_row=True, sheets=sheet or ())
    model = load_current(BUDGET, settings).predictor
    ids, rows = prediction_rows(table, model.schema, settings)
    names = range(len(rows)) if ids is None else ids
    header = probabilities_csv(model.schema, [], model.predict_proba([]))
    sys.stdout.buffer.write(header)
    for start in range(0, len(rows), ROWS_A_WRITE):
        part = slice(start, start + ROWS_A_WRITE)
        lines = probabilities_csv(model.schema, names[part], model.predict_proba(rows[part]))
        sys.stdout.buffer.write(lines[len(header) :])
