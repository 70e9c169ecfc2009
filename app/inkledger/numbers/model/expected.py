"""What a caller knows of a number before it is read: its pattern and its range."""

import math
import re

from inkledger.errors import InputError, excerpt
from inkledger.numbers.model.patterns import automaton

# Texts here have a point for both marks.
NUMBER = r"(-?(\d+(\.\d+)*|\.\d+))?"
MOST_DIGITS = 60
# A comma that cannot be one between thousands.
DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$)-?\d*,\d+")


class Expected:
    """The bounds are inclusive, and are numbers or as someone typed them."""

    def __init__(
        self,
        pattern: str | None = None,
        least: float | str | None = None,
        most: float | str | None = None,
    ) -> None:
        self.pattern = pattern
        self.shapes = automaton(NUMBER), automaton(pattern or ".*", either_mark=True)
        self._range = low, high = _bound(least, "min", -math.inf), _bound(most, "max", math.inf)
        self.bounded = self._range != (-math.inf, math.inf)
        if not low <= high:
            raise InputError(f"min ({low:g}) and max ({high:g}) leave no number.", field="min")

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


def _bound(given: float | str | None, name: str, default: float) -> float:
    text = str(default if given in (None, "") else given).strip()
    try:
        return float(text.replace(",", ".") if DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        advice = "Write a number with no mark between thousands, such as 1500 or 1.5."
        raise InputError(f"{name} is {excerpt(text)}. {advice}", field=name) from None


ANY_NUMBER = Expected()
