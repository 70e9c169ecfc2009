"""Keeps users' text from running as a formula when a spreadsheet opens a CSV file."""

import re

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A spreadsheet in another country splits at semicolons or tabs, which could bare a formula.
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def as_text(cell: str) -> str:
    return "'" + cell if cell.startswith(FORMULA_STARTS) else cell


def as_csv_cell(text: str) -> str:
    cell = as_text(text)
    return '"' + cell.replace('"', '""') + '"' if NEEDS_QUOTES.search(cell) else cell
