"""CSV that a spreadsheet opens as it was meant: text stays text, in its own letters."""

import codecs
import re

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A spreadsheet in another country splits at semicolons or tabs, which could bare a formula.
QUOTED_MARKS = '",;\t\r\n'
NEEDS_QUOTES = re.compile(f"[{QUOTED_MARKS}]")


def as_text(cell: str) -> str:
    return "'" + cell if cell.startswith(FORMULA_STARTS) else cell


def as_csv_cell(text: str) -> str:
    cell = as_text(text)
    return '"' + cell.replace('"', '""') + '"' if NEEDS_QUOTES.search(cell) else cell


def for_excel(csv: bytes) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without."""
    return csv if csv.isascii() else codecs.BOM_UTF8 + csv
