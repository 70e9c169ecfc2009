"""Finds the chart that a file proves, and where its codes stand."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf

import polars as pl

from inkledger.errors import InputError
from inkledger.ledger.charts.chart import Chart
from inkledger.ledger.charts.coding import ROLES, Coding, Kind, Role
from inkledger.ledger.charts.decoding import decode
from inkledger.ledger.charts.evidence import UNKNOWN_BITS, Evidence, harmony, resembles, weigh
from inkledger.ledger.charts.fields import Field, Fields
from inkledger.ledger.charts.library import builtin_chart, builtin_charts
from inkledger.ledger.charts.own import read_own
from inkledger.ledger.charts.placing import joined, own_titles, place_own
from inkledger.limits import Limits
from inkledger.tables.source import Source

NO_CHART = "none"
# The evidence, in bits, that proves a chart, and that makes one worth asking about.
PROOF, SUSPICION = 16, 6
# What is enough for the only possible chart, if it lists every code and moves no money.
EXACT = 10
# How far the best chart must lead the next.
LEAD = 8
# A header is enough to place a role, and proves no chart: everyone has a column of objects.
HEADER_BITS = 3
# Of the codes of a proved chart, it knows this share. With no titles to go by, it lists the other.
KNOWN, LISTED = 0.85, 0.8
# The roles that tell charts apart. Funds and programs are numbered alike in many.
TELLING = ("object", "function")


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
    cells: pl.DataFrame,
    charts: Sequence[str | Source] = (),
    roles: Mapping[str, str] | None = None,
    limits: Limits | None = None,
    encoding: str | None = None,
) -> Fit:
    """How a table of text is coded. `charts` and `roles` are what the user said of it."""
    roles = roles or {}
    names = {name.casefold() for name in charts if isinstance(name, str)}
    if len(names) > 1:
        raise InputError("A file follows one built-in chart of accounts.", option="chart")
    fields = Fields(cells)
    named = [builtin_chart(name) for name in names - {NO_CHART}]
    tried = named if names else builtin_charts()
    layouts = [chart.layout for chart in tried if chart.layout]
    numbered = _allowed(fields.numbered(layouts), roles)

    own = Coding()
    for source in charts:
        if isinstance(source, Source):
            entries = read_own(source, limits or Limits(), encoding)
            places = numbered + _allowed(fields.whole(), roles)
            own = place_own(source.name, entries, places, roles, own)

    readings = [_read_as(chart, numbered, roles, own, bool(named)) for chart in tried]
    if named:
        if not readings[0].evidence:
            raise InputError(f"No column holds codes of {named[0].title}.", option="chart")
        return Fit(readings[0].coding)
    readings = sorted((r for r in readings if r.is_possible()), key=lambda r: -r.bits)
    rivals = [reading for reading in readings if reading.bits > readings[0].bits - LEAD]
    if len(rivals) == 1 and rivals[0].is_proved():
        return Fit(rivals[0].coding)
    candidates = [Candidate(rival.coding, _left_out(cells, rival.coding, own)) for rival in rivals]
    if len(readings) == 1 and readings[0].is_exact() and not candidates[0].left_out:
        return Fit(readings[0].coding)
    return Fit(own if own.slots else None, tuple(candidates))


@dataclass(frozen=True)
class _Reading:
    """A table read by one chart."""

    coding: Coding
    evidence: tuple[Evidence, ...]
    # What speaks against it: a column headed as objects or functions that it cannot explain.
    against: float

    @property
    def bits(self) -> float:
        bits = [e.bits if e.role in TELLING else max(e.bits, 0) for e in self.evidence]
        return sum(bits) + self.against

    @property
    def telling(self) -> list[Evidence]:
        return [each for each in self.evidence if each.role in TELLING]

    def is_possible(self) -> bool:
        return sum(each.bits for each in self.telling) + self.against >= SUSPICION

    def is_exact(self) -> bool:
        """Whether a file too short for proof has only listed objects and functions."""
        exact = [each for each in self.telling if each.listed == 1 and not each.differ]
        return self.bits >= EXACT and len(exact) == len(TELLING)

    def is_proved(self) -> bool:
        telling = self.telling
        if self.bits < PROOF or not all(each.known >= KNOWN and each.stands for each in telling):
            return False
        # Neighbouring states share most of their functions, so bare functions prove nothing.
        return (
            any(
                each.titled or (each.role == "object" and each.listed >= LISTED) for each in telling
            )
            or sum(each.bits >= PROOF for each in telling) > 1
        )


def _allowed(fields: Iterable[Field], roles: Mapping[str, str]) -> list[Field]:
    return [field for field in fields if roles.get(field.slot.column, "object") in ROLES]


def _header_bits(field: Field, role: Role, roles: Mapping[str, str]) -> float:
    if field.slot.column in roles:
        return inf if roles[field.slot.column] == role else -inf
    return 0 if field.heading is None else HEADER_BITS if field.heading == role else -HEADER_BITS


def _read_as(
    chart: Chart, fields: list[Field], roles: Mapping[str, str], own: Coding, named: bool
) -> _Reading:
    """Give each role the field that fits it best, the surest first."""
    claims = []
    for field in fields:
        for role, table in chart.published.items():
            header = _header_bits(field, role, roles)
            plausible = header > 0 or (header > -inf and resembles(field, table))
            if plausible and (claim := weigh(field, chart, role, own_titles(field, own))):
                claims.append(claim)

    def strength(claim: Evidence) -> tuple[float, float, bool]:
        header = _header_bits(claim.field, claim.role, roles)
        # Districts number their own funds and programs, so those need only fall in the ranges.
        local = named or claim.role not in TELLING or claim.listed >= LISTED
        excused = header > 0 and local and claim.known >= KNOWN and claim.differ <= claim.agree
        bits = max(claim.bits, 0) if excused else claim.bits
        return header + bits, claim.bits, claim.field.slot.digits is None

    objects = max((claim for claim in claims if claim.role == "object"), key=strength, default=None)
    for index, claim in enumerate(claims):
        if objects and claim.role == "function" and claim.field is not objects.field:
            bits = claim.bits + harmony(chart, objects.field, claim.field)
            claims[index] = dataclasses.replace(claim, bits=bits)
    taken: dict[Role, Evidence] = {}
    for claim in sorted(claims, key=strength, reverse=True):
        free = claim.role not in taken and all(claim.field is not e.field for e in taken.values())
        least = 0 if named and claim.role in TELLING else HEADER_BITS
        if free and strength(claim)[0] >= least:
            taken[claim.role] = claim
    slots = [claim.field.at(role, claim.titles) for role, claim in taken.items()]
    weighed = {(claim.field, claim.role): claim.bits for claim in claims}
    against = sum(
        min(0, weighed.get((field, field.heading), UNKNOWN_BITS * len(field.numbers)))
        for field in fields
        if field.heading in TELLING and field.heading not in taken
    )
    return _Reading(joined(chart.name, slots, own), tuple(taken.values()), against)


def _left_out(cells: pl.DataFrame, coding: Coding, own: Coding) -> dict[Kind, tuple[str, ...]]:
    """The codes that a chart would take out of spending, beyond what the district's list does."""
    columns = {slot.column for slot in coding.slots}
    distinct = cells.select(sorted(columns)).unique()
    said = decode(distinct, coding).filter(
        pl.col("kind") != "spending", decode(distinct, own)["kind"].is_null()
    )
    codes = [pl.col(f"{slot.role}_code") for slot in coding.slots]
    found = said.group_by("kind").agg(pl.coalesce(codes).cast(pl.String).unique().sort())
    return {kind: tuple(listed) for kind, listed in sorted(found.rows())}
