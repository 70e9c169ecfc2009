"""`inkledger evaluate digits`"""

from pathlib import Path
from typing import Annotated

import typer

from inkledger.cli.common import (
    ModelsOption,
    ReportOption,
    load_current,
    note,
    print_table,
    progress_display,
    settings_for,
)
from inkledger.files import protect_inputs
from inkledger.kinds import DIGITS


def evaluate_digits(
    path: Annotated[Path, typer.Argument(help="A folder, zip or .npz of labelled digits.")],
    report: ReportOption = None,
    models: ModelsOption = None,
) -> None:
    """Score the current digit model. Given trainingDigits and testDigits, it uses the second."""
    from inkledger.digits.training.datasets import load_split
    from inkledger.digits.training.evaluation import DIGIT_HEADERS, evaluate

    if report:
        protect_inputs(report, [path])
    settings = settings_for(models)
    with progress_display() as progress:
        digits, test = load_split(path, settings, progress)
    model = load_current(DIGITS, settings)
    evaluation = evaluate(model.predictor, test or digits)
    title = f"Model {model.name} {model.version} on {evaluation.digits.source}"
    print_table(["Score", "Value"], evaluation.summary(), title)
    print_table(DIGIT_HEADERS, evaluation.by_digit())
    if report:
        from inkledger.reports.digits import write_report

        write_report(report, title, model.predictor, evaluation)
        note(f"Wrote {report}")
