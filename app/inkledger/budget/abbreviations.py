"""What ledgers write for a word: for the starter to learn from, and for a search to find."""

from configparser import ConfigParser
from functools import cache
from pathlib import Path


@cache
def short_forms() -> dict[str, tuple[str, ...]]:
    parser = ConfigParser(interpolation=None, delimiters="=", comment_prefixes="#")
    parser.read(Path(__file__).with_suffix(".ini"), encoding="utf-8")
    return {full: tuple(shorts.split("; ")) for full, shorts in parser["abbreviations"].items()}
