"""Fiscal years as people write them. FY24, 2024 and 2023-24 are all the year that ends in 2024."""

import re

_YEAR = re.compile(
    r"(?<![\d.$])(?:(?P<marked>(?<![a-z])[fs]y[e' _-]{0,2})?(?P<first>(?:19|20)?\d\d)"
    r"(?: ?[-/_\u2013] ?(?:fy ?)?(?P<last>(?:19|20)?\d\d)(?![-/]\d))?)(?!\d)",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(r"(?:[fs]y ?)?(?:20)?(\d\d)(?:20)?(\d\d)", re.IGNORECASE)


def year_in(text: str) -> int | None:
    """The year that a header or a sheet's name mentions, if it mentions one."""
    for match in _YEAR.finditer(text):
        first, last = match["first"], match["last"]
        if last and int(last[-2:]) == (int(first[-2:]) + 1) % 100:
            return _in_full(last)
        if match["marked"] or len(first) == 4:
            return _in_full(first)
        if last and len(last) == 4:
            return int(last)
    return None


def year_of(cell: str) -> int | None:
    """The year that a cell or an option names. Here `24` and `202324` are years too."""
    cell = cell.strip().removesuffix(".0")
    if len(cell) == 2 and cell.isdecimal():
        return _in_full(cell)
    if year := year_in(cell):
        return year
    both = _RUN_TOGETHER.fullmatch(cell)
    return _in_full(both[2]) if both and int(both[2]) == int(both[1]) + 1 else None


def _in_full(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (2000 if year < 70 else 1900)
