"""Refuses an output that would replace a person's answers."""

from pathlib import Path

from inkledger.errors import InputError, LimitError
from inkledger.ledger.reading.answers import is_classified, read_answers
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.review.classify import Labelled
from inkledger.limits import Limits


def protect_answers(output: Path, labelled: Labelled, limits: Limits) -> None:
    """Running a command again must not erase the review that was done in its last output."""
    if output.is_file() and _would_lose_answers(output, labelled, limits):
        raise InputError(
            f"{output} may hold answers that this would erase. Name another output, and keep "
            "them with --answers-from; or delete it."
        )


def _would_lose_answers(output: Path, labelled: Labelled, limits: Limits) -> bool:
    try:
        table = read_table(output, limits=limits)
    except InputError as error:
        return isinstance(error, LimitError)
    if not is_classified(table):
        return False
    try:
        answers = read_answers(table, labelled.schema.classes)
    except InputError:  # A misspelt answer is work too.
        return True
    kept = labelled.answers
    return any(answer.items() - kept.get(line, {}).items() for line, answer in answers.items())
