"""The one exception tree. Each message is a sentence that is fit to show to a user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

EXCERPT_LENGTH = 40


@dataclass(frozen=True)
class Question:
    """Something that a file leaves open, with the option that settles it."""

    message: str
    option: str
    choices: Sequence[str] = ()
    file: str | None = None


class InkledgerError(Exception):
    """Something that the user can put right.

    `row` and `field` say where, for programs; the message says it too, for people.
    `option` and `choices` name the option that would settle an ambiguity, and its candidates.
    Where several things are open, `questions` has them all, and those two repeat the first.
    """

    def __init__(
        self,
        message: str,
        *,
        row: int | None = None,
        field: str | None = None,
        option: str | None = None,
        choices: Iterable[str] = (),
        questions: Iterable[Question] = (),
    ) -> None:
        super().__init__(message)
        self.row = row
        self.field = field
        self.option = option
        self.choices = list(choices)
        self.questions = list(questions)
        if self.questions and option is None:
            self.option, self.choices = self.questions[0].option, list(self.questions[0].choices)


class InputError(InkledgerError):
    """The input is malformed or ambiguous."""


class LimitError(InputError):
    """The input is past a limit. The message names the setting that raises it."""


class BusyError(InkledgerError):
    """There is no room for this work now."""

    def __init__(self) -> None:
        super().__init__("The server is busy. Try again in a moment.")


class ModelError(InkledgerError):
    """A model cannot be saved, found or loaded."""


def excerpt(value: object) -> str:
    """Quote a user's value for a message: short, on one line, with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= EXCERPT_LENGTH else text[:EXCERPT_LENGTH] + "…")


def closest(name: str, known: Iterable[str]) -> str:
    """The known name most like a misspelt one. `known` must not be empty."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    return by_folded[get_close_matches(name[:200].casefold(), by_folded, n=1, cutoff=0)[0]]
