"""`inkledger classify`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import ModelsOption, load_current, note, progress_display, settings_for
from app.cli.ledger_options import (
    AmountOption,
    AnswersFromOption,
    DecimalOption,
    SheetOption,
    TextOption,
)
from app.files import protect_inputs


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
    from app.ledger.deliverable import write_labelled
    from app.ledger.job import Job
    from app.ledger.opening import Reading, sources_at
    from app.ledger.overview import summarise
    from app.ledger.overwriting import protect_answers
    from app.ledger.writing import check_output

    protect_inputs(output, [file, *(answers_from or ())])
    settings = settings_for(models)
    model = load_current("budget", settings)
    reading = Reading(amount or (), text or (), decimal, sheet or ())
    with progress_display() as progress:
        earlier = sources_at(answers_from or ())
        job = Job(sources_at([file]), reading, settings, earlier, progress=progress)
        (ledger,) = job.open(model.predictor)
        check_output(output, ledger.table, file)
        labelled = job.label(ledger, model.predictor)
        protect_answers(output, labelled, settings)
        written = write_labelled(output, labelled, model.named, review, progress)
    note("\n  ".join(summarise(labelled).sentences()))
    note(f"Model: {model.name} ({model.version}).")
    for path in written:
        print(f"Wrote {path}")
