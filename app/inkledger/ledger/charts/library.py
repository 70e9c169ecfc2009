"""The built-in charts, read from `data/`. `docs/engineering/architecture.md` has more."""

import tomllib
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from inkledger.errors import InputError, excerpt
from inkledger.ledger.charts.chart import Chart, Codes, with_use
from inkledger.ledger.charts.coding import KINDS, ROLES, Classes, Coding, Entry, Kind, Role

DATA = Path(__file__).with_name("data")
# Schools and jobs are numbered in no hierarchy: school 101 is no part of school 100.
FLAT_ROLES = ("job", "place")


def builtin_names() -> list[str]:
    return sorted(path.stem for path in DATA.glob("*.txt"))


def builtin_charts() -> list[Chart]:
    return [builtin_chart(name) for name in builtin_names()]


def builtin_chart(name: str) -> Chart:
    names = builtin_names()
    plain = name.casefold().replace(" ", "-").replace("_", "-")
    if plain not in names:
        raise InputError(
            f"No chart of accounts is called {excerpt(name)}. "
            f"Give a file of codes and titles, or one of: {', '.join(names)}.",
            option="chart",
            choices=names,
        )
    return _read(plain)


def chart_of(coding: Coding) -> Chart:
    """The chart that a coding names, with the district's own rows laid over it."""
    chart = builtin_chart(coding.chart) if coding.chart else Chart("own", "the district's own")
    return with_own(chart, coding.own)


def with_own(chart: Chart, entries: Iterable[Entry]) -> Chart:
    by_role: dict[Role, list[Entry]] = {}
    for entry in entries:
        by_role.setdefault(entry.role or "object", []).append(entry)
    own = {role: Codes(rows, nested=role not in FLAT_ROLES) for role, rows in by_role.items()}
    return replace(chart, own=own) if own else chart


@cache
def _read(name: str) -> Chart:
    head, *sections = (DATA / f"{name}.txt").read_text("utf-8").split("\n[")
    about = tomllib.loads(head)
    tables = {}
    for section in sections:
        role, _, rows = section.partition("]\n")
        entries = [_entry(row) for row in rows.splitlines() if row and row[0] != "#"]
        tables[role] = Codes(entries, decimal=role == about.get("decimal"))
    return Chart(
        name,
        about["title"],
        " ".join(about["source"].split()),
        published={role: tables[role] for role in ROLES if role in tables},
        sources=tables.get("source", Codes(())),
        layout=tuple(about.get("layout", {}).items()),
    )


def _entry(row: str) -> Entry:
    code, title, meanings = [*row.split(" | "), ""][:3]
    return Entry(code, title, None, *_meaning(meanings))


@cache
def _meaning(names: str) -> tuple[Kind | None, Classes, tuple[str, ...]]:
    """The kind, classes and other titles of a list of meanings. A later one overrules."""
    kind = None
    said: dict[str, str] = {}
    for name in filter(None, names.split(", ")):
        if name in KINDS:
            kind = name
        else:
            said |= _meanings()[name]
    classes = {label: tuple(" ".join(text.split()).split("; ")) for label, text in said.items()}
    also = classes.pop("also", ())
    return kind, with_use(classes), also


@cache
def _meanings() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "meanings.toml").read_text("utf-8"))
