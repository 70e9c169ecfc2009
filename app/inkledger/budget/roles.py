"""What a column says about a line, and how a ledger's words become a row for any model."""

from collections.abc import Mapping
from functools import lru_cache

from inkledger.budget.places import place_kind
from inkledger.budget.taxonomy import Schema
from inkledger.text import words

# Each role, with the words that mark a field as having it. The first match decides.
_NAMED = {
    "vendor": {"vendor", "payee", "supplier"},
    "job": {"job", "position", "occupation"},
    "fund": {"fund", "subfund", "grant", "resource"},
    "program": {"program", "programme", "goal", "project"},
    "function": {"function", "activity", "department"},
    "place": {"place", "location", "school", "site", "campus", "building"},
    "object": {"object", "account"},
}
DESCRIPTION = "description"
# Saved models hold each role's position here, and the words above decide their fields' roles.
ROLES = (DESCRIPTION, *_NAMED)
# The competition's field for each role, where it has more than one.
_FIRST_CHOICE = ("Function_Description", "Fund_Description")


@lru_cache(maxsize=1024)
def role_of(field: str) -> str:
    """`Job_Title_Description` holds a job. A name that suggests no role holds a description."""
    found = set(words(field))
    return next((role for role, marks in _NAMED.items() if found & marks), DESCRIPTION)


@lru_cache(maxsize=8)
def fields_by_role(schema: Schema) -> dict[str, str]:
    """Where each role's words go. A role with no field of its own shares the last description."""
    if not schema.text:
        return {}
    fields = sorted(schema.text, key=lambda field: field not in _FIRST_CHOICE)
    general = [field for field in fields if role_of(field) == DESCRIPTION] or fields
    own = {role_of(field): field for field in reversed(fields)} | {DESCRIPTION: general[-1]}
    return {role: own.get(role, general[-1]) for role in ROLES}


def row_of(schema: Schema, by_role: Mapping[str, str | None]) -> dict[str, str]:
    """A model's row for a line's words. Join several columns of one role with `|`.

    A place counts only by its kind. A model with no field for vendors would take `Coach Lines Inc`
    for a coach, so it sees the vendor only where nothing else says what was bought.
    """
    fields = fields_by_role(schema)
    said = {role: text for role in fields if (text := by_role.get(role))}
    if "place" in said:
        said["place"] = "|".join(filter(None, map(place_kind, said["place"].split("|"))))
    reads_vendors = schema.by_role and role_of(fields.get("vendor", "")) == "vendor"
    if said.keys() - {"vendor", "fund", "place"} and not reads_vendors:
        said.pop("vendor", None)
    row: dict[str, str] = {}
    for role, text in said.items():
        if text:
            field = fields[role]
            row[field] = f"{row[field]}|{text}" if field in row else text
    return row
