"""`inkledger compare`."""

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
from inkledger.ledger.question import CompareQuestion


@with_structs
def compare(
    files: FilesArgument,
    question: CompareQuestion,
    options: ReadOptions,
    form: FormatOption = "table",
    report: ReportOption = None,
    answers_from: AnswersFromOption = None,
    models: ModelsOption = None,
) -> None:
    """Compare or rank what schools, vendors or files spend."""
    with opened_books(files, options, answers_from, models, report, question.pupils) as books:
        result = books.compare(question, file_named(question.pupils))
    show(result, form, report, per_pupil=bool(question.pupils))
