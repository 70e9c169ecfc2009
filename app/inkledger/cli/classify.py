"""`inkledger classify`."""

from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.common import ModelsOption, load_current, note, progress_display, settings_for
from inkledger.cli.ledger_options import (
    AmountOption,
    AnswersFromOption,
    DecimalOption,
    SheetOption,
    TextOption,
)
from inkledger.files import protect_inputs
from inkledger.kinds import BUDGET


def classify(
    file: Annotated[Path, typer.Argument(help="A ledger: CSV, TSV, XLSX, XLS or ODS.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A .csv or .xlsx file to write.")
    ],
    amount: AmountOption = None,
    text: TextOption = None,
    review: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many lines get a review order.")
    ] = 200,
    answers_from: AnswersFromOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    models: ModelsOption = None,
) -> None:
    """Label every line of a ledger, and learn from any answers in it."""
    from inkledger.ledger.core import LedgerRequest
    from inkledger.ledger.reading.opening import Reading, sources_at

    protect_inputs(output, [file, *(answers_from or ())])
    settings = settings_for(models)
    model = load_current(BUDGET, settings)
    reading = Reading(amount or (), text or (), decimal, sheet or ())
    with progress_display() as progress:
        earlier = sources_at(answers_from or ())
        request = LedgerRequest(sources_at([file]), reading, settings, earlier, progress=progress)
        summary, written = request.classify(model, output, review)
    note("\n  ".join(summary.sentences()))
    note(f"Model: {model.name} ({model.version}).")
    for path in written:
        print(f"Wrote {path}")
