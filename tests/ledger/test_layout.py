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
    "a profit and loss statement": (
        """
        Riverbend Charter
        Profit and Loss
        July 2023 - June 2024

        ,Total
        Income,
           4000 State Aid,"500,000.00"
        Total Income,"$500,000.00"
        Gross Profit,"$500,000.00"
        Expenses,
           5000 Payroll,
              5010 Teachers,"300,123.00"
              5020 Aides,"50,000.00"
           Total 5000 Payroll,"$350,123.00"
           6000 Supplies,"1,000.00"
              6010 Textbooks,"9,000.00"
           Total 6000 Supplies,"$10,000.00"
        Total Expenses,"$360,123.00"
        Net Operating Income,"$139,877.00"
        Net Income,"$139,877.00"

        "Monday, May 13, 2024 10:22 AM GMT-7 - Accrual Basis",
        """,
        [500000, 300123, 50000, 1000, 9000],
    ),
    "subtotals that repeat their group's name": (
        """
        Fund,School,Function,Object,Budget
        General,Alder,Instruction,Salaries,101200
        General,Alder,Instruction,Books,5310
        General,Alder,Instruction,Instruction,106510
        General,Alder,Support,Fuel,1210
        General,Alder,Support,Repairs,3310
        General,Alder,Support,Support,4520
        """,
        [101200, 5310, 1210, 3310],
    ),
    "a check register": (
        """
        Check #,Date,Vendor Name,Account,Description,Amount
        1001,7/1/2024,Pearson,100-1111-420,Math books,120.00
        ,,,100-1111-410,Workbooks,30.00
        ,,,,Check Total:,150.00
        1002,7/2/2024,"Smith, Jo",100-2210-340,Mileage,12.50
        ,,,,Check Total:,12.50
        1003,7/2/2024,Shell,100-2550-411,Diesel,50.00
        ,,,,Check Total:,50.00
        """,
        [120, 30, 12.5, 50],
    ),
    "a summary after the lines": (
        """
        Riverbend,,,
        Total budget,"$1,500.00",,
        Total FTE,3.5,,
        Prepared by,Jo,,
        ,,,
        Building,Job Class,Units,Cost
        Alder,Teacher,2,1000
        Birch,Aide,1.5,500
        ,,,
        Summary by building,,,
        Alder,,2,1000
        Birch,,1.5,500
        """,
        [1000, 500],
    ),
    "subtotals in a column of their own": (
        "Item,Detail,Subtotal\nPay,100,\nBooks,20,\n,,120\nFuel,5,\nTires,6,\n,,11",
        [100, 20, 5, 6],
    ),
    "a header one column before its cells": ("Item,Amount,\nBooks,,10.5\nFuel,,20", [10.5, 20]),
    "lines that equal their group's total": (
        """
        Unit,Code,Item,Amount
        Roof,322,Repairs,66875
        Roof Total,,,66875
        Gym,389,Design,0
        ,520,Building,66875
        ,542,Equipment,0
        Gym Total,,,66875
        Hall,520,Building,100
        Hall Total,,,100
        """,
        [66875, 0, 66875, 0, 100],
    ),
    "totals that repeat their heading": (
        "Item,Amount\nPlant,\nPay,1200\nFuel,345\nPlant,1545\n"
        "Gym,\nMats,75\nGym,75\nPool,\nChlorine,0\nPool,0",
        [1200, 345, 75, 0],
    ),
    "groups of one line": (
        "Unit,Item,Amount\n"
        + "".join(f"{n},Pay,68751\n{n},,68751\n" for n in ("Gym", "Hall", "Lab")),
        [68751] * 3,
    ),
    "a stale total that fills every column": (
        "School,Item,Amount\nAlder,Pay,10\nAlder,Subtotal,15\nBirch,Pay,7\nBirch,Subtotal,7",
        [10, 7],
    ),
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


def test_a_year_to_date_report_with_stacked_headers():
    table = read("""
        05/13/2024 10:22,RIVERBEND PUBLIC SCHOOLS,,,,,P 1
        jsmith,YEAR-TO-DATE BUDGET REPORT,,,,,glytdbud
        FOR 2024 10,,,,,,
        ACCOUNTS FOR:,,ORIGINAL,REVISED,,AVAILABLE,PCT
        0100 GENERAL FUND,,APPROP,BUDGET,YTD EXPENDED,BUDGET,USED
        ,,,,,,
        1101 REGULAR INSTRUCTION,,,,,,
        ,,,,,,
        1101 511000,TEACHER SALARIES,"1,200,000","1,210,000","900,100.25","309,899.75",74.4%
        1101 564000,TEXTBOOKS,"20,000","20,000","21,000.00","-1,000.00",105.0%*
        ,,,,,,
        ,TOTAL REGULAR INSTRUCTION,"1,220,000","1,230,000","921,100.25","308,899.75",74.9%
        2700 TRANSPORTATION,,,,,,
        2700 562600,GASOLINE,"50,000","50,000",.00,"50,000.00",.0%
        ,TOTAL TRANSPORTATION,"50,000","50,000",.00,"50,000.00",.0%
        ,TOTAL GENERAL FUND,"1,270,000","1,280,000","921,100.25","358,899.75",72.0%
        ,,,,,,
        ,** END OF REPORT - Generated by Jo Smith **,,,,,
        """)
    assert amounts_of(table, "YTD Expended") == [900_100.25, 21_000, 0]
    assert amounts_of(table, "Revised Budget") == [1_210_000, 20_000, 50_000]
    assert table.columns["Section"][1:] == ["1101 REGULAR INSTRUCTION", "2700 TRANSPORTATION"]


def test_subtotals_with_masked_codes():
    table = read("""
        3frbud12.p,RIVERBEND ISD,,,,,,10:22 AM 05/13/24
        05.24.02.00.00,Expenditure Report,,,,,,PAGE: 1
        ,,,,,,2023-24,2023-24
        FND,FC,OBJ,ORG,FUNC,OBJ,Original Budget,FYTD Activity
        199,11,6119,001,INSTRUCTION,SALARIES-TEACHERS,100000.00,80123.12
        199,11,6321,001,INSTRUCTION,TEXTBOOKS,5000.00,4000.00
        199,11,----,---,INSTRUCTION,,105000.00,84123.12
        199,34,6311,999,TRANSPORT,FUEL,7000.00,100.10
        199,34,6249,999,TRANSPORT,REPAIRS,3000.00,10.00
        199,34,----,---,TRANSPORT,,10000.00,110.10
        199,--,----,---,GENERAL FUND,,115000.00,84233.22
        Grand Expense Totals,,,,,,115000.00,84233.22
        Number of Accounts:,4,,,,,,
        """)
    assert amounts_of(table, "2023-24 Original Budget") == [100_000, 5000, 7000, 3000]


def test_a_caption_across_cells_becomes_a_column():
    table = read(
        "Fund,100,General\nAcct,Title,FTE,Amount\n111,Pay,1,9\n112,Aides,2,8\n"
        "Fund,200,Food\n111,Cook,1,3\n450,Milk,,7"
    )
    assert table.columns["Fund"] == ["100 General"] * 2 + ["200 Food"] * 2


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
        (
            "Item,School,Amount\nA b,Alder,1\nC d,,5\nE f,Birch,3\nG h,,9",
            "School",
            "Alder|Alder|Birch|Birch",
        ),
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
