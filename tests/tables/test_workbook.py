"""Workbooks of every kind, as their owners see them."""

import datetime
import io
import zipfile

import pytest
import xlsxwriter
from openpyxl.styles import Alignment

from inkledger.errors import InputError, LimitError
from inkledger.tables.places import Area
from tests.tables.files import (
    CASES,
    as_ods,
    as_xlsx,
    grids_of,
    needs_libreoffice,
    rows_of,
    saved_by_libreoffice,
)

ROWS = [["Code", "Item", "Amount"], ["007", "Café", 1200.5], ["010", "NA", -30]]


def amounts_of(content):
    grid = grids_of(content)[0][1:]
    return grid.numbers("C").checked(None, lambda index: grid.place(index, "C")).to_list()


@pytest.mark.parametrize("save", [as_xlsx, as_ods])
def test_cells_keep_their_places(save):
    (grid,) = grids_of(save([[""], *(["", *row] for row in ROWS)]))
    assert grid.rows.to_list() == [2, 3, 4]
    assert grid.cells.row(1, named=True) == {"A": None, "B": "007", "C": "Café", "D": "1200.5"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    def change(book):
        sheet = book["Budget"]
        for cell, pattern in (("A2", "000"), ("A3", r"000\-0000"), ("A4", "0.00"), ("C2", "0.00")):
            sheet[cell].number_format = pattern
        sheet["B3"].alignment = Alignment(indent=1, horizontal="left")
        sheet.merge_cells("A5:B5")
        sheet.row_dimensions[4].hidden = True
        book["Old"].sheet_state = "hidden"

    rows = [
        ["Code", "Item", "Amount", "Other"],
        [7, "Books", 1.234, datetime.datetime(2024, 5, 13)],
        [12345, "Fuel", 0.1 + 0.2, True],
        [100.1, "Pay", "1.234,50", "=1/0"],
        ["Total", "", "=SUM(C2:C4)"],
    ]
    path = tmp_path_factory.mktemp("report") / "report.xlsx"
    path.write_bytes(as_xlsx({"Budget": rows, "Empty": [], "Old": ROWS}, change))
    return path


@needs_libreoffice
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_each_kind_of_workbook_gives_the_same_evidence(report, kind):
    grid, old = grids_of(saved_by_libreoffice(report, kind))
    assert grid.cells["A"].to_list() == ["Code", "007", "001-2345", "100.10", "Total"]
    assert grid.cells["D"].to_list() == ["Other", "2024-05-13", "TRUE", "#DIV/0!", None]
    assert grid[1:4].numbers("C").checked(None, grid.place).to_list() == [1.234, 0.3, 1234.5]
    assert (grid.merged, list(grid.indents), grid.hidden_rows) == ([Area(5, 0, 5, 1)], [3], [4])
    assert (grid.sheet, grid.hidden, old.sheet, old.hidden) == ("Budget", False, "Old", True)
    assert grid.sums == {(5, 2): [Area(2, 2, 4, 2)]}


def test_only_formulas_that_add_are_sums():
    formulas = ["=A1+$A$3", "=SUBTOTAL(9,A1:A2)", "=A1*2", "=A1-A2", "=SUM(Other!A1:A2)", "=A1"]
    (grid,) = grids_of(as_xlsx([[1, formula] for formula in formulas]))
    assert grid.sums == {(1, 1): [Area(1, 0, 1, 0), Area(3, 0, 3, 0)], (2, 1): [Area(1, 0, 2, 0)]}


def test_a_sum_that_was_dragged_across_adds_its_own_column(data):
    grid = grids_of(data / "districts" / "lunenburg_2027.xlsx")[0]
    assert grid.sums[229, 3] == [Area(8, 3, 227, 3)]


@pytest.mark.parametrize(
    "name",
    [
        "formula.ods",
        "formula.xls",
        "formula_backslash.xlsx",
        "formula_no_r.xlsx",
        "formula_x_prefix.xlsx",
    ],
)
def test_a_formula_with_no_saved_value_is_named(name):
    with pytest.raises(
        InputError, match=r"cell C3\): '=15500[.0]*\*2[.0]*' is a formula with no saved"
    ):
        amounts_of(CASES / name)
    assert name.endswith("ods") or rows_of(CASES / name)[1][0] == "007"


def test_a_zero_saved_in_place_of_a_result_is_no_value():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([*ROWS, ["020", "Fuel", "=C2*2"]]):
            sheet.write_row(index, 0, row)
    with pytest.raises(InputError, match=r"cell C4\): '=C2\*2' is a formula"):
        amounts_of(file.getvalue())


@pytest.mark.parametrize(
    "content",
    [CASES / "error_cell.ods", as_xlsx([*ROWS[:2], ["020", "Fuel", "#REF!"]])],
    ids=["ods", "xlsx"],
)
def test_an_error_in_place_of_an_amount_is_named(content):
    with pytest.raises(InputError, match=r"cell C3\): '#REF!' is not a number"):
        amounts_of(content)


def test_a_code_keeps_the_zeros_of_its_format():
    assert rows_of(CASES / "code_decimal.xlsx")[2][0] == "100.10"


def test_rows_hidden_by_a_filter_are_read_and_noted():
    (grid,) = grids_of(CASES / "filtered.xlsx")
    assert (len(grid), grid.hidden_rows, grid.filtered) == (8, [5, 6, 7], True)


def test_a_web_page_is_read_as_a_browser_lays_it_out():
    page = """<center><style>td {color: red}</style><h1>Budget</h1><table>
        <tr><th rowspan=2>School<th colspan=2>2024
        <tr><th>Item<th>Amount
        <tr><td>A &amp; B</td><td>&nbsp;&nbsp;Bus<br>fuel</td><td><b>1,200</b>.50</td></tr>"""
    (grid,) = grids_of(page.encode("utf-16"))
    assert grid.cells.rows() == [
        ("School", "2024", None),
        (None, "Item", "Amount"),
        ("A & B", "Bus fuel", "1,200.50"),
    ]
    assert (grid.merged, grid.indents) == ([Area(1, 0, 2, 0), Area(1, 1, 1, 2)], {3: 2})


def test_excel_2003_xml_is_read():
    (grid,) = grids_of("""<?xml version="1.0"?><Workbook><Worksheet ss:Name="GL"><Table>
        <Row><Cell><Data ss:Type="String">Item</Data></Cell></Row>
        <Row ss:Index="3"><Cell ss:Index="2"><Data ss:Type="Number">1.234</Data></Cell>
        <Cell ss:Formula="=RC[-1]*2"/></Row></Table></Worksheet></Workbook>""")
    assert (grid.sheet, grid.rows[1], grid.cells.row(1)) == ("GL", 3, (None, "1.234", "=RC[-1]*2"))
    assert not grid.numbers("B").is_ambiguous.any()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CASES / "password.xlsx", "protected by a password"),
        (as_xlsx(ROWS)[:900], "is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "is damaged"),
        (b"<html><p>Please sign in</p>", "with no table"),
        (as_xlsx([]), "is empty"),
    ],
    ids=range(5),
)
def test_a_workbook_that_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        grids_of(content)


@pytest.mark.parametrize(
    ("rows", "limits", "message"),
    [
        (ROWS * 400, {"max_ledger_lines": 2}, "MAX_LEDGER_LINES"),
        (ROWS, {"max_unpacked_bytes": 10}, "once unpacked"),
        ([[1] * 100] * 100, {"max_unpacked_bytes": 450_000}, "bytes in the cells"),
    ],
    ids=range(3),
)
def test_limits(rows, limits, message):
    with pytest.raises(LimitError, match=message):
        grids_of(as_xlsx(rows), **limits)


def test_a_workbook_that_unpacks_out_of_all_proportion_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000_000))
    with pytest.raises(LimitError, match="times its size"):
        grids_of(file.getvalue())


def far_corner(book):
    book.active["XFD1048576"] = "stray"


@pytest.mark.parametrize(
    "content",
    [
        as_xlsx(ROWS, far_corner),
        '<table><row index="1000000"><cell>a<cell index="16000">b</table>',
    ],
    ids=["xlsx", "xml"],
)
def test_cells_in_opposite_corners_of_a_sheet_are_refused(content):
    with pytest.raises(LimitError, match="far outside its table"):
        grids_of(content)
