"""Text files and workbooks as programs save them."""

import datetime
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Alignment

from inkledger.errors import InputError, LimitError
from inkledger.ledger.reading.columns import choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.limits import Limits
from tests.ledger.tables import amounts_of, as_csv, as_ods, as_xlsx, read

HEADER = ["Code", "Description", "Amount"]
ROWS = [HEADER, ["007", "Café, “fine”; 5€", 1200.5], ["010", "NA", -30]]
COLUMNS = {
    "Code": ["007", "010"],
    "Description": ["Café, “fine”; 5€", "NA"],
    "Amount": ["1200.5", "-30"],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_any_delimiter_and_encoding(delimiter, encoding):
    assert read_table(as_csv(ROWS, delimiter, encoding)).columns == COLUMNS


@pytest.mark.parametrize(
    "content",
    [
        b"sep=;\r\n" + as_csv(ROWS, ";"),
        as_csv(ROWS).replace(b"\r\n", b"\r"),
        as_csv(ROWS).replace(b"\r\n", b",\n\n"),
        as_csv(ROWS).replace(b"007", b'="007"'),
        as_csv(ROWS).replace(b',"', b', "'),
        as_csv([[], *(["", *row] for row in ROWS)]),
        b"Budget\n" + as_csv(ROWS, ";"),
        as_xlsx(ROWS),
        as_xlsx([[], [], *(["", "", *row] for row in ROWS)]),
        as_ods(ROWS),
    ],
    ids=range(10),
)
def test_other_ways_to_save_the_same_table(content):
    assert read_table(content).columns == COLUMNS


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_any_text_in_utf_8_is_kept(text):
    table = read_table(as_csv([["id", "text"], ["1", f"a{text}z"]]), every_row=True)
    assert table.columns["text"] == [f"a{text}z"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b",,\n\n", "is empty"),
        (b"Item,Amount\n", "a header and no lines"),
        (b'Item,Amount\nBooks,1\n"Fuel,2\nPay,3', "row 3 has a quotation mark"),
        (b"%PDF-1.7\n", "neither a workbook nor text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "neither a workbook nor text"),
        (b"<html><table><tr><td>1</td></tr></table>", "neither a workbook nor text"),
        (as_xlsx(ROWS)[:900], "is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "is damaged"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.csv"):
        read_table(tmp_path / "absent.csv")


def test_a_workbook_is_read_as_it_is_shown():
    def change(book):
        book.active["A2"].number_format = "000"
        book.active["B2"].number_format = r"000\-0000"

    rows = [["Code", "Unit", "Date", "Paid", "Item", "Amount"]]
    rows += [[7, 12345, datetime.datetime(2024, 5, 13), True, "Books", 0.1 + 0.2]]
    cells = [cells[0] for cells in read_table(as_xlsx(rows, change)).columns.values()]
    assert cells == ["007", "001-2345", "2024-05-13", "TRUE", "Books", "0.3"]


def test_a_stored_number_is_never_ambiguous():
    rows = [["Item", "Amount"], ["Books", 1.234], ["Fuel", "1.234,50"]]
    assert amounts_of(read_table(as_xlsx(rows))) == [1.234, 1234.5]


def test_merged_cells_name_every_column_and_row_that_they_cover():
    def change(book):
        for cells in ("A1:A2", "B1:B2", "C1:D1", "B3:B4"):
            book.active.merge_cells(cells)

    rows = [["Item", "Position", "Proposed"], ["", "", "FTE", "Amount"]]
    rows += [["Pay", "Aide", 1, 10], ["Benefits", "", "", 5], ["Books", "", "", 7]]
    table = read_table(as_xlsx(rows, change))
    assert list(table.columns) == ["Item", "Position", "Proposed FTE", "Proposed Amount"]
    assert table.columns["Position"] == ["Aide", "Aide", ""]


def test_indents_by_style_show_which_rows_are_totals():
    def change(book):
        for cell in ("A3", "A4"):
            book.active[cell].alignment = Alignment(indent=1)

    rows = [["Item", "Amount"], ["Transport", 300], ["Fuel", 100], ["Repairs", 200]]
    assert amounts_of(read_table(as_xlsx(rows, change))) == [100, 200]


@pytest.mark.parametrize("label", ["Total", "Everything", ""])
def test_a_total_that_was_never_calculated_is_set_aside(label):
    table = read_table(as_xlsx([*ROWS, ["", label, "=SUM(C2:C3)"]]))
    assert (table.columns, table.set_aside_counts()) == (COLUMNS, {"total": 1})


def test_an_amount_that_was_never_calculated_is_refused():
    rows = [*ROWS, ["020", "Fuel", "=C2*2"]]
    zeroed = io.BytesIO()
    with xlsxwriter.Workbook(zeroed) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
    for content in (as_xlsx(rows), zeroed.getvalue()):
        with pytest.raises(InputError, match=r"cell C4\): '=C2\*2' is a formula with no saved"):
            amounts_of(read_table(content))


def test_an_error_in_place_of_an_amount_is_refused():
    with pytest.raises(InputError, match=r"cell C4\): '#REF!' is not a number"):
        amounts_of(read_table(as_xlsx([*ROWS, ["020", "Fuel", "#REF!"]])))


def test_sheets_that_are_not_the_ledger_are_counted_and_left_out():
    def change(book):
        book["Old"].sheet_state = "hidden"

    sheets = {
        "Cover": [["Riverbend Schools"], ["Adopted in June"]],
        "Summary": [HEADER, ["", "Alder", 1170.5], ["", "Birch", 9]],
        "Alder": ROWS,
        "Birch": [["AMOUNT", "code", "Description"], [9, "020", "Fuel"]],
        "Old": ROWS,
        "Accounts": [["Code", "Title"], *([f"0{n}", "Books"] for n in range(50))],
    }
    table = read_table(as_xlsx(sheets, change), name="a.xlsx")
    assert amounts_of(table) == [1200.5, -30, 9]
    assert table.columns["Sheet"] == ["Alder", "Alder", "Birch"]
    assert table.place(2, "Amount") == "a.xlsx, sheet 'Birch', row 2, column 'Amount' (cell A2)"
    assert table.set_aside_counts() == {
        "sheet with other columns": 53,
        "sheet that sums up the others": 3,
        "hidden sheet": 3,
        "repeated header": 1,
    }


def test_a_sheet_with_no_header_carries_on_the_one_before():
    table = read_table(as_xlsx({"Page 1": ROWS, "Page 2": [["020", "Fuel", 9.5]]}))
    assert amounts_of(table) == [1200.5, -30, 9.5]
    assert choose_columns(table).text == ("Description",)


def test_two_different_ledgers_in_a_workbook_need_a_choice():
    content = as_xlsx({"Goods": ROWS, "Staff": [["Job", "Salary"], ["Aide", 9], ["Clerk", 8]]})
    with pytest.raises(InputError, match="choose with --sheet") as caught:
        read_table(content)
    assert caught.value.choices == ["Goods", "Staff"]
    assert amounts_of(read_table(content, sheets=["staff"])) == [9, 8]
    with pytest.raises(InputError, match="the closest is 'Staff'"):
        read_table(content, sheets=["Stuff"])


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize("extra", [1, 1500])
def test_the_limit_on_lines_is_exact(save, extra):
    limits = Limits(max_ledger_lines=2)
    assert len(read_table(save([["A title"], *ROWS]), limits=limits)) == 2
    with pytest.raises(LimitError, match="INKLEDGER_MAX_LEDGER_LINES"):
        read_table(save(ROWS + ROWS[1:2] * extra), limits=limits)


@pytest.mark.parametrize(
    "limit", ["max_ledger_bytes", "max_unpacked_bytes", "max_field_characters"]
)
def test_a_limit_names_its_setting(limit):
    with pytest.raises(LimitError, match=f"INKLEDGER_{limit.upper()}"):
        read_table(as_xlsx(ROWS), limits=Limits(**{limit: 10}))


def test_a_workbook_that_unpacks_out_of_all_proportion_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000_000))
    with pytest.raises(LimitError, match="times its size"):
        read_table(file.getvalue())


def test_a_workbook_with_too_many_cells_is_refused():
    with pytest.raises(LimitError, match="bytes in the cells"):
        read_table(as_xlsx([[1] * 100] * 100), limits=Limits(max_unpacked_bytes=450_000))


def test_cells_in_opposite_corners_of_a_sheet_are_refused():
    def change(book):
        book.active["XFD1048576"] = "stray"

    with pytest.raises(LimitError, match="far outside its table"):
        read_table(as_xlsx(ROWS, change))


def test_one_endless_row_is_refused():
    with pytest.raises(LimitError, match="a row of more than 4 MB"):
        read_table(b"," * 5_000_000)


def test_a_request_is_counted_against_its_own_limit():
    with pytest.raises(LimitError, match="INKLEDGER_MAX_BATCH"):
        read("text\n" + "Books\n" * 10_001, every_row=True, line_limit="max_batch")


def test_one_very_wide_row_does_not_widen_all_the_others():
    with pytest.raises(LimitError, match="a row of 10,001 cells"):
        read("Item,Amount\n" + "Books,1\n" * 5000 + "," * 10_000)
