"""Finds the rows whose amounts are the sum of the lines beside them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from inkledger.ledger.reading.layout.body import Mask, rows_of

Money = NDArray[np.float64]
# How many lines each row that is a sum adds up, not counting lines of zeros.
Sums = dict[int, int]
Search = Callable[[Money, Mask, Mask, Mask], Sums]

# A report that rounds each line has totals that are a little off. Those are looked for only from
# the top and from the latest breaks.
NEAR_BREAKS = 4
# The share of the rows of one look that must add up for that to be the look of a total.
MOST = 0.75


class _Starts:
    """The running total of one column, in cents, at each place where a group could start."""

    def __init__(self) -> None:
        self.lines_before = {0.0: 0}
        self.near = [(0.0, 0)]

    def add(self, reached: float, lines: int) -> None:
        self.lines_before[reached] = lines
        if lines > self.near[-1][1]:
            self.near.append((reached, lines))
            del self.near[1:-NEAR_BREAKS]

    def span(self, value: float, reached: float, lines: int) -> int:
        """How many lines `value` is the sum of, or zero."""
        if reached - value in self.lines_before:
            return lines - self.lines_before[reached - value]
        step = 1 if value % 100 else 100
        for start, lines_before in self.near:
            span = lines - lines_before
            slack = min(step * span**0.5, abs(value) / 5000)
            if span > 1 and abs(reached - start - value) <= slack:
                return span
        return 0


def sums_above(money: Money, lines: Mask, tried: Mask, breaks: Mask) -> Sums:
    """The `tried` rows that sum the lines since a break.

    `money` has shape (columns, rows). A break comes before each row of `breaks`, and after each
    sum. A tried row that is no sum counts as a line.
    """
    plain = lines & ~tried & money.any(axis=0)
    events = rows_of(tried | breaks)
    cents = np.rint(money * 100)
    # What the plain lines add between one event and the next.
    gains = np.diff((np.cumsum(cents * plain, axis=1) - cents * plain)[:, events], prepend=0)
    passed: list[int] = np.diff((np.cumsum(plain) - plain)[events], prepend=0).tolist()
    starts = [_Starts() for _ in money]
    reached, count = [0.0] * len(money), 0
    found: Sums = {}

    def start_here() -> None:
        for column, total in zip(starts, reached, strict=True):
            column.add(total, count)

    for row, own, gain, more in zip(
        events, cents[:, events].T.tolist(), gains.T.tolist(), passed, strict=True
    ):
        reached, count = _plus(reached, gain), count + more
        if breaks[row]:
            start_here()
        if not tried[row]:
            continue
        spans = [starts[i].span(value, reached[i], count) for i, value in enumerate(own) if value]
        if spans and sum(map(bool, spans)) >= min(len(spans), 2):
            found[row] = max(spans)
            start_here()
        else:
            reached, count = _plus(reached, own), count + any(own)
    return found


def sums_below(money: Money, lines: Mask, tried: Mask, breaks: Mask) -> Sums:
    """As `sums_above`, for totals that head their lines."""
    found = sums_above(money[:, ::-1], lines[::-1], tried[::-1], np.roll(breaks, -1)[::-1])
    return {len(lines) - 1 - row: count for row, count in found.items()}


def surprise(money: Money) -> NDArray[np.float64]:
    """For each row, in digits, how unlikely it is to equal a sum by chance.

    Among amounts that are all whole thousands, 3,000 is no surprise. Among cents, it is.
    """
    cents = np.rint(np.abs(money) * 100).astype(np.int64)
    steps = np.maximum(np.gcd.reduce(cents, axis=1, keepdims=True), 1)
    # Round figures are common even where others have cents.
    zeros = sum(cents % 10**power == 0 for power in range(1, 8))
    digits = np.log10(np.maximum(cents / np.maximum(steps, 10.0**zeros / 3), 1))
    most: NDArray[np.float64] = digits.max(axis=0, initial=0)
    return most


def _plus(first: list[float], second: list[float]) -> list[float]:
    return [a + b for a, b in zip(first, second, strict=True)]
