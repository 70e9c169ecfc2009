"""Which sheets of a workbook are read, and the evidence that only a workbook has."""

import pytest
from openpyxl.styles import Alignment

from inkledger.errors import InputError
from tests.ledger.reading.helpers import amounts, asked, opened, read, spending
from tests.tables.files import as_xlsx

HEADER = ["Code", "Description", "Amount"]
ALDER = [HEADER, ["007", "Books", 1200.5], ["010", "Fuel", 30], ["011", "Pay", 5000]]
BIRCH = [HEADER, ["007", "Books", 700.25], ["011", "Pay", 4000]]
BOTH = 10_930.75


def test_sheets_that_are_not_the_ledger_are_left_and_named():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    sheets = {
        "Cover": [["Riverbend Schools"], ["Adopted in June"]],
        "Front": [HEADER, ["", "Alder", 6230.5], ["", "Birch", 9]],
        "Alder": ALDER,
        "Birch": [["AMOUNT", "code", "Description"], [9, "020", "Fuel"]],
        "Old": ALDER,
        "Accounts": [["Code", "Title"], *([f"0{n}", "Books"] for n in range(50))],
    }
    ledger = read(as_xlsx(sheets, hide))
    assert ledger.cells["Sheet"].to_list() == ["Alder"] * 3 + ["Birch"]
    assert ledger.place(3, "Amount") == "a.csv, sheet 'Birch', row 2, column 'Amount' (cell A2)"
    assert {sheet.name: sheet.left for sheet in ledger.plan.sheets if sheet.left} == {
        "Cover": "it holds no spending",
        "Front": "it sums up other sheets",
        "Old": "it is hidden",
        "Accounts": "it holds no spending",
    }


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"District": ALDER + BIRCH[1:]},
        {"Summary": [HEADER, ["007", "Books", 1900.75], ["010", "Fuel", 30], ["011", "Pay", 9000]]},
        {"By school": [["School", "Spent"], ["Alder", 6230.5], ["Birch", 4700.25]]},
        {"Front": [["Measure", "Value"], ["Revenue", 99_000], ["Spending", BOTH]]},
        {"Copy of Alder": ALDER},
        {"Revenue": [HEADER, ["900", "Levy", 99_000]]},
        {"Revenues": [["Source", "Budget"], ["Levy", 99_000]]},
        {"Balance Sheet": [HEADER, ["900", "First National", 99_000]]},
        {"Pupils": [["School", "Enrollment"], ["Alder", 1200], ["Birch", 900]]},
        {"Notes": [["Prepared by Jo"], ["Figures are unaudited."]]},
    ],
    ids=lambda more: "".join(more),
)
def test_another_sheet_neither_adds_nor_takes_away(more):
    assert spending(as_xlsx({"Alder": ALDER, "Birch": BIRCH, **more})) == BOTH
    assert spending(as_xlsx({**more, "Alder": ALDER, "Birch": BIRCH})) == BOTH


@pytest.mark.parametrize(
    "birch",
    [
        [["Code", "Description", "Cost"], *BIRCH[1:]],
        [row[1:] for row in BIRCH],
        [["Birch High"], [], *BIRCH, ["", "Total", 4700.25]],
        [
            [*row, *more]
            for row, more in zip(BIRCH, (["FTE", "Notes"], [], [1, "new"]), strict=True)
        ],
        BIRCH[1:],
    ],
)
def test_a_sheet_that_differs_a_little_is_still_read(birch):
    assert spending(as_xlsx({"Alder": ALDER, "Birch": birch})) == BOTH


@pytest.mark.parametrize(
    ("sheets", "option"),
    [
        ({"Goods": ALDER, "Staff": [["Job", "Salary"], ["Aide", 900], ["Clerk", 800]]}, "--sheet"),
        ({"Budget": ALDER, "Budget v2": BIRCH}, "--sheet"),
        ({"May": ALDER, "For the board": [*ALDER, ["012", "Mops", 5]]}, "--sheet"),
        ({"Alder": ALDER, "Birch": BIRCH, "Summary": [HEADER, ["", "Schools", 9000]]}, "--sheet"),
        ({"Budget": [*BIRCH[:2], ["012", "Alder", 6230.5], BIRCH[2]], "Detail": ALDER}, "--sheet"),
        ({"Jul YTD": ALDER, "Aug YTD": BIRCH}, "--sheet"),
        ({"Expenditures": ALDER, "Open POs": BIRCH}, "--sheet"),
        ({"Budget": ALDER, "Actual": BIRCH}, "--where"),
        ({"Alder 2023-24": ALDER, "Alder 2024-25": ALDER}, "--year"),
        ({"2324": ALDER, "2425": BIRCH}, "--year"),
        ({"23-24": ALDER, "24-25": BIRCH}, "--year"),
        ({"A": [["Budget for 2023-24"], *ALDER], "B": [["Budget for 2024-25"], *BIRCH]}, "--year"),
    ],
)
def test_sheets_that_may_not_add_up_are_asked_about(sheets, option):
    assert list(asked(as_xlsx(sheets))) == [option]


def test_named_sheets_are_read_whatever_they_hold():
    book = as_xlsx({"Budget": ALDER, "Budget v2": BIRCH})
    assert spending(book, sheet="budget V2") == 4700.25
    assert spending(book, sheet=["Budget", "Budget v2"]) == BOTH
    with pytest.raises(InputError, match="the closest is 'Budget'"):
        read(book, sheet="Budgte")


def test_years_as_sheets_may_name_their_amounts_differently():
    sheets = {
        "FY23": [["Item", "FY23 Actual"], ["Books", 10]],
        "FY24": [["Item", "FY24 Budget"], ["Books", 12]],
    }
    assert amounts(as_xlsx(sheets), year="2024") == [12]
    assert amounts(as_xlsx(sheets), amount="FY23 Actual") == [10]
    assert [period.year for period in opened(as_xlsx(sheets)).periods()] == [2023, 2024]


def test_merged_cells_name_every_column_and_row_that_they_cover():
    def merge(book):
        for cells in ("A1:A2", "B1:B2", "C1:D1", "B3:B4"):
            book.active.merge_cells(cells)

    rows = [["Item", "Position", "Proposed"], ["", "", "FTE", "Amount"]]
    rows += [["Pay", "Aide", 1, 10], ["Benefits", "", "", 5], ["Books", "", "", 7]]
    cells = read(as_xlsx(rows, merge)).cells
    assert cells.columns == ["Item", "Position", "Proposed FTE", "Proposed Amount"]
    assert cells["Position"].to_list() == ["Aide", "Aide", None]


def test_indents_by_style_show_which_rows_are_totals():
    def indent(book):
        for cell in ("A3", "A4"):
            book.active[cell].alignment = Alignment(indent=1)

    rows = [["Item", "Amount"], ["Transport", 300], ["Fuel", 100], ["Repairs", 200]]
    assert amounts(as_xlsx(rows, indent)) == [100, 200]


@pytest.mark.parametrize("label", ["Total", "Everything", ""])
def test_a_sum_that_was_never_calculated_is_a_total(label):
    assert spending(as_xlsx([*ALDER, ["", label, "=SUM(C2:C4)"]])) == 6230.5


@pytest.mark.parametrize("cell", ["=C2*2", "#REF!", "TBD"])
def test_an_amount_that_is_no_number_is_named(cell):
    with pytest.raises(InputError, match=r"cell C5\)"):
        read(as_xlsx([*ALDER, ["020", "Fuel", cell]]))


def test_a_stored_number_is_never_ambiguous():
    rows = [["Item", "Amount"], ["Books", 1.254], ["Fuel", "1.234,50"]]
    assert amounts(as_xlsx(rows)) == [1.25, 1234.5]
