"""`inkledger predict budget`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.common import ModelsOption, load_current, settings_for
from inkledger.kinds import BUDGET
from inkledger.tables.source import Source

ROWS_A_WRITE = 10_000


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
