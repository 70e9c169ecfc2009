"""The steps from files to results, which the commands and the routes share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inkledger.budget.model.predictor import Predictor
from inkledger.catalog import Model
from inkledger.errors import InputError
from inkledger.ledger.analysis.compare import Question, compare, require_amounts
from inkledger.ledger.analysis.grouping import find_groups
from inkledger.ledger.analysis.lines import lines_of_class, lines_to_review
from inkledger.ledger.analysis.pupils import pupils_of, read_pupils
from inkledger.ledger.analysis.spending import totals
from inkledger.ledger.export.labelled_file import write_labelled
from inkledger.ledger.export.overwriting import protect_answers
from inkledger.ledger.export.writing import check_output
from inkledger.ledger.reading.opening import (
    Ledger,
    Reading,
    Source,
    open_earlier,
    open_ledgers,
    with_answers,
)
from inkledger.ledger.review.classify import Labelled, classify
from inkledger.ledger.review.order import review_order
from inkledger.ledger.review.overview import summarise
from inkledger.ledger.shapes import Answer, Comparison, FileSummary, LinePage, Overview
from inkledger.limits import Limits
from inkledger.progress import Progress, silent


@dataclass(frozen=True)
class LedgerRequest:
    sources: Sequence[Source]
    reading: Reading
    limits: Limits
    earlier: Sequence[Source] = ()
    answers: Sequence[Answer] = ()
    progress: Progress = silent

    def open(self, predictor: Predictor) -> list[Ledger]:
        if len(self.sources) > 1 and any(answer.file is None for answer in self.answers):
            raise InputError("With several files, each answer must name its file.", field="answers")
        schema = predictor.schema
        return [
            with_answers(
                ledger,
                [(a.line, a.labels) for a in self.answers if a.file in (None, ledger.table.name)],
                schema,
            )
            for ledger in open_ledgers(
                self.sources, self.reading, schema, self.limits, self.progress
            )
        ]

    def label(self, ledger: Ledger, predictor: Predictor) -> Labelled:
        earlier = [
            open_earlier(source, ledger.columns, predictor.schema, self.limits)
            for source in self.earlier
        ]
        return classify(ledger, predictor, earlier, self.progress)

    def overview(self, model: Model[Predictor], review: int) -> Overview:
        labelled = self._label_only_file(model)
        to_review = lines_to_review(labelled, review_order(labelled, review))
        classes = dict(labelled.schema.classes)
        return Overview(model.named, summarise(labelled), classes, totals(labelled), to_review)

    def classify(
        self, model: Model[Predictor], output: Path, review: int
    ) -> tuple[FileSummary, list[Path]]:
        """What was read, and the files that were written."""
        (ledger,), (source,) = self.open(model.predictor), self.sources
        check_output(
            output, ledger.table, source.content if isinstance(source.content, Path) else None
        )
        labelled = self.label(ledger, model.predictor)
        protect_answers(output, labelled, self.limits)
        written = write_labelled(output, labelled, model.named, review, self.progress)
        return summarise(labelled), written

    def lines(self, model: Model[Predictor], question: Question, page: slice) -> LinePage:
        return lines_of_class(self._label_only_file(model), question, page, model.named)

    def compare(
        self, model: Model[Predictor], question: Question, pupils: Source | None
    ) -> Comparison:
        ledgers = self.open(model.predictor)
        for ledger in ledgers:
            require_amounts(ledger)
        groups = find_groups(ledgers, question.by, question.groups)
        self.limits.check("max_batch", len(groups.names), "groups to compare")
        counts = None
        if pupils:
            counts = pupils_of(groups, read_pupils(pupils, self.limits), self.reading.decimal)
        files = [self.label(ledger, model.predictor) for ledger in ledgers]
        return compare(files, groups, counts, question, model.named)

    def _label_only_file(self, model: Model[Predictor]) -> Labelled:
        (ledger,) = self.open(model.predictor)
        return self.label(ledger, model.predictor)
