"""A chart of accounts: the title, row kind and classes of each code."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from inkledger.budget.taxonomy import CLASSES, STATUS, USE_OF_FUNCTION
from inkledger.ledger.charts.coding import ROLES, Classes, Entry, Kind, Role
from inkledger.text import name_key

NUMBER = re.compile(r"([0-9]{1,30})(?:\.0+)?")
RANGE = re.compile(r"([0-9]{1,30})\.\.([0-9]{1,30})")
# Each of ten charts is asked about a file's codes, several times over.
REMEMBERED = 2048

# The name and width of each part of a full account number.
Layout = tuple[tuple[str, int], ...]


@lru_cache(REMEMBERED)
def code_key(code: str) -> str:
    """What spellings of a code share. Spreadsheets turn `0100` into `100` or `100.0`."""
    number = NUMBER.fullmatch(code)
    return str(int(number[1])) if number else name_key(code)


def with_use(classes: Classes) -> Classes:
    """Classes in which Function and Use allow just what goes with the other."""
    if "Function" not in classes and "Use" not in classes:
        return classes
    functions = tuple(
        name
        for name in classes.get("Function", CLASSES["Function"])
        if USE_OF_FUNCTION[name] in classes.get("Use", CLASSES["Use"])
    )
    uses = tuple(dict.fromkeys(USE_OF_FUNCTION[name] for name in functions))
    return classes | {"Function": functions, "Use": uses}


@dataclass(frozen=True)
class Account:
    """What a chart says of one code. One that is not `listed` has the title of its parent."""

    code: str
    title: str
    kind: Kind | None
    classes: Classes
    also: tuple[str, ...]
    listed: bool


class Codes:
    """The codes of one role. 4100 is the parent of 4100 to 4199, unless a range is narrower."""

    def __init__(self, entries: Iterable[Entry], *, nested: bool = True, decimal: bool = False):
        self.entries = list(entries)
        self.nested, self.decimal = nested, decimal
        self.listed: dict[str, Entry] = {}
        self.ranges: list[tuple[range, Entry]] = []
        self.width = 0
        self.lineage = lru_cache(REMEMBERED)(self._lineage)
        for entry in self.entries:
            if ends := RANGE.fullmatch(entry.code):
                self.ranges.append((range(int(ends[1]), int(ends[2]) + 1), entry))
                self.width = max(self.width, len(ends[2]))
            else:
                self.listed[code_key(entry.code)] = entry
                self.width = max(self.width, len(entry.code) * entry.code.isdecimal())

    def _lineage(self, code: str) -> list[Entry]:
        """The entries that hold a code, narrowest first."""
        key = self.key(code)
        found = [(1, self.listed[key])] if key in self.listed else []
        if NUMBER.fullmatch(key):
            number = int(key)
            found += [
                (span.stop - span.start, entry) for span, entry in self.ranges if number in span
            ]
            for kept in range(1, len(key.rstrip("0")) * self.nested):
                parent = key[:kept].rstrip("0")
                if len(parent) == kept and (entry := self.listed.get(parent.ljust(len(key), "0"))):
                    found.append((10 ** (len(key) - kept), entry))
        return [entry for _, entry in sorted(found, key=lambda pair: pair[0])]

    def key(self, code: str) -> str:
        # Fund 010 is fund 01 with a digit of the district's own, where 01 is a fund.
        if self.width == 2 and len(code) > 2 and code[0] == "0" and code[1] in self.listed:
            return code[1]
        # New York's objects stand after a point, so .12 is .120.
        return code_key(code.ljust(self.width, "0")[: self.width] if self.decimal else code)


@dataclass(frozen=True, eq=False)
class Chart:
    """A published chart, a district's own list, or the one laid over the other."""

    name: str
    title: str = ""
    source: str = ""
    published: Mapping[Role, Codes] = field(default_factory=dict)
    own: Mapping[Role, Codes] = field(default_factory=dict)
    # Revenue and balance-sheet accounts, where a chart numbers them apart from its objects.
    sources: Codes = field(default_factory=lambda: Codes(()))
    layout: Layout = ()

    def account(self, role: Role, code: str) -> Account | None:
        """What the chart says of a code, or None if it knows neither the code nor a parent."""
        own, published = self._own(role, code), self.lineage(role, code)
        lineage = own + published
        if not lineage:
            return None
        keys = {code_key(code), self.published[role].key(code) if published else ""}
        listed = [entry for entry in lineage if code_key(entry.code) in keys]
        return Account(
            code=listed[0].code if listed else code,
            title=next((entry.title for entry in listed + lineage if entry.title), ""),
            kind=next((entry.kind for entry in lineage if entry.kind), None),
            classes=_classes(published) | _classes(own),
            also=lineage[0].also,
            listed=bool(listed),
        )

    def lineage(self, role: Role, code: str) -> list[Entry]:
        """The published entries that hold a code, narrowest first."""
        if role not in self.published:
            return []
        codes = self.published[role]
        number = NUMBER.fullmatch(code)
        return (
            codes.lineage(code)
            or (self.sources.lineage(code) if role == "object" else [])
            # Districts add digits of their own at the end.
            or (codes.lineage(number[1][: codes.width]) if number else [])
        )

    def classes(self, codes: Mapping[str, str | None]) -> Classes:
        """The classes that a line's codes allow together, given the code of each role.

        Where they cannot all hold, the district's own rows win, then the more telling role.
        Labels other than the operating status speak of the line as if it were operating.
        """
        given = [(role, code) for role in ROLES if (code := codes.get(role))]
        own = {role: _classes(self._own(role, code)) for role, code in given}
        published = {role: _classes(self.lineage(role, code)) for role, code in given}
        allowed: Classes = {}
        for label in CLASSES.keys() - {"Use"}:
            claims = _claims(published, label)
            if label == STATUS:
                # Teaching that a building fund pays for is not an operating cost.
                claims.sort(key=lambda claim: max(map(CLASSES[STATUS].index, claim)))
            for claim in _claims(own, label) + claims:
                so_far = allowed.get(label, claim)
                allowed[label] = tuple(name for name in so_far if name in claim) or so_far
        return with_use(allowed)

    def _own(self, role: Role, code: str) -> list[Entry]:
        return self.own[role].lineage(code) if role in self.own else []


def _classes(lineage: list[Entry]) -> Classes:
    return next((entry.classes for entry in lineage if entry.classes), {})


def _claims(by_role: Mapping[Role, Classes], label: str) -> list[tuple[str, ...]]:
    # A teacher who is charged to athletics is a cost of athletics.
    roles = sorted(by_role, key=lambda role: label == "Function" and role != "function")
    return [by_role[role][label] for role in roles if label in by_role[role]]
