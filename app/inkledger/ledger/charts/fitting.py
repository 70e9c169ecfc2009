"""Finds the chart that a file proves, and where its codes stand."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf

import polars as pl
from msgspec.structs import replace

from inkledger.errors import InputError
from inkledger.ledger.charts.chart import Chart, Codes, code_key
from inkledger.ledger.charts.coding import ROLES, Coding, Entry, Kind, Role, Slot
from inkledger.ledger.charts.decoding import decode
from inkledger.ledger.charts.evidence import Evidence, harmony, resembles, weigh
from inkledger.ledger.charts.fields import Field, Fields
from inkledger.ledger.charts.library import builtin_chart, builtin_charts
from inkledger.ledger.charts.own import read_own
from inkledger.limits import Limits
from inkledger.tables.source import Source

NO_CHART = "none"
# The evidence, in bits, that proves a chart, and that makes one worth asking about.
PROOF, SUSPICION = 16, 6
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
    layouts = {tuple(width for _, width in chart.layout) for chart in tried if chart.layout}
    numbered = _allowed(fields.numbered(layouts), roles)

    own = Coding()
    for source in charts:
        if isinstance(source, Source):
            entries = read_own(source, limits or Limits(), encoding)
            places = numbered + _allowed(fields.whole(), roles)
            own = _place_own(source.name, entries, places, roles, own)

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
    return Fit(own if own.slots else None, tuple(candidates))


@dataclass(frozen=True)
class _Reading:
    """A table read by one chart."""

    coding: Coding
    evidence: tuple[Evidence, ...]

    @property
    def bits(self) -> float:
        return sum(e.bits if e.role in TELLING else max(e.bits, 0) for e in self.evidence)

    @property
    def telling(self) -> list[Evidence]:
        return [each for each in self.evidence if each.role in TELLING]

    def is_possible(self) -> bool:
        return sum(each.bits for each in self.telling) >= SUSPICION

    def is_proved(self) -> bool:
        telling = self.telling
        if self.bits < PROOF or not all(each.known >= KNOWN and each.stands for each in telling):
            return False
        # Neighbouring states share most of their functions, so bare functions prove nothing.
        return (
            any(each.titled or (each.role == "object" and each.listed >= LISTED) for each in telling)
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
            if plausible and (claim := weigh(field, chart, role, _own_titles(field, own))):
                claims.append(claim)

    def strength(claim: Evidence) -> tuple[float, float]:
        header = _header_bits(claim.field, claim.role, roles)
        # Districts number their own funds and programs, so those need only fall in the ranges.
        local = named or claim.role not in TELLING or claim.listed >= LISTED
        excused = header > 0 and local and claim.known >= KNOWN and claim.differ <= claim.agree
        return header + (max(claim.bits, 0) if excused else claim.bits), claim.bits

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
    return _Reading(_joined(chart.name, slots, own), tuple(taken.values()))


def _own_titles(field: Field, own: Coding) -> dict[str, str]:
    """What the district's own list calls a field's codes."""
    roles = [slot.role for slot in own.slots if _same_place(slot, field.slot)]
    titles = {code_key(entry.code): entry.title for entry in own.own if entry.role in roles}
    return {code: titles[key] for key, code in field.numbers.items() if key in titles}


def _same_place(one: Slot, other: Slot) -> bool:
    return (one.column, one.part, one.digits) == (other.column, other.part, other.digits)


def _joined(chart: str, slots: list[Slot], own: Coding) -> Coding:
    """A chart's slots with a district's own. The chart knows better what role a place has."""
    renamed = {
        mine.role: next((slot.role for slot in slots if _same_place(slot, mine)), None)
        for mine in own.slots
    }
    for mine in own.slots:
        if renamed[mine.role] is None:
            role = _free_role(mine.role, slots)
            slots.append(replace(mine, role=role))
            renamed[mine.role] = role
    entries = [replace(entry, role=renamed[entry.role]) for entry in own.own if entry.role]
    return Coding(chart, tuple(sorted(slots, key=lambda s: ROLES.index(s.role))), tuple(entries))


def _free_role(wanted: Role | None, slots: Iterable[Slot]) -> Role:
    taken = {slot.role for slot in slots}
    free = [role for role in (wanted, *ROLES) if role and role not in taken]
    if not free:
        raise InputError("The charts list more kinds of code than there are roles.", option="chart")
    return free[0]


def _place_own(
    name: str, entries: list[Entry], fields: list[Field], roles: Mapping[str, str], own: Coding
) -> Coding:
    """Add a district's list, each role's codes at the field that holds the most of them."""
    slots, placed = list(own.slots), list(own.own)
    for said in dict.fromkeys(entry.role for entry in entries):
        rows = [entry for entry in entries if entry.role == said]
        table = Codes(rows)
        scores = {
            field: (
                roles.get(field.slot.column, field.heading) == (said or "object"),
                sum(code_key(code) in table.listed for code in field.codes),
                held / len(field.codes),
            )
            for field in fields
            if (held := sum(bool(table.lineage(code)) for code in field.codes))
        }
        if not scores:
            continue
        field = max(
            scores, key=lambda f: (said is not None and scores[f][0], *scores[f][1:], scores[f][0])
        )
        slot = next((slot for slot in slots if _same_place(slot, field.slot)), None)
        if slot is None:
            told = next((role for role in ROLES if role == roles.get(field.slot.column)), None)
            slot = field.at(_free_role(told or said or field.heading, slots))
            slots.append(slot)
        placed += [replace(entry, role=slot.role) for entry in rows]
    if len(placed) == len(own.own):
        raise InputError(f"No column holds the codes that {name} lists.", option="chart")
    return Coding(None, tuple(slots), tuple(placed))


def _left_out(cells: pl.DataFrame, coding: Coding, own: Coding) -> dict[Kind, tuple[str, ...]]:
    """The codes that a chart would take out of spending, beyond what the district's list does."""
    columns = {slot.column for slot in coding.slots}
    distinct = cells.select(sorted(columns)).unique()
    said = decode(distinct, coding).filter(
        pl.col("kind") != "spending", decode(distinct, own)["kind"].is_null()
    )
    codes = [pl.col(f"{slot.role}_code") for slot in coding.slots]
    found = said.group_by("kind").agg(pl.coalesce(codes).unique().sort())
    return {kind: tuple(listed) for kind, listed in sorted(found.rows())}
