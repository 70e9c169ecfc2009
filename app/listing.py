"""A table of text, as both the terminal and the reports show it."""

from typing import NamedTuple


class Listing(NamedTuple):
    headers: list[str]
    rows: list[list[str]]
    title: str
