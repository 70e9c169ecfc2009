"""`inkledger changes`."""

from inkledger.cli.common import ModelsOption, ReportOption
from inkledger.cli.ledger_options import (
    AnswersFromOption,
    FilesArgument,
    FormatOption,
    file_named,
    opened_books,
    show,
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
    with opened_books(files, options, answers_from, models, report, question.pupils) as books:
        result = books.changes(question, file_named(question.pupils))
    show(result, form, report, per_pupil=bool(question.pupils))
