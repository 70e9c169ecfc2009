"""The steps from files to results, which the commands and the routes share."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from pathlib import Path

from inkledger.budget.model.predictor import Predictor
from inkledger.catalog import Model
from inkledger.errors import InputError
from inkledger.ledger.analysis.changes import Timeline, changes
from inkledger.ledger.analysis.compare import compare
from inkledger.ledger.analysis.grouping import groups_across, groups_apart
from inkledger.ledger.analysis.lines import lines_of_class
from inkledger.ledger.analysis.places import answers_in, placed
from inkledger.ledger.analysis.pupils import Count, pupils_in, read_counts
from inkledger.ledger.analysis.sides import read_span, span_of
from inkledger.ledger.analysis.spending import Spending
from inkledger.ledger.analysis.summary import (
    SummaryRow,
    left_out,
    overview,
    preview_of,
    summarise,
    summary_rows,
)
from inkledger.ledger.charts.library import builtin_charts
from inkledger.ledger.export.writing import check_output, classified_bytes, write_classified
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.plan import Kind, Role
from inkledger.ledger.question import ChangesQuestion, CompareQuestion, Selection
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.reading.opening import LedgerFile, open_files, read_files
from inkledger.ledger.review.labelled import Labelled
from inkledger.ledger.review.labelling import Prepared, label, prepare
from inkledger.ledger.review.order import review_order
from inkledger.ledger.shapes import (
    Answer,
    Changes,
    Comparison,
    FileSummary,
    LeftOutPage,
    LinePage,
    Overview,
    Previews,
)
from inkledger.limits import Limits
from inkledger.progress import Progress, silent
from inkledger.tables.source import Source

Answers = Sequence[Answer]
# What Polars holds for a cell besides its text.
CELL_BYTES = 8


@dataclass(eq=False)
class Books:
    """Some ledger files, and the questions that can be asked of them.

    What one question reads and labels is kept for the next.
    """

    sources: Sequence[Source]
    # For all the files, or for each.
    options: ReadOptions | Sequence[ReadOptions]
    model: Model[Predictor]
    limits: Limits
    charts: Sequence[Source] = ()
    # Reviewed files whose answers carry over.
    earlier: Sequence[Source] = ()
    progress: Progress = silent
    # The same files, opened for other books. They are let go once these have their own.
    known: Sequence[LedgerFile] = ()
    _labels: dict[tuple[Ledger, ...], tuple[Prepared, Answers, Labelled]] = field(
        default_factory=dict, init=False
    )

    @cached_property
    def files(self) -> list[LedgerFile]:
        self.progress("Reading", 0, 0)
        files = open_files(self.sources, self.options, self.limits, self.charts, self.known)
        self.known = ()
        return files

    @property
    def opened(self) -> Sequence[LedgerFile]:
        """The files, if they have been opened."""
        return self.files if "files" in vars(self) else ()

    @cached_property
    def ledgers(self) -> list[Ledger]:
        """Each file as its options have it, or one error with the open questions of them all."""
        return read_files(self.files)

    def labelled(self, answers: Answers = ()) -> Labelled:
        return self._label(self.ledgers, answers)

    def previews(self) -> Previews:
        """How each file would be read, even one that cannot be until its questions are settled."""
        return Previews(
            list(map(preview_of, self.files)), {c.name: c.title for c in builtin_charts()}
        )

    def left_out(self, kind: Kind | None, page: slice, file: int = 0) -> LeftOutPage:
        return left_out(self.ledgers[file], kind, page)

    def overview(self, review: int, answers: Answers = (), file: int = 0) -> Overview:
        labelled = self.labelled(answers)
        return overview(labelled, file, review_order(labelled, file, review), self.model.named)

    def classify(self, output: Path, review: int) -> tuple[FileSummary, list[Path]]:
        """What was read, and the files that were written."""
        sources = (*self.sources, *self.earlier, *self.charts)
        inputs = [one.content for one in sources if isinstance(one.content, Path)]
        check_output(output, inputs)
        labelled = self.labelled()
        order, rows = self._for_review(labelled, review, output.suffix)
        written = write_classified(
            output, labelled, order, rows, inputs, self.limits, self.progress
        )
        return summarise(labelled, 0), written

    def classified(
        self, suffix: str, review: int, answers: Answers, file: int = 0
    ) -> tuple[FileSummary, bytes]:
        """What was read, and the content of the file that `classify` would write."""
        labelled = self.labelled(answers)
        order, rows = self._for_review(labelled, review, suffix, file)
        content = classified_bytes(suffix, labelled, order, rows, self.limits, file)
        return summarise(labelled, file), content

    def lines(self, asked: Selection, page: slice, answers: Answers = ()) -> LinePage:
        groups = groups_apart(self.ledgers, asked.by, asked.group)
        spending = Spending.of(self.labelled(answers), groups, asked).matching(asked.matching)
        return lines_of_class(spending, page, self.model.named)

    def answer(
        self, asked: CompareQuestion, pupils: Source | None = None, answers: Answers = ()
    ) -> Comparison | Changes:
        """`pupils` is a file of counts. Without one, `asked.pupils` may name a column."""
        if isinstance(asked, ChangesQuestion):
            return self.changes(asked, pupils, answers)
        return self.compare(asked, pupils, answers)

    def compare(
        self, asked: CompareQuestion, pupils: Source | None = None, answers: Answers = ()
    ) -> Comparison:
        ledgers = list(map(with_amounts, self.ledgers))
        groups = groups_apart(ledgers, asked.by, asked.group)
        self.limits.check("max_batch", len(groups.names), "groups to compare")
        counts = None
        if (given := self._counts(asked, pupils)) is not None:
            found = ChainMap(*(pupils_in(given, groups, *one) for one in enumerate(ledgers)))
            counts = list(map(found.get, range(len(groups.names))))
        return compare(self.labelled(answers), groups, counts, asked, self.model.named)

    def changes(
        self, asked: ChangesQuestion, pupils: Source | None = None, answers: Answers = ()
    ) -> Changes:
        span = span_of(self.files, asked.before, asked.after)
        read, notes = read_span(span)
        sides, ledgers = list(read), list(map(with_amounts, read.values()))
        self.limits.check("max_ledger_lines", sum(map(len, ledgers)), "lines in these periods")
        groups = groups_across(ledgers, asked.by, asked.group)
        self.limits.check("max_batch", len(groups.names), "groups to compare")
        before, after = map(sides.index, (span.before, span.after))
        counts = None
        if (given := self._counts(asked, pupils)) is not None:
            counts = [
                pupils_in(given, groups, at, ledgers[at], sides[at].name) for at in (before, after)
            ]
        time = Timeline([side.name for side in sides], before, after, counts, notes)
        return changes(self._label(ledgers, answers), groups, time, asked, self.model.named)

    def size(self) -> int:
        """About how many bytes are held."""
        files, earlier = [*self.opened, *self.known], vars(self).get("_earlier", [])
        ledgers = [ledger for file in files for ledger in file.ledgers.values()] + earlier
        frames = [grid.cells for file in files for grid in file.grids]
        frames += [frame for one in ledgers for frame in (one.cells, one.lines)]
        frames += [one.left_out for one in ledgers if "left_out" in vars(one)]
        contents = [one.content for one in (*self.sources, *self.earlier, *self.charts)]
        return (
            sum(len(content) for content in contents if isinstance(content, bytes))
            + sum(int(frame.estimated_size()) + CELL_BYTES * prod(frame.shape) for frame in frames)
            + sum(3 * labelled.probabilities.nbytes for *_, labelled in self._labels.values())
        )

    def _counts(self, asked: CompareQuestion, file: Source | None) -> list[Count] | str | None:
        return (
            read_counts(file, self.limits, self.files[0].options.decimal) if file else asked.pupils
        )

    def _label(self, ledgers: Sequence[Ledger], answers: Answers) -> Labelled:
        key = tuple(ledgers)
        prepared, known, labelled = self._labels.get(key, (None, None, None))
        if labelled is None or known != list(answers):
            given, classes = self._placed(answers), self.model.predictor.schema.classes
            own = [answers_in(ledger, given, classes) for ledger in ledgers]
            prepared = prepared or prepare(key, self.model.predictor, self._earlier, self.progress)
            labelled = label(prepared, own)
            self._labels[key] = prepared, list(answers), labelled
        return labelled

    def _placed(self, answers: Answers) -> Answers:
        if len(self.sources) > 1 and any(answer.file is None for answer in answers):
            raise InputError("With several files, each answer must name its file.", field="answers")
        for file in self.files:
            if any(one.line is not None and one.file in (None, file.name) for one in answers):
                answers = placed(answers, file.read())
        return answers

    @cached_property
    def _earlier(self) -> list[Ledger]:
        plain = ReadOptions(decimal=self.files[0].options.decimal)
        return [open_files([one], plain, self.limits)[0].read_all() for one in self.earlier]

    def _for_review(
        self, labelled: Labelled, review: int, suffix: str, file: int = 0
    ) -> tuple[Sequence[int], list[SummaryRow]]:
        rows = summary_rows(labelled, file, self.model.named) if suffix.lower() == ".xlsx" else []
        return review_order(labelled, file, review), rows


def with_amounts(ledger: Ledger) -> Ledger:
    if not ledger.plan.named(Role.AMOUNT):
        raise InputError(
            f"{ledger.name} has no column of amounts to compare. Name one with --amount.",
            option="--amount",
        )
    return ledger
