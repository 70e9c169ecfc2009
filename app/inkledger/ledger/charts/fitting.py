"""Finds the chart that a file proves, and where its codes stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from inkledger.ledger.charts.coding import Coding, Kind


@dataclass(frozen=True)
class Candidate:
    """A chart that fits without being proved, and the codes that it says are not spending."""

    coding: Coding
    left_out: Mapping[Kind, tuple[str, ...]]


@dataclass(frozen=True)
class Fit:
    """The coding that is proved or was named, if any, and the charts that remain possible."""

    coding: Coding | None = None
    candidates: tuple[Candidate, ...] = ()


def fit(
    cells: pl.DataFrame, charts: Sequence[object] = (), roles: Mapping[str, str] | None = None
) -> Fit:
    return Fit()
