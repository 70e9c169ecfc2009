"""Turns a file into grids. The format is found from the content, never from the name."""

from inkledger.limits import Limits
from inkledger.tables.grid import Grid
from inkledger.tables.source import Source


def read_grids(
    source: Source,
    limits: Limits,
    encoding: str | None = None,
    *,
    line_limit: str = "max_ledger_lines",
) -> list[Grid]:
    """The sheets that hold anything, in order: at least one."""
    raise NotImplementedError
