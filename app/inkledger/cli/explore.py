"""`inkledger explore`"""

from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.budget_options import LabelsOption
from inkledger.cli.common import ReportOption, note, print_table, progress_display, settings_for
from inkledger.cli.ledger_options import DecimalOption, SheetOption, TextOption
from inkledger.files import protect_inputs


def explore(
    file: Annotated[Path, typer.Argument(help="A ledger or a file of labelled lines.")],
    labels: LabelsOption = None,
    text: TextOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    report: ReportOption = None,
) -> None:
    """Summarise a file's columns, amounts, classes and commonest words."""
    from inkledger.ledger.analysis import exploring
    from inkledger.ledger.reading.reader import read_table

    if report:
        protect_inputs(report, [file])
    with progress_display() as progress:
        table = read_table(
            file,
            limits=settings_for(None),
            progress=progress,
            sheets=sheet or (),
            with_revenue=True,
        )
    exploration = exploring.explore(table, labels or (), text or (), decimal)
    for summary in exploration.tables():
        print_table(*summary)
    for reason, count in table.set_aside_counts().items():
        note(f"Rows set aside: {count:,} ({reason}).")
    if report:
        from inkledger.reports.explore import write_report

        write_report(report, exploration)
        note(f"Wrote {report}")
