"""`inkledger classify`."""

from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.common import ModelsOption
from inkledger.cli.ledger_options import AnswersFromOption, note_files, opened_books, with_structs
from inkledger.ledger.options import ReadOptions


@with_structs
def classify(
    file: Annotated[Path, typer.Argument(help="A ledger: CSV, TSV, XLSX, XLS or ODS.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A .csv or .xlsx file to write.")
    ],
    options: ReadOptions,
    review: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many lines get a review order.")
    ] = 200,
    answers_from: AnswersFromOption = None,
    models: ModelsOption = None,
) -> None:
    """Label every line of a ledger, and learn from any answers in it."""
    with opened_books([file], options, answers_from, models, output) as books:
        summary, written = books.classify(output, review)
    note_files([summary], books.model.named)
    for path in written:
        print(f"Wrote {path}")
