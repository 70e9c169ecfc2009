"""Reports as finance systems print them, each with the amounts of its lines."""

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
        [300123, 50000, 1000, 9000],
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
        + "".join(f"Hall {n},Pay,6875{n}\nHall {n},,6875{n}\n" for n in (1, 2, 3)),
        [68751, 68752, 68753],
    ),
    "a stale total that fills every column": (
        "School,Item,Amount\nAlder,Pay,10\nAlder,Subtotal,15\nBirch,Pay,7\nBirch,Subtotal,7",
        [10, 7],
    ),
    "commas in titles and amounts, semicolons between cells": (
        "Report, May\nRiverbend, Oregon\nItem;Amount\nBooks;5,50\nFuel;2,00",
        [5.5, 2],
    ),
    "no header": ("Books,10.50\nFuel,2000.25", [10.5, 2000.25]),
}
