"""Finds the rows whose amounts are the sum of the lines beside them."""

import numpy as np
from numpy.typing import NDArray

from app.ledger.body import Mask, rows_of

# A report that rounds each line to the dollar has totals a few dollars off. Those are looked for
# only from the top and from the latest breaks.
NEAR_BREAKS = 4


def sums_above(
    money: NDArray[np.float64], lines: Mask, tried: Mask, breaks: Mask
) -> dict[int, int]:
    """Each `tried` row that sums the lines since a break, with how many lines that is.

    `money` has shape (columns, rows). A break comes before each row of `breaks`, and after each
    sum. A tried row that is no sum counts as a line.
    """
    plain = lines & ~tried
    events = rows_of(tried | breaks)
    cents = np.rint(money * 100)
    before = (np.cumsum(cents * plain, axis=1) - cents * plain)[:, events].T.tolist()
    counts = (np.cumsum(plain) - plain)[events].tolist()
    starts: list[dict[float, int]] = [{0.0: 0} for _ in money]
    latest: list[tuple[list[float], int]] = [([0.0] * len(money), 0)]
    extra, extra_count = [0.0] * len(money), 0
    found: dict[int, int] = {}
    for row, own, running, count in zip(
        events, cents[:, events].T.tolist(), before, counts, strict=True
    ):
        running = [sum(pair) for pair in zip(running, extra, strict=True)]
        count += extra_count

        def start_here(running: list[float] = running, count: int = count) -> None:
            for known, reached in zip(starts, running, strict=True):
                known[reached] = count
            if count > latest[-1][1]:
                latest[1:] = [*latest[1:][-NEAR_BREAKS:], (running, count)]

        if breaks[row]:
            start_here()
        if not tried[row]:
            continue
        spans = [
            count - known.get(reached - value, count) or _rounded(value, reached, count, near)
            for index, (value, reached, known) in enumerate(zip(own, running, starts, strict=True))
            if value
            for near in [[(sums[index], lines_before) for sums, lines_before in latest]]
        ]
        agreeing = [span for span in spans if span]
        if agreeing and len(agreeing) >= min(len(spans), 2):
            found[row] = max(agreeing)
            start_here()
        else:
            extra = [sum(pair) for pair in zip(extra, own, strict=True)]
            extra_count += 1
    return found


def sums_below(
    money: NDArray[np.float64], lines: Mask, tried: Mask, breaks: Mask
) -> dict[int, int]:
    """As `sums_above`, for totals that head their lines."""
    found = sums_above(money[:, ::-1], lines[::-1], tried[::-1], np.roll(breaks, -1)[::-1])
    return {len(lines) - 1 - row: count for row, count in found.items()}


def _rounded(value: float, reached: float, count: int, starts: list[tuple[float, int]]) -> int:
    """How many lines `value` sums, give or take their rounding, or zero."""
    step = 100 if value % 100 == 0 else 1
    for start, lines_before in starts:
        span = count - lines_before
        slack = min(step * span**0.5, abs(value) / 5000)
        if span > 1 and abs(reached - start - value) <= slack:
            return span
    return 0


def digits(amount: float) -> int:
    """Significant digits. The more a sum has, the less likely that it matches by chance."""
    return len(f"{abs(amount) * 100:.0f}".strip("0"))
