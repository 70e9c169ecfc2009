"""How a file is coded, as a plain value that a plan can save."""

from typing import Literal, get_args

import msgspec

# A grant is a source of money inside a fund: what California calls a resource.
Role = Literal["object", "function", "program", "fund", "grant", "job", "place"]
Kind = Literal["spending", "revenue", "balance sheet"]
# The classes that are allowed under each label. One class decides; an absent label is free.
Classes = dict[str, tuple[str, ...]]

ROLES: tuple[Role, ...] = get_args(Role)
KINDS: tuple[Kind, ...] = get_args(Kind)


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A row of a chart: a code, or a range such as `4000..4999`."""

    code: str
    title: str = ""
    # None in a district's list until a column is found to hold its codes.
    role: Role | None = None
    kind: Kind | None = None
    classes: Classes = {}
    # What else people call the account.
    also: tuple[str, ...] = ()


class Slot(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a role's codes stand."""

    role: Role
    column: str
    # Which number in the cell, from 0: in `100-1111-420`, 2 is 420. None is the whole cell.
    part: int | None = 0
    # Where the code starts and ends in a number that runs several together, from its end.
    digits: tuple[int, int] | None = None
    # Whether the codes start with a letter, as `A2110` does. If not, `L4026` is no code 4026.
    lettered: bool = False
    # The column whose titles agreed with the chart's.
    titles: str | None = None


class Coding(msgspec.Struct, frozen=True, omit_defaults=True):
    """A built-in chart's name, the district's own rows, and where the codes stand."""

    chart: str | None = None
    slots: tuple[Slot, ...] = ()
    own: tuple[Entry, ...] = ()
