"""What a person asks of ledgers. The commands' options and the routes' parameters come from here.

A field's `title` names its value in `--help`.
"""

from typing import Annotated

import msgspec
from msgspec import Meta


class Selection(msgspec.Struct, frozen=True, kw_only=True):
    by: Annotated[
        tuple[str, ...], Meta(title="COL", description="The column of groups, such as School.")
    ] = ()
    group: Annotated[
        tuple[str, ...], Meta(title="NAME", description="Keep only this group. Repeatable.")
    ] = ()
    label: Annotated[
        str, Meta(title="L", description="The label whose classes the lines are added up by.")
    ] = "Function"
    matching: Annotated[
        str | None, Meta(title="WORDS", description="Keep only the lines with these words.")
    ] = None
    subject: Annotated[
        str | None, Meta(title="NAME", description="The class that the question is about.")
    ] = msgspec.field(default=None, name="class")


class CompareQuestion(Selection, frozen=True, kw_only=True):
    pupils: Annotated[
        str | None,
        Meta(
            title="FILE|COL",
            description="Pupil counts: a file of names and counts, or a column of the ledger.",
        ),
    ] = None


class ChangesQuestion(CompareQuestion, frozen=True, kw_only=True):
    before: Annotated[
        str | None,
        Meta(title="A", description="The year, scenario, amount column or file to start from."),
    ] = msgspec.field(default=None, name="from")
    after: Annotated[
        str | None,
        Meta(title="B", description="The year, scenario, amount column or file to end at."),
    ] = msgspec.field(default=None, name="to")
