"""Labels ledgers together: by a person's answers, then by their codes, then by the model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.budget.convention import Conventional, knows_a_word
from inkledger.budget.model.network import Floats, softmax
from inkledger.budget.model.operating import operating_rule
from inkledger.budget.model.predictor import Predictor
from inkledger.errors import InputError
from inkledger.ledger.reading.ledger import Ledger
from inkledger.ledger.review.adapting import Correction
from inkledger.ledger.review.answers import NONE, Answers, read_answers, unproved_predictions
from inkledger.ledger.review.carrying import Fate, Outline, carry, described
from inkledger.ledger.review.duplicates import Doubles, Indices
from inkledger.ledger.review.labelled import Basis, Chances, Labelled
from inkledger.ledger.review.pooling import pool_benefits
from inkledger.ledger.review.reach import overreached
from inkledger.ledger.review.settling import TINY, Settler
from inkledger.ledger.review.votes import count_votes
from inkledger.ledger.review.wordings import Wordings, sizes_of, wordings_of
from inkledger.progress import Progress, silent

WORDINGS_AT_ONCE = 4096

AnswersByLine = Mapping[int, Mapping[str, str]]
# The classes, probabilities and bases of wordings.
Settled = tuple[NDArray[np.int16], Chances, NDArray[np.uint8]]


@dataclass(frozen=True, eq=False)
class Prepared:
    """What no further answer changes. In its lists the earlier files come last.

    Those have a say only through the answers that carry. A classified file holds these, and so gets
    the same classes when it is read again by itself.
    """

    ledgers: Sequence[Ledger]
    earlier: Sequence[Ledger]
    predictor: Predictor
    wordings: Wordings  # Of the ledgers alone.
    # The model's for each wording: of its status, and of the other labels if it is operating.
    chances: Chances
    is_known: NDArray[np.bool_]
    written: Sequence[Answers]

    @cached_property
    def with_earlier(self) -> Wordings:
        files = [*self.ledgers, *self.earlier]
        return wordings_of(files, self.predictor.schema) if self.earlier else self.wordings

    @cached_property
    def outlines(self) -> list[Outline]:
        return list(map(Outline.of, [*self.ledgers, *self.earlier], self.with_earlier.of_line))

    @cached_property
    def unanswered(self) -> NDArray[np.int16]:
        """Each wording's classes if there were no answers."""
        none = [Answers.of({}, self.predictor.schema.classes)] * len(self.ledgers)
        settler = Settler(*count_votes(self.wordings, none))
        return _settled(settler, self.is_known, self.chances_of)[0]

    def chances_of(self, wordings: Indices) -> Floats:
        return self.chances[wordings].astype(np.float32)


def prepare(
    ledgers: Sequence[Ledger],
    model: Predictor,
    earlier: Sequence[Ledger] = (),
    progress: Progress = silent,
) -> Prepared:
    """The answers in `earlier` files carry over to the ledgers' like lines."""
    files, classes = [*ledgers, *earlier], model.schema.classes
    written = [read_answers(file.cells, classes, file.place) for file in files]
    for file, answers in zip(earlier, written[len(ledgers) :], strict=True):
        if not answers:
            raise InputError(" ".join([f"{file.name} holds no answers.", *answers.notes]))
    predictor = Conventional(model)
    wordings, operating = wordings_of(ledgers, model.schema), operating_rule(model.schema)
    chances = np.empty((len(wordings), len(model.schema.columns)), np.float16)
    for part in _parts(len(wordings)):
        logits = operating.logits_if_operating(predictor.predict_proba(wordings.rows(part)) + TINY)
        chances[part] = softmax(logits, predictor.edges)
        progress("Labelling lines", int(part[-1]) + 1, len(wordings))
    pool_benefits(chances, wordings)
    is_known = _known(model, wordings.words)
    return Prepared(ledgers, earlier, predictor, wordings, chances, is_known, written)


def label(prepared: Prepared, answers: Sequence[AnswersByLine] = ()) -> Labelled:
    """`answers` has those of each ledger by line from 0, which override the file's own."""
    schema, count = prepared.predictor.schema, len(prepared.ledgers)
    own = list(prepared.written)
    for at, given in enumerate(answers):
        own[at] = Answers.of(given, schema.classes).over(own[at])
    shared, carried, notes = _shared(prepared, own)
    wordings, votes = count_votes(prepared.wordings, shared)
    settler = Settler(wordings, votes)

    if len(votes.wordings):
        classes, probabilities, basis = _taught(prepared, wordings, settler)
        unanswered = prepared.unanswered[wordings.originals]
    else:
        classes, probabilities, basis = _settled(settler, prepared.is_known, prepared.chances_of)
        unanswered = classes

    kept = [own[at].over(carried[at]) for at in range(count)]
    counts = [len(kept[at]) - len(own[at]) for at in range(count)]
    labelled = Labelled(
        prepared.ledgers,
        prepared.predictor,
        wordings,
        classes,
        probabilities,
        basis,
        unanswered,
        kept,
        counts,
        notes,
    )
    for at in range(count):
        notes[at] += [*own[at].notes, *_unknown_lines(labelled, at), *_unproved_edits(labelled, at)]
    return labelled


def _settled(
    settler: Settler, is_known: NDArray[np.bool_], chances_of: Callable[[Indices], Floats]
) -> Settled:
    size, schema = len(is_known), settler.schema
    classes = np.empty((size, len(schema.classes)), np.int16)
    probabilities = np.empty((size, len(schema.columns)), np.float16)
    basis = np.empty(classes.shape, np.uint8)
    for part in _parts(size):
        settled = settler.settle(part, chances_of(part), is_known[part])
        classes[part], probabilities[part], basis[part] = settled
    return classes, probabilities, basis


def _taught(prepared: Prepared, wordings: Wordings, settler: Settler) -> Settled:
    """Similar wordings move towards the answers, as far as those reach."""
    schema, originals, answered = wordings.schema, wordings.originals, settler.votes.wordings
    taught = originals[answered]
    correction = Correction(wordings, taught, prepared.chances_of(taught), settler.lessons)
    words = wordings.likeness.words
    is_known = (prepared.is_known | (words @ words[taught].sum(axis=0) > 0))[originals]

    def corrected(part: Indices) -> Floats:
        return correction.apply(originals[part], prepared.chances_of(originals[part]))

    classes, probabilities, basis = _settled(settler, is_known, corrected)
    before = np.where(prepared.is_known[:, None], prepared.unanswered, NONE)[originals]
    sureness = np.take_along_axis(probabilities, classes + np.array(schema.edges[:-1]), axis=1)
    sizes = _sizes(prepared.ledgers, wordings)
    is_over = overreached(before, classes, sureness, sizes, answered, settler.lessons)
    held = np.flatnonzero(is_over.any(axis=1))
    for part in (held[some] for some in _parts(len(held))):
        is_held = np.repeat(is_over[part], np.diff(schema.edges), axis=1)
        chances = np.where(is_held, prepared.chances_of(originals[part]), corrected(part))
        settled = settler.settle(part, chances, is_known[part])
        classes[part], probabilities[part], basis[part] = settled
        # A class that comes back through the line's other labels holds those back too.
        back = part[(is_over[part] & (classes[part] != before[part])).any(axis=1)]
        settled = settler.settle(back, prepared.chances_of(originals[back]), is_known[back])
        classes[back], probabilities[back], basis[back] = settled
    return classes, probabilities, basis


def _sizes(ledgers: Sequence[Ledger], wordings: Wordings) -> Doubles:
    """Each wording's cents, and one more a line, so that lines with no amount count too."""
    cents = np.concatenate([sizes_of(ledger) + 1 for ledger in ledgers])
    return np.bincount(np.concatenate(wordings.of_line), cents, len(wordings)).astype(np.float64)


def _known(model: Predictor, words: pl.DataFrame) -> NDArray[np.bool_]:
    """Whether each wording has a word that the model knows. The shortest column settles most."""
    is_known = pl.repeat(not model.schema.text, len(words), eager=True)
    for column in sorted(words, key=lambda column: column.str.len_bytes().sum()):
        if len(cells := column.filter(~is_known).drop_nulls().unique()):
            rows = [{model.schema.text[0]: cell} for cell in cells]
            known = cells.filter(knows_a_word(model, rows)).implode()
            is_known |= column.is_in(known).fill_null(False)
    return is_known.to_numpy()


def _parts(size: int) -> list[Indices]:
    return np.array_split(np.arange(size), 1 + size // WORDINGS_AT_ONCE) if size else []


def _shared(
    prepared: Prepared, own: Sequence[Answers]
) -> tuple[list[Answers], list[Answers], list[list[str]]]:
    """For each ledger: what it teaches, and what earlier files gave it, with notes on that.

    The ledgers' own answers come first, then the earlier files' in the order given.
    """
    wordings, count = prepared.with_earlier, len(prepared.ledgers)
    files = [*prepared.ledgers, *prepared.earlier]
    answered = [each[given.lines] for each, given in zip(wordings.of_line, own, strict=True)]
    is_answered = np.isin(np.arange(len(wordings)), np.concatenate(answered[:count]))
    taught, carried = list(own[:count]), [Answers.of({}, wordings.schema.classes)] * count
    notes: list[list[str]] = [[] for _ in range(count)]
    for at in range(count):
        is_taken = is_answered.copy()
        for source in (source for source, given in enumerate(own) if given and source != at):
            speaks = ~wordings.is_blank[answered[source]]
            old, new = prepared.outlines[source], prepared.outlines[at]
            found, fates = carry(
                old, answered[source][speaks], own[source].classes[speaks], new, is_taken
            )
            is_taken[wordings.of_line[at][found.lines]] = True
            taught[at] = taught[at].over(found)
            if source >= count:
                fates[Fate.GONE] += int(np.count_nonzero(~speaks))
                carried[at] = carried[at].over(found)
                notes[at] += [described(files[source].name, fates), *own[source].notes]
    return taught, carried, notes


def _unknown_lines(labelled: Labelled, at: int) -> list[str]:
    ledger = labelled.ledgers[at]
    is_unknown = (labelled.basis == Basis.UNKNOWN).any(axis=1)[labelled.of_line[at]]
    if not is_unknown.any():
        return []
    dollars = ledger.lines["cents"].filter(is_unknown).sum() / 100
    return [
        f"Lines with no word that the model knows: {np.count_nonzero(is_unknown):,}, adding up to "
        f"{dollars:,.2f}. The first is at {ledger.place(int(is_unknown.argmax()))}. "
        "Answer them to give them classes."
    ]


def _unproved_edits(labelled: Labelled, at: int) -> list[str]:
    """Without fingerprints, a correction looks like the prediction of an older model."""
    ledger, classes = labelled.ledgers[at], labelled.schema.classes
    counts, places = [], []
    for name, column in unproved_predictions(ledger.cells, classes).items():
        now = pl.Series(classes[name])[labelled.of_label(name).of_wording[labelled.of_line[at]]]
        if len(lines := (column != now).arg_true()):
            counts.append(len(lines))
            places.append(ledger.place(lines[0], column.name))
    if not counts:
        return []
    return [
        f"Cells under (predicted) that differ from today's classes: {sum(counts):,}, the first at "
        f"{places[0]}. This file does not show whether a person typed them, so they were not "
        "taken. Put any correction under (answer)."
    ]
