"""Opens the files of a command or a request, and reads each by its own options."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from msgspec.structs import replace

from inkledger.errors import InputError, Question, excerpt
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import Kind, Preview, PreviewRow
from inkledger.ledger.reading.apply import apply
from inkledger.ledger.reading.headers import with_header
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.planning.periods import Period, period_named, periods_of
from inkledger.ledger.reading.planning.propose import Draft, propose
from inkledger.ledger.reading.planning.selecting import filter_of, unselected
from inkledger.ledger.reading.survey import Survey
from inkledger.limits import Limits
from inkledger.tables.reader import read_grids
from inkledger.tables.source import Source
from inkledger.tables.table import find_column

__all__ = ["LedgerFile", "Period", "open_files", "read_files", "read_ledgers"]

PREVIEW_ROWS = 200


class LedgerFile:
    """A file that is parsed once, and can then be read for any of its periods."""

    def __init__(
        self, source: Source, options: ReadOptions, limits: Limits, charts: Sequence[Source] = ()
    ) -> None:
        self.name, self.options, self.limits, self.charts = source.name, options, limits, charts
        self.grids = read_grids(source, limits, options.encoding)
        self.sheets = list(map(with_header, self.grids))
        self.ledgers: dict[ReadOptions, Ledger] = {}  # Those that have been read.

    def with_options(self, options: ReadOptions) -> Self:
        """The same file read another way, with whatever work that leaves standing."""
        other = copy(self)
        other.options = options
        vars(other).pop("draft", None)
        if not ("survey" in vars(self) and self.survey.serves(options)):
            vars(other).pop("survey", None)
            other.ledgers = {}
        return other

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.sheets, self.options, self.limits, self.charts)

    @cached_property
    def draft(self) -> Draft:
        return propose(self.survey, self.options)

    def read(self, period: Period | None = None) -> Ledger:
        """The lines of spending, or one error with every question that the file leaves open."""
        options = period.options if period else self.options
        if options not in self.ledgers:
            draft = self.draft if options == self.options else propose(self.survey, options)
            ask(draft.questions)
            self.ledgers[options] = apply(self.survey, draft.plan, draft.total)
        return self.ledgers[options]

    def read_all(self) -> Ledger:
        """Every line of every year, revenue too, for work that is not about spending."""
        ask([q for q in self.draft.questions if q.option in ("--sheet", "--text", "--decimal")])
        return apply(self.survey, self.draft.plan, every_kind=True)

    def periods(self) -> list[Period]:
        return periods_of(self.survey, self.options)

    def period(self, name: str) -> Period | None:
        """The year, scenario or column of amounts that a name means, if the file has it."""
        return period_named(name, self.survey, self.options)

    def preview(self) -> Preview:
        """The plan so far, with the first rows and the first of each kind that is left out."""
        survey, plan, stack = self.survey, self.draft.plan, self.survey.stack
        verdicts = survey.body.verdicts.then(unselected(survey, plan), survey.kinds)
        shown = [np.arange(min(len(stack), PREVIEW_ROWS))]
        shown += [np.flatnonzero(verdicts.are(kind))[: PREVIEW_ROWS // 10] for kind in Kind]
        index = np.unique(np.concatenate(shown))
        rows = tuple(
            PreviewRow(stack.grids[stack.sheet[i]].sheet, int(stack.row[i]), Kind(kind), why, cells)
            for i, (kind, why), cells in zip(
                index, verdicts.table(index).rows(), survey.cells[index].rows(), strict=True
            )
        )
        questions = tuple(self.draft.questions)
        return Preview(plan, questions, rows, None if questions else self.read().reconciliation)

    @cached_property
    def headers(self) -> list[str]:
        return [name for sheet in self.sheets for name in sheet.names.values()]


def ask(questions: Sequence[Question]) -> None:
    if questions:
        raise InputError("\n".join(question.message for question in questions), questions=questions)


def open_files(
    sources: Sequence[Source],
    options: ReadOptions | Sequence[ReadOptions],
    limits: Limits,
    charts: Sequence[Source] = (),
    known: Sequence[LedgerFile] = (),
) -> list[LedgerFile]:
    """`options` are for all the files, or one for each. `charts` are the files of `--chart`.

    `known` are the same sources, opened before with the same charts. They are not parsed again.
    """
    names = [source.name for source in sources]
    for name in (name for name in names if names.count(name) > 1):
        raise InputError(f"Two files are named {excerpt(name)}. Rename one.")
    each = [options] * len(sources) if isinstance(options, ReadOptions) else options
    parsed = {(file.name, file.options.encoding): file for file in known}
    files = [
        parsed.get((source.name, own.encoding)) or LedgerFile(source, own, limits, charts)
        for source, own in zip(sources, each, strict=True)
    ]
    is_shared = isinstance(options, ReadOptions)
    return [
        file.with_options(_aimed(own, file, files if is_shared else [file]))
        for file, own in zip(files, each, strict=True)
    ]


def read_files(files: Sequence[LedgerFile]) -> list[Ledger]:
    ask([question for file in files for question in file.draft.questions])
    ledgers = [file.read() for file in files]
    for file in files[:1]:
        file.limits.check(
            "max_ledger_lines", sum(map(len, ledgers)), "lines in these files together"
        )
    return ledgers


def read_ledgers(
    sources: Sequence[Source], options: ReadOptions, limits: Limits, charts: Sequence[Source] = ()
) -> list[Ledger]:
    return read_files(open_files(sources, options, limits, charts))


def _aimed(options: ReadOptions, file: LedgerFile, files: Sequence[LedgerFile]) -> ReadOptions:
    """A file takes the columns and sheets that it has. `FILE:COLUMN` is for that file alone."""

    def has(holder: LedgerFile, option: str, text: str) -> bool:
        if option == "sheet":
            return bool(find_column(text, [str(grid.sheet) for grid in holder.grids]))
        name = filter_of(text).column if option == "where" else text
        name = text.rpartition("=")[0] if option == "role" else name
        return option == "chart" or bool(find_column(name, holder.headers))

    def own(option: str) -> tuple[str, ...]:
        taken = []
        for text in getattr(options, option):
            target = next((other for other in files if text.startswith(f"{other.name}:")), None)
            holders = [target] if target else [other for other in files if has(other, option, text)]
            if file in (holders or files):
                taken.append(text.removeprefix(f"{file.name}:"))
        return tuple(taken)

    lists = ("amount", "subtract", "text", "sheet", "where", "role", "fill", "chart")
    return replace(options, **{option: own(option) for option in lists})
