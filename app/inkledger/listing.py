"""A table of text, as both the terminal and the reports show it."""

from typing import NamedTuple


class Listing(NamedTuple):
    headers: list[str]
    rows: list[list[str]]
    title: str


def shown_score(name: str, score: float) -> tuple[str, str]:
    """A score's name and value, for people."""
    title = name.replace("row_", "whole-row ").replace("held_out", "held-out").replace("_", " ")
    is_count = name.endswith(("rows", "digits", "numbers", "errors"))
    shape = ",.0f" if is_count else ".2%" if name.endswith("accuracy") else ".4f"
    return title.capitalize(), format(score, shape)
