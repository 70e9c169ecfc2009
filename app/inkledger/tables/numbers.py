"""Numbers as accountants write them: $1,234.50, (500.00), 500-, 1.234,50."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import polars as pl

from inkledger.errors import InputError, excerpt

CURRENCY = r"(?:(?:US|CA|AU|NZ|[CAR])?\$|[€£¥₹]|USD|CAD|AUD|EUR|GBP|CHF)"
ACCOUNTING = (
    rf"^(?<before>(?:[-+(<\s]|{CURRENCY})*)"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?<exponent>(?:E[-+]?[0-9]{1,3})?)"
    rf"(?<after>(?:[-)>\s]|{CURRENCY}|CR|DR)*)$"
)
# What may stand around the digits, once currencies and spaces are gone.
POSITIVE = ["#", "+#", "#DR"]
NEGATIVE = ["-#", "#-", "(#)", "(-#)", "<#>", "#CR"]
# An accounting format prints zero as a dash.
DASH = rf"^{CURRENCY}?\s*--?\s*{CURRENCY}?$"
# Most cells, which need no taking apart: no point before three digits, no comma without cents.
PLAIN = r"^-?[0-9]+(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?$"
DOLLARS = r"^-?\$?(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)\.[0-9]{2}$"
NO_VALUE = r"(?i)^(?:n/?a|n\.a\.|none|null)$"
# Past this, a float no longer holds every cent.
LARGEST_AMOUNT = 1e13


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's values if its decimal mark is a point, and if it is a comma; null if neither."""

    cells: pl.Series
    point: pl.Series
    comma: pl.Series

    @cached_property
    def is_number(self) -> pl.Series:
        return self.point.is_not_null() | self.comma.is_not_null()

    @cached_property
    def is_text(self) -> pl.Series:
        """Cells that are neither a number nor a way to say that there is none, such as `n/a`."""
        others = self.cells.is_not_null() & ~self.is_number
        return others & ~self.cells.str.contains(NO_VALUE) if others.any() else others

    @cached_property
    def is_ambiguous(self) -> pl.Series:
        """Cells such as 1.234, whose value depends on the mark."""
        return (self.point != self.comma).fill_null(False)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        return {mark for mark in ".," if self.proves(mark).any()}

    def proves(self, mark: str) -> pl.Series:
        return self.values(mark).is_not_null() & (self.point.is_null() | self.comma.is_null())

    def values(self, mark: str) -> pl.Series:
        return self.comma if mark == "," else self.point

    def checked(
        self,
        mark: str | None,
        place: Callable[[int], str],
        field: str | None = None,
        advice: str | None = None,
    ) -> pl.Series:
        """The values, null where there is none, or an error for a cell that cannot be read.

        With no `mark`, the column must prove one or need none. `place` says where an index is.
        `advice` is for an ambiguous cell where there is no option to settle it.
        """

        def refuse(where: pl.Series, problem: str, option: str | None = None) -> InputError:
            index = where.arg_true()[0]
            message = f"{place(index)}: {excerpt(self.cells[index])} {problem}."
            choices = ".," if option else ""
            return InputError(message, row=index, field=field, option=option, choices=choices)

        if self.is_text.any():
            raise refuse(self.is_text, why_not_a_number(self.cells.filter(self.is_text)[0]))
        if len(self.marks) > 1:
            rare, common = sorted(map(self.proves, ".,"), key=pl.Series.sum)
            other = excerpt(self.cells.filter(common)[0])
            raise refuse(rare, f"and {other} use different decimal marks; correct one of them")
        if mark is None and not self.marks and self.is_ambiguous.any():
            point, comma = (self.values(m).filter(self.is_ambiguous)[0] for m in ".,")
            remedy = advice or "give the decimal mark with --decimal"
            problem = f"may be {point:g} or {comma:g}; {remedy}"
            raise refuse(self.is_ambiguous, problem, None if advice else "--decimal")
        values = self.values(mark or min(self.marks, default="."))
        if (unread := self.is_number & values.is_null()).any():
            raise refuse(unread, "does not have the decimal mark that was chosen")
        if (huge := values.abs() >= LARGEST_AMOUNT).any():
            raise refuse(huge, "is too large to be an amount")
        return values


def parse_numbers(cells: pl.Series, stored: pl.Series | None = None) -> Numbers:
    """Both readings of stripped text. The point of a `stored` number is certainly a decimal."""
    plain = cells.str.contains(PLAIN)
    point = cells.cast(pl.Float64, strict=False)
    if stored is not None:
        stored = stored & point.is_not_null()
        plain |= stored
    pointed = cells.str.contains(".", literal=True)
    comma = point.set(pointed if stored is None else pointed & ~stored, None)
    if not plain.all():
        others = (~plain).arg_true()
        readings = _readings(cells.gather(others))
        point.scatter(others, readings["point"])
        comma.scatter(others, readings["comma"])
    return Numbers(cells, point, comma)


def to_cents(values: pl.Series) -> pl.Series:
    """Whole cents. Half a cent goes away from zero, as in a spreadsheet."""
    # The first rounding removes the noise that leaves 1.005 a little under its half.
    return (values * 100).round(4).round(0, mode="half_away_from_zero").cast(pl.Int64)


def why_not_a_number(cell: str) -> str:
    if cell.startswith("="):
        return "is a formula with no saved value; open the file in a spreadsheet and save it again"
    return "is not a number"


def _readings(cells: pl.Series) -> pl.DataFrame:
    """Take apart only the different cells that have a digit or a dash and are not plain dollars."""
    cell = pl.col("cell")
    frame = cells.alias("cell").to_frame()
    dollars = cell.str.replace_many(["$", ","], [""]).cast(pl.Float64, strict=False)
    frame = frame.with_columns(dollars=pl.when(cell.str.contains(DOLLARS)).then(dollars))
    odd = frame.lazy().filter(pl.col("dollars").is_null()).select(cell.unique())
    odd = odd.filter(~cell.str.contains("[A-Za-z]{4}"))
    for step in _steps():
        odd = odd.with_columns(step)
    joined = frame.lazy().join(odd, on="cell", how="left", maintain_order="left")
    return joined.select(pl.coalesce("dollars", "point").alias("point"), "comma").collect()


@cache
def _steps() -> list[list[pl.Expr]]:
    tidy = pl.col("cell").str.normalize("NFKC").str.to_uppercase().str.strip_prefix("'")
    tidy = tidy.str.replace_many(list("\u2212\u2013\u2014\u2019"), list("---'"))
    # Figures copied from a web page bring invisible marks with them.
    tidy = tidy.str.replace_all(r"\p{Cf}", "")
    digits = pl.col("digits")
    around = pl.format("{}#{}", "before", "after").str.replace_all(rf"\s|{CURRENCY}", "")
    sign = pl.when(around.is_in(POSITIVE)).then(1).when(around.is_in(NEGATIVE)).then(-1)

    def value(mark: str, other: str) -> pl.Expr:
        groups = "|".join(rf"(?:[{s}][0-9]{{2,3}})*[{s}][0-9]{{3}}" for s in (other, "'", " "))
        fits = digits.str.contains(
            rf"^(?:[0-9]*|[1-9][0-9]{{0,2}}(?:{groups}))(?:[{mark}][0-9]*)?$"
        )
        bare = digits.str.replace_many([other, "'", " ", mark], ["", "", "", "."])
        number = (bare + pl.col("exponent")).cast(pl.Float64, strict=False) * pl.col("sign")
        return pl.when(fits).then(number).when(pl.col("tidy").str.contains(DASH)).then(0.0)

    return [
        [tidy.alias("tidy")],
        [pl.col("tidy").str.extract_groups(ACCOUNTING).struct.unnest()],
        [sign.alias("sign")],
        [value(".", ",").alias("point"), value(",", ".").alias("comma")],
    ]
