"""`inkledger explore`"""

from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.budget import LabelsOption, opened
from inkledger.cli.common import ReportOption, note, print_table, settings_for
from inkledger.cli.ledger_options import with_structs
from inkledger.files import protect_inputs
from inkledger.ledger.options import ReadOptions


@with_structs
def explore(
    options: ReadOptions,
    file: Annotated[Path, typer.Argument(help="A ledger or a file of labelled lines.")],
    labels: LabelsOption = None,
    report: ReportOption = None,
) -> None:
    """Summarise a file's columns, amounts, classes and commonest words."""
    from inkledger.datasets import exploring

    if report:
        protect_inputs(report, [file])
    (ledger,) = opened([file], options, settings_for(None))
    exploration = exploring.explore(ledger, labels or ())
    for summary in exploration.tables():
        print_table(*summary)
    if exploration.left_out:
        note(f"Rows set aside: {exploration.left_out}.")
    if report:
        from inkledger.reports.explore import write_report

        write_report(report, exploration)
        note(f"Wrote {report}")
