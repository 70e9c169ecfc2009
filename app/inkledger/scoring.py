"""How often a reader of handwriting is wrong, and whether it knew."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Scored:
    """Each array has an entry for each image."""

    mistaken: NDArray[np.bool_]
    confidence: NDArray[np.float64]
    uncertain: NDArray[np.bool_]

    @property
    def wrong(self) -> int:
        return int(self.mistaken.sum())

    @property
    def accuracy(self) -> float:
        return 1 - self.wrong / len(self.mistaken)

    def surest_mistakes(self) -> list[int]:
        rows: list[int] = np.flatnonzero(self.mistaken).tolist()
        return sorted(rows, key=lambda row: -self.confidence[row])

    def coverage_and_error(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """As the least confidence accepted falls: the share answered, and the error among those."""
        order = np.argsort(-self.confidence, kind="stable")
        # Answers of equal confidence are accepted together.
        ends = np.flatnonzero(np.diff(self.confidence[order], append=-1))
        return (ends + 1) / len(order), np.cumsum(self.mistaken[order])[ends] / (ends + 1)

    def summary(self) -> list[tuple[str, str]]:
        count = len(self.mistaken)
        low, high = wilson_interval(self.wrong, count)
        return [
            ("Right", f"{count - self.wrong:,}"),
            ("Wrong", f"{self.wrong:,}"),
            ("Accuracy", f"{self.accuracy:.2%}"),
            ("Error rate", f"{1 - self.accuracy:.2%}"),
            ("Error rate, 95% interval", f"{low:.2%} to {high:.2%}"),
            ("Uncertain", f"{self.uncertain.sum():,}"),
            ("Wrong and not uncertain", f"{np.sum(self.mistaken & ~self.uncertain):,}"),
        ]


def wilson_interval(events: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a rate."""
    z = 1.96
    centre = (events + z * z / 2) / (trials + z * z)
    reach = z * (events * (trials - events) / trials + z * z / 4) ** 0.5 / (trials + z * z)
    return max(centre - reach, 0), min(centre + reach, 1)
