"""`inkledger compare`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from inkledger.cli.common import (
    ModelsOption,
    ReportOption,
    load_current,
    note,
    print_table,
    printable,
    progress_display,
    settings_for,
)
from inkledger.cli.ledger_options import (
    AmountOption,
    AnswersFromOption,
    DecimalOption,
    SheetOption,
    TextOption,
)
from inkledger.files import protect_inputs
from inkledger.kinds import BUDGET

if TYPE_CHECKING:
    from inkledger.ledger.shapes import Comparison

Format = Literal["table", "csv", "json"]


def compare(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="One or more ledgers.")],
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COL", help="The column of groups. Without it, each file is one."),
    ] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Keep only this group. Repeatable.")
    ] = None,
    amount: AmountOption = None,
    text: TextOption = None,
    label: Annotated[
        str, typer.Option(metavar="L", help="The label whose classes are compared.")
    ] = "Function",
    matching: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Keep only the lines with these words.")
    ] = None,
    subject: Annotated[
        str | None,
        typer.Option("--class", metavar="NAME", help="The class to give a verdict on."),
    ] = None,
    pupils: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Each group's name and pupil count.")
    ] = None,
    output_format: Annotated[Format, typer.Option("--format", help="How to print.")] = "table",
    report: ReportOption = None,
    answers_from: AnswersFromOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    models: ModelsOption = None,
) -> None:
    """Compare what schools, departments or files spend, with 90% ranges."""
    from inkledger.ledger.analysis.compare import Question
    from inkledger.ledger.core import LedgerRequest
    from inkledger.ledger.reading.opening import Reading, Source, sources_at

    if report:
        protect_inputs(report, [*files, *(answers_from or ()), *([pupils] if pupils else ())])
    settings = settings_for(models)
    model = load_current(BUDGET, settings)
    reading = Reading(amount or (), text or (), decimal, sheet or ())
    with progress_display() as progress:
        earlier = sources_at(answers_from or ())
        comparison = LedgerRequest(
            sources_at(files), reading, settings, earlier, progress=progress
        ).compare(
            model,
            Question(label, by or (), group or (), matching, subject),
            Source(pupils.name, pupils) if pupils else None,
        )
    for file in comparison.files:
        note("\n  ".join(file.sentences()))
    note(f"Model: {model.name} ({model.version}).")
    show(comparison, output_format, per_pupil=pupils is not None)
    for remark in comparison.notes:
        note(remark)
    if report:
        from inkledger.reports.compare import write_comparison

        write_comparison(report, comparison)
        note(f"Wrote {report}")


def show(comparison: Comparison, output_format: Format, *, per_pupil: bool) -> None:
    import msgspec

    from inkledger.ledger.analysis.compare import comparison_csv
    from inkledger.ledger.analysis.display import class_listing, wording_listing

    if output_format == "json":
        sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(comparison)) + b"\n")
    elif output_format == "csv":
        sys.stdout.buffer.write(comparison_csv(comparison, per_pupil=per_pupil).encode())
        for wording, name, _, amount in wording_listing(comparison).rows:
            note(f"Matched {wording}: {amount} {name}")
        if comparison.verdict:
            note(comparison.verdict)
    else:
        for listing in (wording_listing(comparison), class_listing(comparison)):
            if listing.rows:
                print_table(*listing)
        if comparison.verdict:
            print(printable(comparison.verdict))
