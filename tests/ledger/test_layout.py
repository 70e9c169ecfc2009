"""Reports as finance systems print them, each with the lines that it holds."""

import pytest

from app.errors import InputError
from app.ledger.columns import choose_columns
from app.ledger.reading import read_table
from app.ledger.rows import line_amounts
from tests.ledger.tables import amounts_of, read

REPORTS = {
    "titles with figures in them": (
        """
        Riverbend Schools,,Run date: 05/13/2024
        District number,4120,
        Fiscal year,2024,
        ,,
        School,Description,Amount
        Alder,Books,10
        Birch,Fuel,20
        """,
        [10, 20],
    ),
    "a title as wide as the table": (
        """
        Riverbend Schools,Expenditure report,05/13/2024
        School,Description,Amount
        Alder,Books,10
        Birch,Fuel,20
        """,
        [10, 20],
    ),
    "a title over two columns": ("Budget\nYear,2024\n\nItem,Cost\nBooks,10\nFuel,20", [10, 20]),
    "a year for a header": ("Item,2024\nBooks,2010\nFuel,20", [2010, 20]),
    "headers in another language": ("Konto;Betrag\nBücher;1.234,50\nSumme;1.234,50", [1234.5]),
    "a row of units": ("Item,FTE,Amount\n,-,$\nAide,1,10\nFuel,,20", [10, 20]),
    "rules and a record count": (
        """
        Code,Description,Amount
        ----,-----------,------
        410,Books,10
        420,Fuel,20
        ,,======
        ,,30
        Record count,,2
        *** End of report ***
        """,
        [10, 20],
    ),
    "a total labelled beside its figure": (
        "Item,FTE,Amount\nAide,1,10\nClerk,2,20\n,Total:,30",
        [10, 20],
    ),
    "a total of rounded lines": (
        "School,Item,Amount\nAlder,Pay,10001\nAlder,Fuel,20002\nAlder,Books,3003\n,,33007",
        [10001, 20002, 3003],
    ),
    "a stale total": ("Code,Item,Amount\n410,Books,10\n420,Fuel,20\n,Total,99", [10, 20]),
    "a total at the top": (
        "School,Item,Amount\nAll schools,All items,3500.25\nAlder,Pay,1000\n"
        "Alder,Fuel,2000.25\nBirch,Pay,500",
        [1000, 2000.25, 500],
    ),
    "totals that fill every column": (
        """
        School,Fund,Item,Amount
        Alder,General,Books,100
        Alder,General,Fuel,200
        Alder,General,Total,300
        Birch,General,Books,50
        Birch,General,Total,50
        """,
        [100, 200, 50],
    ),
    "totals with a code of their own": (
        """
        Code,Description,Amount
        1100,Salaries,1200.50
        1200,Books,300
        1999,Total Instruction,1500.50
        2100,Fuel,420
        2200,Repairs,310
        2999,Total Transport,730
        9999,Total Expenditures,2230.50
        """,
        [1200.5, 300, 420, 310],
    ),
    "subtotals that only name their group": (
        """
        School,Item,Amount
        Alder,Books,1250
        Alder,Fuel,2300
        Alder,,3550
        Birch,Books,510
        Birch,Fuel,700
        Birch,,1210
        """,
        [1250, 2300, 510, 700],
    ),
    "parents above indented lines": (
        """
        Description,Amount
        Instruction,1500
          Salaries,1000
          Books,500
        Transport,700
          Buses,700
            Fuel,400
            Repairs,300
        """,
        [1000, 500, 400, 300],
    ),
    "indented subtotals below": (
        "Item,Amount\nPay,1000\nBooks,500\n   Instruction,1500\nFuel,400\n   Transport,400",
        [1000, 500, 400],
    ),
    "parents with no mark but their codes": (
        """
        Code,Description,Amount
        1000,Instruction,15342.10
        1100,Salaries,10221.10
        1200,Books,5121
        2000,Transport,7311
        2100,Fuel,4300
        2200,Repairs,3011
        """,
        [10221.1, 5121, 4300, 3011],
    ),
    "a pivot table": (
        """
        Row Labels,Sum of Amount
        Alder High,3550.75
        Books,1250.75
        Fuel,2300
        Birch High,1210.10
        Books,510.10
        Fuel,700
        Grand Total,4760.85
        """,
        [1250.75, 2300, 510.1, 700],
    ),
    "sums carried over a page": (
        """
        Code,Item,Amount
        410,Books,1250
        420,Fuel,2300
        ,Carried forward,3550
        Code,Item,Amount
        ,Brought forward,3550
        430,Pay,500
        ,Total,4050
        """,
        [1250, 2300, 500],
    ),
    "a line named Total that equals the two before it": (
        "Item,Amount\nBooks,500\nFuel,1000\nTotal Quality Training,1500\nPay,700",
        [500, 1000, 1500, 700],
    ),
    "a last line named Total": (
        "School,Item,Amount\nAlder,Books,500\nAlder,Total Quality Training,500",
        [500, 500],
    ),
    "a line named Total with no code": (
        "Code,Item,Amount\n410,Books,500\n,Total Quality Training,75\n420,Fuel,9\n,Total,584",
        [500, 75, 9],
    ),
    "a vendor named Total": (
        "Vendor,Item,Amount\nPearson,Books,500\nTotal,Diesel,80\nTotal Office Co,Desks,70",
        [500, 80, 70],
    ),
    "a last line from a vendor named Total": (
        "Vendor,Item,Amount\nPearson,Books,500\nStaples,Pens,7\nTotal,Diesel,80",
        [500, 7, 80],
    ),
    "a line named Total Compensation": (
        "School,Item,Amount\nAlder,Books,500\nAlder,Total Compensation,900\nBirch,Fuel,7",
        [500, 900, 7],
    ),
    "an entry reversed and posted again": (
        "Item,Amount\nBooks,51234.56\nFuel,300.10\nFuel,-300.10\nBooks,51234.56",
        [51234.56, 300.1, -300.1, 51234.56],
    ),
    "an amount with no words": ("Item,Amount\nBooks,10\n,25\nFuel,20", [10, 25, 20]),
    "lines with no amount": ("Item,Amount\nBooks,\nPay,10\nFuel,20\nPens,", [0, 10, 20, 0]),
    "lines with no amount that read like footers": (
        "Item,Amount\nPay,10\nPrinted materials,\nPrepared food,\nFuel,20",
        [10, 0, 0, 20],
    ),
    "ragged rows": ("Item,Amount,Note\nBooks,10\nFuel,20,late\nPay,5,,,", [10, 20, 5]),
    "a remark past the header": ("Item,Amount\nBooks,10\nFuel,20,ask Pat", [10, 20]),
    "no header": ("Books,10.50\nFuel,2000.25", [10.5, 2000.25]),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_gives_the_amounts_of_its_lines(name):
    text, amounts = REPORTS[name]
    assert amounts_of(read(text)) == amounts


def test_every_row_that_is_not_a_line_is_listed_with_its_reason():
    table = read("""
        Riverbend Schools
        Code,Item,Amount
        Instruction,,
        410,Books,10
        ,Total Instruction,10

        Code,Item,Amount
        Transport,,
        420,Fuel,20
        Figures are unaudited.,,
    """)
    assert [(entry.place, entry.reason, entry.text) for entry in table.set_aside] == [
        ("row 1", "title", "Riverbend Schools"),
        ("row 3", "section heading", "Instruction"),
        ("row 5", "total", "Total Instruction | 10"),
        ("row 7", "repeated header", "Code | Item | Amount"),
        ("row 8", "section heading", "Transport"),
        ("row 10", "footer or note", "Figures are unaudited."),
    ]
    assert table.columns["Section"] == ["Instruction", "Transport"]


@pytest.mark.parametrize(
    ("top", "headers"),
    [
        (",FY24,,FY25,\nItem,FTE,Pay,FTE,Pay", ["FY24 FTE", "FY24 Pay", "FY25 FTE", "FY25 Pay"]),
        (
            "Item,Alder,,Birch,\n,FTE,Pay,FTE,Pay",
            ["Alder FTE", "Alder Pay", "Birch FTE", "Birch Pay"],
        ),
        (
            ",2023,2024,2024,2025\nItem,Actual,Budget,Actual,Budget",
            ["2023 Actual", "2024 Budget", "2024 Actual", "2025 Budget"],
        ),
        (
            "Item,Actual,Budget,,Proposed\n,2023-24,2024-25,FTE,2025-26",
            ["Actual 2023-24", "Budget 2024-25", "FTE", "Proposed 2025-26"],
        ),
        ('Item,"Prior\n Year",Pay,Pay,', ["Prior Year", "Pay", "Pay (D)", "Column E"]),
    ],
)
def test_a_header_of_two_rows_is_joined(top, headers):
    table = read_table(f"Riverbend Schools\n{top}\nAide,1,200,3,400\nClerk,5,600,7,800".encode())
    assert list(table.columns) == ["Item", *headers]
    assert len(table) == 2


def test_a_parent_row_names_the_lines_under_it():
    table = read(REPORTS["a pivot table"][0])
    assert table.columns["Section"] == ["Alder High", "Alder High", "Birch High", "Birch High"]


def test_a_heading_may_have_a_code_beside_it():
    table = read("""
        Code,Description,Amount
        1000,Instruction,
        110,Salaries,100
        410,Books,20
        2700,Transport,
        110,Salaries,50
        420,Fuel,5
    """)
    assert table.columns["Section"] == ["1000 Instruction"] * 2 + ["2700 Transport"] * 2


def test_a_school_in_the_title_of_each_page_becomes_a_column():
    page = "Riverbend Schools\n{}\nCode,Item,Amount\n410,Books,10\n"
    table = read("".join(map(page.format, ["Alder High", "Alder High (continued)", "Birch High"])))
    assert table.columns["Section"] == ["Alder High", "Alder High", "Birch High"]


@pytest.mark.parametrize(
    ("text", "header", "cells"),
    [
        ("School,Item,Amount\nAlder,A b,1\n,C d,5\nBirch,E f,3", "School", "Alder|Alder|Birch"),
        ("Item,School,Amount\nA b,Alder,1\nC d,,5\nE f,Birch,3", "School", "Alder|Alder|Birch"),
        ("Position,Item,Amount\nAide,Pay,1\n,Books,5\nClerk,Pay,3", "Position", "Aide||Clerk"),
        (
            "Item,Program,Amount\nPay,Title I,1\nBooks,,5\nFuel,Gifted,3",
            "Program",
            "Title I||Gifted",
        ),
        ("School,Item,Amount\nAlder,Pay,1\nAlder,Fuel,5\n,Audit,3", "School", "Alder|Alder|"),
    ],
)
def test_only_group_cells_are_filled_down(text, header, cells):
    assert "|".join(read(text).columns[header]) == cells


def test_an_unquoted_comma_in_an_amount_is_refused():
    with pytest.raises(InputError, match="row 3 has more cells than the header"):
        read("Item,Amount\nBooks,10\nFuel,1,234.50\nPay,5")


@pytest.mark.parametrize("first", ["820", "2010"])
def test_a_list_of_counts_needs_no_header(first):
    table = read(f"Alder High,{first}\nBirch High,610", header_optional=True)
    assert table.columns["Column B"] == [first, "610"]


@pytest.mark.parametrize("name", ["dayton_2024.csv", "dayton_2024_report.xlsx"])
def test_dayton_gives_its_published_totals(data, name):
    table = read_table(data / "districts" / name)
    proposed = amounts_of(table, "2024-2025 Proposed")
    assert (len(table), round(sum(proposed), 2)) == (2227, 24_989_942.26)
    actual = line_amounts(table, choose_columns(table, amount=["2021-2022 Actual"]))
    books = dict.fromkeys(["125", "571", "608"], 0)
    columns = (table.columns["Cost Center"], table.columns["Account Title"], actual)
    for centre, title, amount in zip(*columns, strict=True):
        if title == "TEXTBOOKS" and amount:
            books[centre] += amount
    assert books == pytest.approx({"125": 916.70, "571": 8490.59, "608": 12735.89})
