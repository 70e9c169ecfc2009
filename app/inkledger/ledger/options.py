"""What a person may say about how a file is read. Each option overrides what is proposed."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Names = tuple[str, ...]


def _help(title: str, description: str) -> Meta:
    return Meta(title=title, description=description)


class ReadOptions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    amount: Annotated[Names, _help("COL", "The column of amounts. Repeat to add several.")] = ()
    subtract: Annotated[
        Names, _help("COL", "A column to take away, as in --amount Debit --subtract Credit.")
    ] = ()
    year: Annotated[
        str | None, _help("YEAR|all", "The year to read, where a file holds several.")
    ] = None
    where: Annotated[
        Names, _help("COL=A", "Keep rows: COL=A, COL!=A or COL=LOW..HIGH. Repeat to narrow.")
    ] = ()
    sheet: Annotated[Names, _help("NAME", "Read only this sheet. Repeat for several.")] = ()
    text: Annotated[
        Names, _help("COL", "Describe lines by this column alone. Repeat for several.")
    ] = ()
    role: Annotated[
        Names, _help("COL=ROLE", "What a column holds, such as object, place or ignore. Repeat.")
    ] = ()
    fill: Annotated[Names, _help("COL", "A column whose blanks mean 'as above'. Repeat.")] = ()
    chart: Annotated[
        Names, _help("NAME|FILE", "A chart of accounts: built in, or a table of code and title.")
    ] = ()
    decimal: Annotated[
        Literal[".", ","] | None, _help("MARK", "The decimal mark, where 1.234 could be either.")
    ] = None
    encoding: Annotated[
        str | None, _help("NAME", "The encoding of a text file, such as mac_roman.")
    ] = None
