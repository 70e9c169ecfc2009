"""`inkledger changes`."""

from inkledger.cli.common import ModelsOption, ReportOption
from inkledger.cli.ledger_options import (
    AnswersFromOption,
    FilesArgument,
    FormatOption,
    answer,
    with_structs,
)
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.question import ChangesQuestion


@with_structs
def changes(
    files: FilesArgument,
    question: ChangesQuestion,
    options: ReadOptions,
    form: FormatOption = "table",
    report: ReportOption = None,
    answers_from: AnswersFromOption = None,
    models: ModelsOption = None,
) -> None:
    """Show what changed between two years, scenarios, amount columns or files, and why."""
    answer(files, question, options, form, report, answers_from, models)
