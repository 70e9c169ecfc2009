import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.errors import InputError
from inkledger.ledger.reading.amounts import parse_number
from inkledger.ledger.reading.reader import read_table
from tests.ledger.tables import amounts_of, as_csv, read


def column(*cells, delimiter=",", **options):
    rows = [["Item", "Amount"], *(["Books", cell] for cell in cells)]
    return amounts_of(read_table(as_csv(rows, delimiter), name="a.csv"), "Amount", **options)


@pytest.mark.parametrize(
    ("value", "cells"),
    [
        (1234.5, ["$1,234.50", "1.234,50", "1 234,50 €", "1'234.50", "USD 1234.5", "1.2345E+03"]),
        (1234.5, ["1\u202f234,5", "+1234.50", "1,234.50 DR", "\uff11234.5"]),
        (-500, ["(500.00)", "500-", "-$500", "$-500", "$ (500)", "($500)", "500.00 CR", "<500>"]),
        (-500, ["\u2212500", "500,00-", "- 500"]),
        (0, ["-", "$ -", "\u2014", "", "n/a", "(0.00)"]),
        (1234567, ["1,234,567", "1.234.567", "12,34,567"]),
        (0.125, ["0.125", ".125", "0,125"]),
        (1234, ["1,234", "$1,234"]),
    ],
)
def test_ways_to_write_an_amount(value, cells):
    assert [column(cell, "7")[0] for cell in cells] == [value] * len(cells)


@pytest.mark.parametrize(
    "cell",
    ["TBD", "NaN", "inf", "1e999", "12%", "1,23,4", "1.2.3", "(5", "5-6", "--5", "1_000", "5k"],
)
def test_anything_else_is_refused_by_its_cell(cell):
    for cells, row in (([cell, "7", "8"], 2), (["7", "8", cell], 4)):
        with pytest.raises(InputError, match=rf"row {row}, column 'Amount' \(cell B{row}\)"):
            column(*cells)


@pytest.mark.parametrize(("cell", "delimiter"), [("1.234", ","), ("1.234", ";"), ("1,234", ";")])
def test_an_ambiguous_amount_asks_for_the_decimal_mark(cell, delimiter):
    with pytest.raises(InputError, match=r"cell B2.*--decimal") as caught:
        column(cell, "7", delimiter=delimiter)
    assert caught.value.option == "--decimal"
    assert column(cell, delimiter=delimiter, decimal=cell[1]) == [1.234]


def test_the_rest_of_the_column_or_file_settles_the_decimal_mark():
    assert column("1.234", "7,50") == [1234, 7.5]
    assert column("1.234", "7.50") == [1.234, 7.5]
    assert amounts_of(read("Item;FTE;Amount\nAide;0,5;1.234")) == [1234]


def test_a_dotted_code_does_not_settle_the_decimal_mark():
    with pytest.raises(InputError, match="--decimal"):
        amounts_of(read("Account;Item;Amount\n100.12;Aide;1.234\n100.14;Fuel;2.500"))


def test_a_column_with_both_decimal_marks_is_refused():
    with pytest.raises(InputError, match=r"cell B4.*different decimal marks"):
        column("1,234.50", "7.25", "12,50")


@given(
    st.lists(st.integers(-(10**13), 10**13), min_size=1, max_size=2),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")]),
    st.sampled_from(["{}", "${}", "$ {}", "{} €", "EUR {}"]),
    st.sampled_from(["-{}", "({})", "{}-", "{} CR"]),
)
def test_cents_survive_any_format(cents, marks, currency, negative):
    def written(amount):
        digits = f"{abs(amount) // 100:,}".replace(",", marks[0])
        text = currency.format(f"{digits}{marks[1]}{abs(amount) % 100:02}")
        return negative.format(text) if amount < 0 else text

    assert column(*map(written, cents)) == [amount / 100 for amount in cents]


@given(st.text("0123456789.,-()$ eE'", max_size=12))
def test_a_number_keeps_the_digits_that_were_written(cell):
    value = parse_number(cell)
    if value and "e" not in cell.lower():
        written = "".join(filter(str.isdigit, cell)).strip("0")
        assert f"{abs(value):.11e}"[:13].replace(".", "").strip("0") == written
