"""What `classify`, `compare` and `changes` share: their options, their files, and printing."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args, get_origin

import msgspec
import typer

from inkledger.cli.common import (
    load_current,
    note,
    print_table,
    printable,
    progress_display,
    settings_for,
)
from inkledger.files import protect_inputs, written_whole
from inkledger.kinds import BUDGET
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.question import CompareQuestion
from inkledger.tables.source import Source, sources_at

if TYPE_CHECKING:
    from inkledger.ledger.core import Books
    from inkledger.ledger.shapes import FileSummary
    from inkledger.store.trained import ModelName

Format = Literal["table", "csv", "json"]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print.")]
FilesArgument = Annotated[list[Path], typer.Argument(metavar="FILE...", help="The ledgers.")]
AnswersFromOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--answers-from",
        metavar="FILE",
        help="A reviewed file, such as last year's, whose answers carry over.",
    ),
]


def with_structs(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each field of its parameters that are structs."""
    declared = inspect.signature(command, eval_str=True).parameters.values()
    structs = {
        one.name: one.annotation for one in declared if hasattr(one.annotation, "__struct_fields__")
    }

    @wraps(command)
    def run(**given: Any) -> None:
        for name, struct in structs.items():
            own = {one.encode_name: given.pop(one.name) for one in msgspec.structs.fields(struct)}
            given[name] = msgspec.convert({k: v for k, v in own.items() if v is not None}, struct)
        command(**given)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for one in declared
        for parameter in (_options_of(one.annotation) if one.name in structs else [one])
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run


def _options_of(struct: type[msgspec.Struct]) -> Iterator[inspect.Parameter]:
    for field in msgspec.structs.fields(struct):
        kind, meta = get_args(field.type)
        option = typer.Option(
            f"--{field.encode_name}",
            metavar=meta.title,
            help=meta.description,
        )
        is_list = get_origin(kind) is tuple
        yield inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None if is_list else field.default,
            annotation=Annotated[list[str] | None if is_list else kind, option],
        )


def file_named(name: str | None) -> Source | None:
    """The file that an option names, if it names a file."""
    with suppress(OSError):  # A column's name may be too long for a file's.
        if name and Path(name).exists() and not Path(name).is_dir():
            return Source(name, Path(name))
    return None


@contextmanager
def opened_books(
    files: Sequence[Path],
    options: ReadOptions,
    answers_from: Sequence[Path] | None,
    models: Path | None,
    output: Path | None,
    pupils: str | None = None,
) -> Iterator[Books]:
    charts = list(filter(None, map(file_named, options.chart)))
    if output:
        others = [Path(one.name) for one in (*charts, file_named(pupils)) if one]
        protect_inputs(output, [*files, *(answers_from or ()), *others])
    settings = settings_for(models)
    model, earlier = load_current(BUDGET, settings), sources_at(answers_from or ())
    from inkledger.caches import load_numba_without_blas
    from inkledger.ledger.core import Books

    load_numba_without_blas()
    with progress_display() as progress:
        yield Books(sources_at(files), options, model, settings, charts, earlier, progress)


def note_files(files: Sequence[FileSummary], model: ModelName) -> None:
    for file in files:
        note("\n  ".join(file.sentences))
    note(f"Model: {model.name} ({model.version}).")


def answer(
    files: Sequence[Path],
    question: CompareQuestion,
    options: ReadOptions,
    form: Format,
    report: Path | None,
    answers_from: Sequence[Path] | None,
    models: Path | None,
) -> None:
    """All of `compare` and of `changes`."""
    with opened_books(files, options, answers_from, models, report, question.pupils) as books:
        result = books.answer(question, file_named(question.pupils))
    from inkledger.cells import for_excel
    from inkledger.reports.ledger_tables import SCREEN, as_csv, listings

    note_files(result.files, result.model)
    if form == "json":
        text = msgspec.json.format(msgspec.json.encode(result)).decode()
        sys.stdout.buffer.write(printable(text).encode() + b"\n")
    elif form == "csv":
        text = as_csv(result, per_pupil=bool(question.pupils))
        sys.stdout.buffer.write(for_excel(printable(text).encode()))
        for match in result.wordings[:SCREEN]:
            note(f"Matched {match.text}: {match.amount:,.2f} {match.name}")
        if result.verdict:
            note(result.verdict)
    else:
        for listing in listings(result):
            print_table(*listing)
        if result.verdict:
            print(printable(result.verdict), flush=True)
    for remark in result.notes:
        note(remark)
    if report:
        from inkledger.reports.briefing import briefing

        with written_whole(report) as partial:
            partial.write_text(briefing(result), encoding="utf-8")
        note(f"Wrote {report}")
