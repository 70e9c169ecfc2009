"""Text files as programs save them and people type them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.errors import InputError, LimitError
from tests.tables.files import CASES, as_csv, grids_of, rows_of

ROWS = [
    ["Code", "Description", "Amount"],
    ["007", "Café, “fine”; 5€", "1200.5"],
    ["010", "NA", "-30"],
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_any_delimiter_and_encoding(delimiter, encoding):
    assert rows_of(as_csv(ROWS, delimiter, encoding)) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        b"sep=;\r\n" + as_csv(ROWS, ";"),
        as_csv(ROWS).replace(b"\r\n", b"\r"),
        as_csv(ROWS).replace(b"\r\n", b"\r\r\n"),
        as_csv(ROWS).replace(b"007", b'="007"'),
        as_csv(ROWS).replace(b',"', b', "').replace(b'",', b'" ,'),
        as_csv([[], *([f" {cell}\xa0" for cell in row] for row in ROWS), ["", " ", ""]]),
        as_csv(ROWS).rstrip() + b"\x1a",
    ],
    ids=range(7),
)
def test_other_ways_to_save_the_same_table(content):
    assert rows_of(content) == ROWS


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("Budget, 2024\nAlder, Oregon\n\nItem;Amount\nBooks;1,50\nFuel;2,25", ";"),
        ("Name;Amount\nSMITH,JO;1.234,50\nLEE,AL;2,25", ";"),
        ("Item,Amount\nbooks;pens,1\nfuel;oil,2", ","),
        ("Account,Amount\n100|200,5000.25\n100|300,7000.00", ","),
        ("Item\tNote\tAmount\nBooks\t\t1,200.50\nFuel, oil\t\t1,300.00", "\t"),
        ("Item | Amount\nBooks | 1,200.50\nFuel | 1,300.00", "|"),
        ("Item, Amount\nBooks., 5\nSee a|b, 6", ","),
        ("Description\nBooks, pens and so on.\nFuel", ","),
    ],
)
def test_the_delimiter_is_told_from_punctuation(text, delimiter):
    assert grids_of(text)[0].delimiter == delimiter


def test_rows_keep_their_numbers_and_indents():
    (grid,) = grids_of('Title\n\nItem,Amount\n"Two\nlines",1\n,\n  Fuel, 2\nx^,3,,late')
    assert grid.rows.to_list() == [1, 3, 4, 6, 7]
    assert (grid.indents, grid.place(3, "B", "Amount")) == (
        {6: 2},
        "a, row 6, column 'Amount' (cell B6)",
    )
    assert grid[2:].cells.row(0) == ("Two\nlines", "1", None, None)


def test_a_late_row_may_be_wider_than_the_first_thousands():
    (grid,) = grids_of("x^,Amount\n" + "Books,1\n" * 20_000 + "Fuel,2,late")
    assert (len(grid), grid.cells.row(-1)) == (20_002, ("Fuel", "2", "late"))


@pytest.mark.parametrize(
    "text",
    [
        "Item,Amount\nFuel,70.25\nBooks,1,200.50",
        "Amount,Item\n70.25,Fuel\n1,200.50,Books\n4,000.00,Pay\n5,000.00,Rent",
        "Item,Debit,Credit\nFuel,,70.25\nBooks,1,200.50,\nPay,5.00,",
        "Item,Code,Amount,Memo\nFuel,326,70.25,\nSMITH,JO,420,1200.50,\nPay,111,5.00,",
        "Item;Code;Amount\nFuel;326;70,25\nBooks; pens;420;1200,50",
        "Item,Amount\n\nFuel,70,25\nBooks,1200,50",
    ],
    ids=range(6),
)
def test_a_cell_that_is_split_by_a_delimiter_is_refused(text):
    with pytest.raises(InputError, match="row 3 has more cells than the header"):
        grids_of(text)


@pytest.mark.parametrize("lines", ["Pay,111,5.00\nBooks,1200.50", "Books,for\nmaths,1200.50"])
def test_a_short_row_that_would_lose_its_amount_is_refused(lines):
    with pytest.raises(InputError, match="row 604 has fewer cells than the header"):
        grids_of("Item,Code,Amount\n" + "Fuel,326,70.25\n" * 601 + lines)


@pytest.mark.parametrize(
    "text",
    [
        "Item,Code,Amount\nFuel,326,70.25\nTotal,70.25\nPay,111,5.00\nRent,12\nPay,111,5.00",
        "Fund,Code,Amount\n101,420.50,5,\n101,326,6,",
        "Fund,Code,Amount\n101,420,5\n101,326,6,\n101,111,7,ask Pat\n101,111,8",
        "Alder, Oregon\nDistrict,Alder\nItem,2023,2024\nBooks,5,6\nFuel,7,8",
        "Report,Budget\nSchool,100,200,300,400\nAlder,5,6,7,8\nBirch,7,8,9,10",
        "Item,Amount,FTE,Memo\nBooks,5\nFuel,6\nPay,7,1.5\nRent,8",
        "Instruction\nBooks,420,5\nFuel,326,6\nPay,111,7",
    ],
    ids=range(7),
)
def test_rows_may_differ_in_length(text):
    assert len(grids_of(text)[0]) == text.count("\n") + 1


@given(
    st.lists(st.lists(st.text("ab ,;\"\n\t'=é"), min_size=3, max_size=3), max_size=5),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_regular_csv_is_read_cell_for_cell(rows, quoting):
    rows = [["A", "B", "C"], *([f"a{cell}z" for cell in row] for row in rows)]
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows(rows)
    assert rows_of(text.getvalue()) == rows


@given(
    st.lists(st.text('ab "', min_size=1, max_size=4), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["{}", '"{}"']),
)
def test_stray_quotation_marks_never_lose_an_amount(texts, delimiter, form):
    rows = [["Item", "Note", "Amount"], ["Fuel", "May", "9.50"]]
    rows += [[text, texts[-at], f"{at}.50"] for at, text in enumerate(texts)]
    content = "\n".join(delimiter.join(map(form.format, row)) for row in rows)
    try:
        amounts = grids_of(content)[0].cells["C"].to_list()
    except InputError as error:
        amounts = str(error)
    assert amounts == [row[2] for row in rows] or "quotation mark" in amounts


@pytest.mark.parametrize(
    ("line", "cell"),
    [
        ('"Wonders" textbooks,5', '"Wonders" textbooks'),
        ('Rulers 12",5', 'Rulers 12"'),
        ('"3" binders, blue","5"', '3" binders, blue'),
        ('"Rulers 12"","5"', 'Rulers 12"'),
        ('"12 Main St, Apt 4\nAlder, OR",5', "12 Main St, Apt 4\nAlder, OR"),
    ],
)
def test_quotation_marks_in_a_cell_are_text(line, cell):
    (grid,) = grids_of(f'Item,Amount\n{line}\n"Fuel",6')
    assert grid.cells["A", "B"].rows()[1:] == [(cell, "5"), ("Fuel", "6")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b",,\n\n", "is empty"),
        (b'Item,Amount\n"Two\nlines",1\n"Fuel,2\nPay,3', "row 3 has a quotation mark"),
        (b'A\tB\tAmount\nx\ty\t1\n"\t"\t2', "row 3 has a quotation mark"),
        (CASES / "ditto.tsv", "row 3 has a quotation mark"),
        (CASES / "stray_quotes.tsv", "row 3 has a quotation mark"),
        (CASES / "notes.txt", "is not a table"),
        (b"Item      Amount\nBooks   1,200.50\nFuel       70.25", "lined up by spaces"),
        (CASES / "absent.csv", r"Cannot read .*absent\.csv"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "neither a workbook nor text"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        grids_of(content)


@pytest.mark.parametrize(
    "name", ["plain.csv", "quote_then_text.csv", "inch_mark.csv", "ctrl_z.csv", "html_table.xls"]
)
def test_every_line_and_cent_is_read(name):
    (grid,) = grids_of(CASES / name)
    assert (len(grid), grid.numbers("C").point.sum()) == (7, pytest.approx(46_536.60))


def test_an_encoding_may_be_named():
    assert rows_of(CASES / "mac_roman.csv", "mac_roman")[1][0] == "César Chávez High"
    for wrong in ("utf-8", "klingon", "base64"):
        with pytest.raises(InputError, match=f"in the encoding '{wrong}'"):
            rows_of(CASES / "mac_roman.csv", wrong)


@pytest.mark.parametrize(
    ("content", "limits", "message"),
    [
        ("a,1\n" * 1003, {"max_ledger_lines": 2}, "MAX_LEDGER_LINES"),
        ("a,1\n" + "\n" * 9000 + "b,2", {"max_ledger_lines": 2}, "MAX_LEDGER_LINES"),
        ("Item,Amount", {"max_ledger_bytes": 10}, "MAX_LEDGER_BYTES"),
        ("Item,Amount", {"max_unpacked_bytes": 10}, "MAX_UNPACKED_BYTES"),
        ("éééé,a\nb,Amount", {"max_field_characters": 4}, r"cell B2.*MAX_FIELD_CHARACTERS"),
        ("," * 5_000_000, {}, "a row of more than 4 MB"),
        ("Item,Amount\n" + "Books,1\n" * 5000 + "," * 10_000, {}, "a row of 10,001 cells"),
    ],
    ids=range(7),
)
def test_limits(content, limits, message):
    with pytest.raises(LimitError, match=message):
        grids_of(content, **limits)
