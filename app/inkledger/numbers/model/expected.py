"""What a caller knows of a number before it is read: its pattern and its range."""

import math
from dataclasses import dataclass
from functools import cached_property

from inkledger.errors import InputError
from inkledger.numbers.model.patterns import Automaton, automaton

# Texts here have a point for both marks.
NUMBER = r"(-?(\d+(\.\d+)*|\.\d+))?"
MOST_DIGITS = 60


@dataclass(frozen=True)
class Expected:
    pattern: str | None = None
    least: float | None = None
    most: float | None = None

    def __post_init__(self) -> None:
        low, high = self._range
        if not low <= high:
            raise InputError(f"min ({low:g}) and max ({high:g}) leave no number.", field="min")
        self.shapes  # noqa: B018  A bad pattern is refused before any picture is read.

    @cached_property
    def shapes(self) -> tuple[Automaton, Automaton]:
        return automaton(NUMBER), automaton(self.pattern or ".*", either_mark=True)

    @cached_property
    def bounded(self) -> bool:
        return self._range != (-math.inf, math.inf)

    @cached_property
    def _range(self) -> tuple[float, float]:
        return (
            -math.inf if self.least is None else self.least,
            math.inf if self.most is None else self.most,
        )

    def in_range(self, text: str, *, whole: bool) -> bool:
        """Whether it is in range or, if it is not yet `whole`, whether it still can be.

        A mark is the decimal one, or one between thousands: 7,500 is both 7.5 and 7500.
        """
        if not self.bounded:
            return True
        low, high = self._range
        if text.startswith("-"):
            low, high = -high, -low
        first, *groups = text.lstrip("-").split(".")
        digits = first + "".join(groups)
        if not digits or len(digits) > MOST_DIGITS:
            return not (whole or digits) and (high >= 0 or not text)
        thousands = len(first) <= 3 and first[:1] not in "0"
        if groups and not (len(groups) == 1 or (thousands and set(map(len, groups[:-1])) == {3})):
            return False
        # How many of the digits so far may turn out to be decimals. Fewer than none: more to come.
        decimals = [len(groups[-1])] if groups else []
        if not groups or (thousands and len(groups[-1]) in ((3,) if whole else range(4))):
            first_try, stride = (len(groups[-1]) - 3, -3) if groups else (0, -1)
            decimals += [0] if whole else range(first_try, -MOST_DIGITS, stride)
        for places in decimals:
            start, stop = (float(f"{int(digits) + more}e{-places}") for more in (0, 1))
            if start > high and places <= 0:
                break
            if start <= high and (low <= start if whole else low < stop):
                return True
        return False


ANY_NUMBER = Expected()
