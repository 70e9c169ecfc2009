"""`inkledger compare`."""

from inkledger.cli.common import ModelsOption, ReportOption
from inkledger.cli.ledger_options import (
    AnswersFromOption,
    FilesArgument,
    FormatOption,
    answer,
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
    answer(files, question, options, form, report, answers_from, models)
