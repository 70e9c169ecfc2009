"""The steps from files to results, which the commands and the routes share."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.budget.predictor import Predictor
from app.errors import InputError
from app.ledger.classify import Labelled, classify
from app.ledger.compare import Question, compare, require_amounts
from app.ledger.grouping import find_groups
from app.ledger.opening import Ledger, Reading, Source, open_earlier, open_ledgers, with_answers
from app.ledger.pupils import pupils_of, read_pupils
from app.ledger.shapes import Answer, Comparison
from app.limits import Limits
from app.progress import Progress, silent
from app.trained import ModelName


@dataclass(frozen=True)
class Job:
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

    def compare(
        self, predictor: Predictor, model: ModelName, question: Question, pupils: Source | None
    ) -> Comparison:
        ledgers = self.open(predictor)
        for ledger in ledgers:
            require_amounts(ledger)
        groups = find_groups(ledgers, question.by, question.groups)
        self.limits.check("max_batch", len(groups.names), "groups to compare")
        counts = None
        if pupils:
            counts = pupils_of(groups, read_pupils(pupils, self.limits), self.reading.decimal)
        files = [self.label(ledger, predictor) for ledger in ledgers]
        return compare(files, groups, counts, question, model)
