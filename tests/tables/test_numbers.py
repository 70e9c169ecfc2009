import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.errors import InputError
from inkledger.tables.numbers import parse_numbers, to_cents


def column(*cells, mark=None):
    numbers = parse_numbers(pl.Series(cells, dtype=pl.String))
    return numbers.checked(mark, "cell {}".format).to_list()


@pytest.mark.parametrize(
    ("value", "cells"),
    [
        (1234.5, ["$1,234.50", "1.234,50", "1 234,50 €", "1'234.50", "USD 1234.5", "1.2345E+03"]),
        (1234.5, ["1\u202f234,5", "+1234.50", "1,234.50 DR", "\uff11234.5", "'1234.5"]),
        (-500, ["(500.00)", "500-", "-$500", "$-500", "$ (500)", "($500)", "500.00 CR", "<500>"]),
        (-500, ["\u2212500", "\u200e-500\u200b", "500,00-", "- 500"]),
        (0, ["-", "$ -", "\u2014", "(0.00)"]),
        (None, [None, "n/a", "NULL"]),
        (1234567, ["1,234,567", "1.234.567", "12,34,567"]),
        (0.125, ["0.125", ".125", "0,125"]),
    ],
)
def test_ways_to_write_an_amount(value, cells):
    assert [column(cell, "7")[0] for cell in cells] == [value] * len(cells)


@pytest.mark.parametrize(
    "cell",
    [
        "TBD",
        "NaN",
        "inf",
        "1e999",
        "12%",
        "1,23,4",
        "1.2.3",
        "(5",
        "5-6",
        "--5",
        "1_000",
        "5k",
        "<5",
    ],
)
def test_anything_else_is_refused_by_its_cell(cell):
    with pytest.raises(InputError, match=r"cell 2: "):
        column("7", "8", cell)


@pytest.mark.parametrize("cell", ["1.234", "1,234"])
def test_an_ambiguous_amount_asks_for_the_decimal_mark(cell):
    with pytest.raises(InputError, match=r"cell 0.*--decimal") as caught:
        column(cell, "7")
    assert caught.value.option == "--decimal"
    assert column(cell, mark=cell[1]) == [1.234]


def test_the_rest_of_the_column_settles_the_decimal_mark():
    assert column("1.234", "7,50") == [1234, 7.5]
    assert column("1.234", "7.50") == [1.234, 7.5]
    with pytest.raises(InputError, match=r"cell 2.*different decimal marks"):
        column("1,234.50", "7.25", "12,50")
    with pytest.raises(InputError, match="the decimal mark that was chosen"):
        column("7.25", mark=",")


def test_half_a_cent_goes_away_from_zero():
    values = pl.Series([1.005, -1.005, 0.1 + 0.2, 2.674, None])
    assert to_cents(values).to_list() == [101, -101, 30, 267, None]


@given(
    st.lists(st.integers(-(10**14), 10**14), min_size=1, max_size=2),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")]),
    st.sampled_from(["{}", "${}", "$ {}", "{} €", "EUR {}"]),
    st.sampled_from(["-{}", "({})", "{}-", "{} CR"]),
)
def test_cents_survive_any_format(cents, marks, currency, negative):
    def written(amount):
        digits = f"{abs(amount) // 100:,}".replace(",", marks[0])
        text = currency.format(f"{digits}{marks[1]}{abs(amount) % 100:02}")
        return negative.format(text) if amount < 0 else text

    assert to_cents(pl.Series(column(*map(written, cents)))).to_list() == cents


@given(st.lists(st.text("0123456789.,-()$ '", max_size=12), min_size=20))
def test_a_number_keeps_the_digits_that_were_written(cells):
    numbers = parse_numbers(pl.Series(cells))
    for cell, value in [
        *zip(cells, numbers.point, strict=True),
        *zip(cells, numbers.comma, strict=True),
    ]:
        if value:
            written = "".join(filter(str.isdigit, cell)).strip("0")
            assert f"{abs(value):.11e}"[:13].replace(".", "").strip("0") == written
