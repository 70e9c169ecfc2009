"""Finds the columns that hold a district's own codes, and joins them to a built-in chart's."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from inkledger.errors import InputError
from inkledger.ledger.charts.chart import Codes, code_key
from inkledger.ledger.charts.coding import ROLES, Coding, Entry, Role, Slot
from inkledger.ledger.charts.fields import Field


def place_own(
    name: str, entries: list[Entry], fields: list[Field], roles: Mapping[str, str], own: Coding
) -> Coding:
    """Add a district's list to a coding, with each row at the field that holds its code."""
    slots, placed = list(own.slots), list(own.own)
    for said in dict.fromkeys(entry.role for entry in entries):
        rows = [entry for entry in entries if entry.role == said]
        for field, held in _holders(rows, fields, said, roles).items():
            slot = _slot_at(field.slot, slots)
            if slot is None:
                told = next((role for role in ROLES if role == roles.get(field.slot.column)), None)
                slot = field.at(_free_role(told or said or field.heading, slots))
                slots.append(slot)
            placed += [replace(entry, role=slot.role) for entry in held]
    if len(placed) == len(own.own):
        raise InputError(f"No column holds the codes that {name} lists.", option="chart")
    return Coding(None, tuple(slots), tuple(placed))


def own_titles(field: Field, own: Coding) -> dict[str, str]:
    """What the district's own list calls a field's codes."""
    slot = _slot_at(field.slot, own.slots)
    titles = {code_key(e.code): e.title for e in own.own if slot and e.role == slot.role}
    return {code: titles[key] for key, code in field.numbers.items() if key in titles}


def joined(chart: str, slots: list[Slot], own: Coding) -> Coding:
    """A chart's slots with a district's own. The chart knows better what role a place has."""
    slots, renamed = list(slots), {}
    for mine in own.slots:
        slot = _slot_at(mine, slots)
        if slot is None:
            slot = replace(mine, role=_free_role(mine.role, slots))
            slots.append(slot)
        renamed[mine.role] = slot.role
    entries = [replace(entry, role=renamed[entry.role]) for entry in own.own if entry.role]
    slots.sort(key=lambda slot: ROLES.index(slot.role))
    return Coding(chart, tuple(slots), tuple(entries))


def _holders(
    rows: list[Entry], fields: list[Field], role: Role | None, roles: Mapping[str, str]
) -> dict[Field, list[Entry]]:
    """The field that holds most of the rows' codes. Rows with no role may be spread over more."""
    table = Codes(rows)
    found = {field: [table.lineage(code) for code in field.codes] for field in fields}

    def claim(field: Field) -> tuple[bool, int, float, bool]:
        heading = roles.get(field.slot.column, field.heading)
        keys = set(map(code_key, field.codes)) - field.counted
        share = sum(map(bool, found[field])) / len(field.codes)
        listed = len(keys & table.listed.keys())
        return role is not None and heading == role, listed, share, heading == "object"

    ranked = sorted((field for field in fields if any(found[field])), key=claim, reverse=True)
    unused = {entry.code for entry in rows}
    holders: dict[Field, list[Entry]] = {}
    for field in ranked[: 1 if role else None]:
        fresh = [lineage for lineage in found[field] if lineage and lineage[0].code in unused]
        if not holders or 2 * len(fresh) > len(field.codes) > 2 * len(field.counted):
            used = {entry.code for lineage in fresh for entry in lineage}
            holders[field] = [entry for entry in rows if entry.code in used]
            unused -= used
    return holders


def _slot_at(place: Slot, slots: Iterable[Slot]) -> Slot | None:
    where = (place.column, place.part, place.digits)
    return next((slot for slot in slots if (slot.column, slot.part, slot.digits) == where), None)


def _free_role(wanted: Role | None, slots: Iterable[Slot]) -> Role:
    taken = {slot.role for slot in slots}
    free = [role for role in (wanted, *ROLES) if role and role not in taken]
    if not free:
        raise InputError("The charts list more kinds of code than there are roles.", option="chart")
    return free[0]
