# ruff: noqa: E501
"""Invented exports in the manner of finance systems and state filings.

Each has its spending, or the option that it should ask for, and then any options to give.
"""

EXPORTS = {
    "a budget report by object, with its account types": (
        """
        Fund,Org,Object,Project,Account Type,Account Description,Original Approp,Tranfrs/Adjsmts,Revised Budget,YTD Expended,Encumbrances,Available Budget,% Used
        1000,10001100,41100,,Revenue,REAL ESTATE,-900000,0,-900000,-850000.10,0,-49999.90,94.4
        1000,10001100,51100,,Expense,TEACHERS,500000,1000,501000,480100.25,0,20899.75,95.8
        1000,10001100,56400,,Expense,TEXTBOOKS,20000,0,20000,18000.50,500,1499.50,92.5
        ,,,,,Revenue Total,-900000,0,-900000,-850000.10,0,-49999.90,94.4
        ,,,,,Expense Total,520000,1000,521000,498100.75,500,22399.25,95.7
        ,,,,,Grand Total,-380000,1000,-379000,-351899.35,500,-27600.65,
        """,
        498_100.75,
        {"amount": "YTD Expended"},
    ),
    "totals that lead with a code": (
        """
        ORG,OBJ,ACCOUNT DESCRIPTION,YTD EXPENDED
        1101,511000,TEACHERS,1200.10
        1101,564000,TEXTBOOKS,300.15
        ,,Total 1101 REGULAR INSTRUCTION,1500.25
        2700,562600,GASOLINE,80.40
        ,,Total 2700 TRANSPORTATION,80.40
        ,,Total 0100 GENERAL FUND,1580.65
        """,
        1580.65,
    ),
    "a type letter inside spaced account numbers": (
        """
        Account Number,Description,FYTD Activity
        10 R 800 211 500000,CURRENT LEVY,"900,000.00"
        10 E 100 100 110000,TEACHERS,"500,100.25"
        10 E 100 470 110000,TEXTBOOKS,"2,000.50"
        10 L 000 000 811200,VOUCHERS,"7,000.00"
        10 A 000 000 711000,CHECKING,"70,000.00"
        """,
        502_100.75,
    ),
    "a type letter in a column of its own": (
        "Fd,T,Loc,Obj,Description,Amount\n10,E,100,100,Teachers,500.25\n"
        "10,R,800,211,Levy,900\n10,L,000,000,Vouchers,70\n10,E,100,470,Books,20.50",
        520.75,
    ),
    "a general ledger with a range to date": (
        """
        Riverbend Unified,,,,,,
        Expenditure Budget Balance Report,,,From Date: 7/1/2023,To Date: 6/30/2024,,
        Fiscal Year: 2023-2024,,,,,,
        Account Number,Description,GL Budget,Range To Date,YTD,Balance,Encumbrance
        001.100.1000.6112,Teachers,"$500,000.00","$40,000.10","$480,000.10","$19,999.90",$0.00
        001.100.1000.6642,Textbooks,"$9,000.00",$100.00,"$8,100.25",$899.75,$50.00
        ,FUNCTION: Instruction - 1000,"$509,000.00","$40,100.10","$488,100.35","$20,899.65",$50.00
        Printed: 07/15/2024,10:22:01 AM,Report: rptGLGenRpt,2023.1.32,,Page:,1
        Riverbend Unified,,,,,,
        Expenditure Budget Balance Report,,,From Date: 7/1/2023,To Date: 6/30/2024,,
        Fiscal Year: 2023-2024,,,,,,
        Account Number,Description,GL Budget,Range To Date,YTD,Balance,Encumbrance
        001.400.2700.6626,Gasoline,"$7,000.00",$10.00,"$6,000.40",$999.60,$0.00
        ,FUNCTION: Transport - 2700,"$7,000.00",$10.00,"$6,000.40",$999.60,$0.00
        ,Grand Total:,"$516,000.00","$40,110.10","$494,100.75","$21,899.25",$50.00
        End of Report,,,,,,
        """,
        494_100.75,
        {"amount": "YTD"},
    ),
    "a register that repeats each check's amount": (
        """
        Check Number,Check Date,Vendor,Invoice Description,Invoice Amount,Check Amount
        1001,07/01/2024,Pearson,Math books,120.10,150.10
        1001,07/01/2024,Pearson,Workbooks,30.00,150.10
        1002,07/02/2024,Shell,Diesel,50.25,50.25
        """,
        200.35,
    ),
    "a register with each check above its invoices": (
        """
        Check,Date,Vendor,Account,Description,Amount
        1001,07/01/2024,Pearson,,,150.10
        ,,,100-1111-420,Math books,120.10
        ,,,100-1111-410,Workbooks,30.00
        1002,07/02/2024,Shell,,,50.25
        ,,,100-2550-411,Diesel,50.25
        1003,07/02/2024,Acme,,,9.75
        ,,,100-2540-410,Mops,9.75
        """,
        210.10,
    ),
    "a register with a summary by fund in other columns": (
        """
        Check,Date,Vendor,Description,Amount
        1001,07/01/2024,Pearson,Math books,120.10
        1002,07/02/2024,Shell,Diesel,50.25
        1003,07/02/2024,Sysco,Milk,9.75
        ,,,Totals for checks,180.10

        FUND SUMMARY,,,,
        FUND,DESCRIPTION,BALANCE SHEET,EXPENSE,TOTAL
        10,General Fund,0.00,170.35,170.35
        50,Food Service,0.00,9.75,9.75
        ***,Fund Summary Totals ***,0.00,180.10,180.10
        """,
        180.10,
    ),
    "a register with payments of tax, and a vendor that totals": (
        """
        Date,Payee,Memo,Amount
        2024-07-01,County Treasurer,Property taxes,500.10
        2024-07-02,Total Maintenance,,80.00
        2024-07-03,Dept of Revenue,Sales tax payable,20.15
        2024-07-04,Acme,Invoice total,100.15
        2024-07-05,Acme,Mops,9.00
        2024-07-06,Bolt Co,,3.00
        """,
        712.40,
    ),
    "a register of two years with no column of years": (
        "Date,Vendor,Amount\n"
        + "".join(f"{m}/15/{y},Acme {m},10.{m}\n" for y in (2022, 2023) for m in range(1, 13)),
        "--year",
    ),
    "a running balance": (
        "Date,Description,Amount,Balance\n2024-07-01,Books,10.50,10.50\n2024-07-02,Fuel,20,30.50",
        30.5,
    ),
    "an opening balance among the entries": (
        """
        Date,Account,Memo,Debit,Credit,Balance
        ,Supplies,Beginning Balance,,,0.00
        2024-07-01,Supplies,Paper,120.50,,120.50
        2024-07-09,Supplies,Refund,,20.25,100.25
        ,Total for Supplies,,120.50,20.25,
        2024-07-01,Cash in Bank,Paper,,120.50,-120.50
        2024-07-09,Cash in Bank,Refund,20.25,,-100.25
        ,Total for Cash in Bank,,20.25,120.50,
        """,
        100.25,
    ),
    "a journal whose other side has no telling name": (
        "Account,Debit,Credit\nSupplies,120.50,\nFirst National,,120.50\nFuel,9,\nFirst National,,9",
        "--where",
    ),
    "a net column beside both sides": (
        "Account,Debit Amount,Credit Amount,Net Amount\nBooks,100.50,0,100.50\nBooks,0,20,-20",
        80.5,
    ),
    "credits written as negative": ("Account,Dr,Cr\nBooks,100.50,\nBooks,,-20\nFuel,5,", 85.5),
    "a marker beside signed amounts": (
        "Account,Amount,DR/CR\nBooks,100.50,D\nBooks,-20,C\nFuel,5,D",
        85.5,
    ),
    "spending written as negative, revenue as positive": (
        "Type,Account,Amount\nIncome,Levy,900\nExpense,Books,-100.50\nExpense,Books,2\nExpense,Pay,-400",
        498.5,
    ),
    "both signs and no word of which is which": (
        "Details,Amount\nCounty,900\nAcme,-100.50\nPayroll,-400\nBolt,-20\nShell,-75",
        "--subtract",
    ),
    "budget entries among the journals": (
        "Account,Journal Type,Amount\nBooks,Budget Entry,900\nBooks,Invoice,100\nPay,Payroll,400",
        "--where",
    ),
    "budget entries left out": (
        "Account,Journal Type,Amount\nBooks,Budget Entry,900\nBooks,Invoice,100\nPay,Payroll,400",
        500,
        {"where": "Journal Type!=Budget Entry"},
    ),
    "encumbrances by a short code": (
        "Account,Src,Amount\nBooks,ENC,900\nBooks,ACT,100\nPay,ACT,400\nPay,BUD,450",
        "--where",
    ),
    "years and scenarios in one column": (
        "Item,Period,Amount\nBooks,FY24 Actual,10\nBooks,FY25 Budget,12\nPay,FY24 Actual,40",
        "--where",
    ),
    "school years": ("SY,Item,Amount\n2022-2023,Books,10\n2023-2024,Books,12", "--year"),
    "years run together": ("FISCAL_YR,Item,Amount\n2223,Books,10\n2324,Books,12", "--year"),
    "years under no telling header": (
        "Item,When,Amount\nBooks,2023,10\nBooks,2024,12\nPay,2023,5\nPay,2024,7",
        "--year",
    ),
    "the day on which each year ends": (
        "Year Ending,Item,Amount\n6/30/2023,Books,10\n6/30/2024,Books,12",
        "--year",
    ),
    "years as headings": (
        "Item,Amount\nFY2023,\nBooks,10\nPay,5\nFY2024,\nBooks,12\nPay,7",
        "--year",
    ),
    "years as bare headings": (
        "Item,Amount\n2023,\nBooks,10\nPay,5\n2024,\nBooks,12\nPay,7",
        "--year",
    ),
    "budget and actual as headings": (
        "Item,Amount\nBudget,\nBooks,10\nPay,5\nActual,\nBooks,12\nPay,7",
        "--where",
    ),
    "years as columns": ("Item,2023,2024\nBooks,1010,1200\nPay,500,700", 1900, {"year": "FY24"}),
    "budget, actual and what is left": (
        "Item,Budget,Actual,Variance\nBooks,1000,900.50,99.50\nPay,500,400,100",
        "--amount",
    ),
    "months as columns": (
        "Account,Jul,Aug,Sep,Total\nBooks,10,20,30,60\nFuel,1.50,2,3,6.50\nTotal,11.50,22,33,66.50",
        66.5,
    ),
    "months with their year": (
        "Account,Nov 2023,Dec 2023,Jan 2024,Total\nBooks,10,20,30,60\nFuel,1.50,2,3,6.50",
        66.5,
    ),
    "schools as columns": (
        "Account,Alder,Birch,Cedar,District Total\nBooks,100,200,300,600\nPay,1500,2500,900,4900",
        5500,
    ),
    "objects as columns, with a count and a ratio": (
        """
        Function,Students,Salaries,Benefits,Purchased Services,Supplies,Other,Cost per Student
        Instruction,400,500100,150200,20300,9400,500,1701.25
        Transportation,400,50100,15200,2300,940,50,171.48
        """,
        749_090,
    ),
    "subtotals among the columns": (
        """
        School,Teachers,Aides,Instruction,Heat,Repairs,Plant,All
        Alder,5000,1000,6000,700,300,1000,7000
        Birch,4000,1500,5500,600,150,750,6250
        """,
        13_250,
    ),
    "revenue among the columns": (
        """
        District,Enrollment,Local Revenue,State Revenue,Total Revenue,Instruction,Support Services,Total Expenditures
        Oak,900,5000,4000,9000,6000,2500,8500
        Elm,500,3000,2000,5000,3500,1200,4700
        """,
        13_200,
    ),
    "a wide table with a row of totals": (
        """
        School,Teachers,Textbooks,Utilities,Total
        Alder,5000,100,700,5800
        Birch,4000,150,600,4750
        District,9000,250,1300,10550
        """,
        10_550,
    ),
    "a roster with pay and its total": (
        """
        Employee Name,Position,FTE,Salary,Benefits,Total Compensation
        "Cook, Ana",Teacher,1,50000,15000,65000
        "Li, Bo",Aide,0.5,12000,3000,15000
        """,
        80_000,
    ),
    "an order with a price and a quantity": (
        "Item,Qty,Unit Cost,Extended Cost\nBooks,10,25.50,255.00\nDesks,2,100,200",
        455,
    ),
    "a district's row among its schools' rows": (
        """
        School,Category,Amount
        Alder,Books,100.10
        Birch,Books,50.25
        Districtwide,Books,150.35
        Alder,Pay,1000.50
        Birch,Pay,700.10
        Districtwide,Pay,1700.60
        """,
        1850.95,
    ),
    "a district's rows after its schools' rows": (
        """
        School,Category,Amount
        Alder,Books,100.10
        Alder,Pay,1000.50
        Birch,Books,50.25
        Birch,Pay,700.10
        District,Books,150.35
        District,Pay,1700.60
        """,
        1850.95,
    ),
    "parents of uneven depth under a grand total": (
        """
        Description,Amount
        Instruction,500000
        Teachers,400000
        Books,100000
        Debt service,70000
        Operations,200000
        Power,150000
        Mops,50000
        Total,770000
        """,
        770_000,
    ),
    "round parents with nothing to prove them": (
        "Description,Amount\nInstruction,5000\nPay,4000\nBooks,1000\nPlant,2000\nPower,1500\nMops,500",
        "--where",
    ),
    "parents by their codes alone": (
        """
        Object,Title,Amount
        100,Salaries,5000
        110,Teachers,4000
        120,Aides,1000
        400,Supplies,2000
        410,Paper,1500
        420,Books,500
        """,
        "--where",
    ),
    "revenue known by some titles and by its numbers": (
        """
        Account,Description,Amount
        41100,Property Taxes,9000
        43100,State Aid,5000
        44500,Title I Grant,700
        41600,Lunch Sales,300
        41990,Miscellaneous,20
        51100,Teacher Salaries,6000.50
        56100,Supplies,400
        """,
        6400.5,
    ),
    "a charter school's trial balance": (
        """
        Account,Debit,Credit
        1000 Checking,50000,
        1200 Accounts Receivable,4000,
        2000 Accounts Payable,,3000
        2100 Payroll Liabilities,,1000
        3000 Opening Balance Equity,,20000
        4000 Per Pupil Revenue,,90000
        4100 Donations,,1500
        5000 Salaries,55000,
        6000 Rent,6500,
        TOTAL,115500,115500
        """,
        61_500,
    ),
    "titles that prove a chart, beside accounts that it does not list": (
        """
        Account,Description,Amount
        10-101,Cash in Bank,3000
        10-1111,Ad Valorem Taxes,9000
        10-1000-111,Teacher Salaries,8123
        10-1000-210,Health Insurance,1718
        10-1000-230,Retirement,1403
        10-1000-640,Textbooks,234
        10-1000-610,General Supplies,187
        10-1000-622,Electricity,441
        """,
        12_106,
    ),
    "revenue that ends at a kind of spending": (
        "Line,Budget\nIncome,\nTown share,900\nSalaries,\nTeachers,700\nAides,20",
        720,
    ),
    "funds as columns, by their numbers": (
        "Description,Fund 10,Fund 27\nTeachers,1801,604\nFood,0,340",
        2745,
    ),
    "a category that names revenue among kinds of spending": (
        "Category,Item,Amount\nRevenue,Levy,900\nRevenue,Fees,50\nSalaries,Teachers,500\nSupplies,Paper,20",
        520,
    ),
    "a flag that names revenue under a header of its own": (
        "Rev/Exp,Item,Amount\nREV,Levy,900\nEXP,Teachers,500\nEXP,Paper,20",
        520,
    ),
    "a ledger's many account types": (
        """
        Account,Type,Amount
        First National,Bank,9000
        Visa,Credit Card,300
        Buses,Fixed Assets,70000
        Owed,Accounts payable (A/P),50
        Levy,Income,900
        Teachers,Expenses,500
        Food,Cost of Goods Sold,20
        """,
        520,
    ),
    "spending with revenue in its name": (
        """
        Fund,Account Title,Amount
        Special Revenue,Accounts Payable Clerk,100
        Special Revenue,Revenue Bond Interest,200
        General,Income Protection Insurance,30
        General,Cash in lieu of benefits,4
        General,Prepaid meal cards,5
        General,Accrued vacation payout,6
        """,
        345,
    ),
    "a second table with its own header": (
        "Revenue,Amount\nLevy,900\nFees,50\nTotal,950\n\nExpenditure,Amount\nPay,500\nBooks,20\nTotal,520",
        520,
    ),
    "a budget book with other sources and uses": (
        """
        Description,FY25 Adopted
        Beginning Fund Balance,1000
        REVENUES,
        Local,700
        State,300
        Total Revenues,1000
        EXPENDITURES,
        Instruction,600
        Support Services,250
        Total Expenditures,850
        Excess (Deficiency) of Revenues over Expenditures,150
        OTHER FINANCING SOURCES,
        Sale of buses,40
        Total Other Financing Sources,40
        Net Change in Fund Balance,190
        Ending Fund Balance,1190
        """,
        850,
    ),
    "figures for enrolment under the budget": (
        """
        Description,FY25
        Salaries,600100
        Supplies,25050
        Total Expenditures,625150

        Enrollment,410
        Cost per pupil,1524.76
        """,
        625_150,
    ),
    "a memo of what is in the line above": (
        "Item,Amount\nSalaries,6000\nof which overtime,500\nBooks,250\nTotal,6250",
        6250,
    ),
    "two tables side by side": (
        "Revenue,Amount,,Expense,Amount\nLevy,900,,Pay,500\nFees,50,,Books,20",
        "--amount",
    ),
    "a state filing by object, with totals among its rows": (
        """
        District,Fiscal Year,Line,Value
        Oak,2024,Instruction,6000.10
        Oak,2024,Support Services,2500.20
        Oak,2024,Total Current Expenditures,8500.30
        Oak,2024,Capital Outlay,400
        Oak,2024,Total Expenditures,8900.30
        Elm,2024,Instruction,3500.10
        Elm,2024,Support Services,1200.10
        Elm,2024,Total Current Expenditures,4700.20
        Elm,2024,Capital Outlay,0
        Elm,2024,Total Expenditures,4700.20
        """,
        13_600.5,
    ),
    "stipends that are all the same": ("Item,Amount\n" + "Coach stipend,525.25\n" * 48, 25_212),
    "fees that are all the same, some with no memo": (
        "Vendor,Memo,Amount\n" + "Acme,Lease,5.25\nAcme,,5.25\nAcme,,5.25\nAcme,,9\n" * 6,
        148.5,
    ),
    "a department called Enrollment": (
        "Department,Item,Amount\nEnrollment,Clerk,500\nLibrary,Books,20",
        520,
    ),
    "spending that is named like a balance, or after its source": (
        """
        Funding Source,Function,Category,Amount
        State Aid,Accounts Payable,Salaries,500
        Local Sources,Equity,Fixed Assets,20
        Federal Revenue,Instruction,Vacancy Savings,-5
        Local Sources,Insurance,Liability,7
        """,
        522,
    ),
    "entries whose memo is their journal": (
        "Date,Code,Memo,Amount\n2024-07-01,77410,Accounts Payable,20\n2024-07-02,77110,Payroll,500",
        520,
    ),
    "a vendor called Total whose bill equals those above": (
        "Vendor,Item,Amount\nAcme,Paper,100.10\nBeta,Pens,200\nTotal Office Supply,Toner,300.10",
        600.2,
    ),
    "an account's closing balance": (
        "Date,Account,Memo,Debit,Credit\n7/1/24,Books,Opening Balance,,\n7/2/24,Books,Math,300,\n"
        "7/3/24,Books,Return,,50\n7/31/24,Books,Ending Balance,250,",
        250,
    ),
    "void checks, one of them taken back": (
        "Vendor,Status,Amount\nAcme,Cleared,100\nBeta,Void,5000\nBolt,Void,7\nBolt,Void,-7",
        100,
    ),
    "accounts that may be revenue": (
        "Account,Amount\n4000 Tuition,900\n1000 Checking,7000\n6000 Salaries,5000",
        "--where",
    ),
    "accounts that may be revenue, counted": (
        "Account,Amount\n4000 Tuition,900\n1000 Checking,7000\n6000 Salaries,5000",
        5900,
        {"role": "Account=object"},
    ),
    "figures in thousands": (
        "Budget (in thousands)\nAccount,Amount\nPay,1200.5\nBooks,3",
        1_203_500,
    ),
    "an export with answers added by hand": (
        "Type,Account,Amount,Function (answer)\nRevenue,Levy,900,\nExpense,Counsel,300,Legal",
        300,
    ),
    "subtotals with a masked account number": (
        """
        Fd T Loc Obj Func Prj,Description,2023-24 FYTD Activity
        10 R 800 211 500000 000,CURRENT YEAR LEVY,412345
        10 R 800 621 500000 000,EQUALIZATION,311222
        10 E 101 100 110000 000,SALARIES,61230
        10 E 101 411 110000 000,GENERAL SUPPLIES,5320
        10 E --- --- ------ ---,GENERAL FUND,66550
        10 R --- --- ------ ---,GENERAL FUND,723567
        """,
        66550,
    ),
    "subtotals with shorter codes": (
        """
        Budget Account,Description,Expensed
        A 2110.120-01,TEACHER SAL K-6,61230
        A 2110.480-01,TEXTBOOKS,5320
        A 2110,TEACHING-REGULAR SCHOOL *,66550
        A 21,TEACHING **,66550
        A 9020.800-00,TEACHERS RETIREMENT,22300
        A 9020,TEACHERS RETIREMENT *,22300
        A 90,EMPLOYEE BENEFITS **,22300
        """,
        88850,
    ),
    "the same money by function and by object": (
        """
        Category,Amount
        Expenditures by Function,
        Instruction,61230
        Transportation,5320
        Operations,9300
        Total,75850
        Expenditures by Object,
        Salaries,50100
        Benefits,15200
        Supplies,10550
        Total,75850
        """,
        75850,
    ),
    "memos under the total": (
        """
        Item,Amount
        Instruction,61230
        Transportation,5320
        Operations,9300
        Total Expenditures,75850
        Enrollment,10
        Cost per pupil,7585
        Prior year expenditures,71200
        Increase,4650
        """,
        75850,
    ),
    "a forecast with balances under its total": (
        """
        Line,Description,FY2024 Actual
        1.010,General Property Tax (Real Estate),81234
        1.035,Unrestricted State Grants-in-Aid,31122
        1.070,Total Revenues,112356
        3.010,Personal Services,61230
        3.020,Employees' Retirement/Insurance Benefits,22000
        3.030,Purchased Services,9300
        3.040,Supplies and Materials,5320
        4.500,Total Expenditures,97850
        6.010,Excess of Revenues over (under) Expenditures,14506
        7.010,Cash Balance July 1,40111
        7.020,Cash Balance June 30,54617
        8.010,Estimated Encumbrances June 30,1200
        10.010,Fund Balance June 30 for Certification of Appropriations,53417
        """,
        97850,
    ),
    "a summary that ends in fund balances": (
        """
        ESTIMATED REVENUES,GENERAL,SPECIAL REVENUE,TOTAL ALL FUNDS
        Federal sources,1000,9000,10000
        State sources,40000,100,40100
        Local sources,30000,200,30200
        TOTAL SOURCES,71000,9300,80300
        Fund Balances/Net Position,8000,1000,9000
        TOTAL REVENUES & BALANCES,79000,10300,89300
        EXPENDITURES,,,
        Instruction,58230,3000,61230
        Pupil Transportation Services,5320,0,5320
        Food Services,3000,6300,9300
        TOTAL EXPENDITURES,66550,9300,75850
        Fund Balances/Net Position,12450,1000,13450
        TOTAL APPROPRIATED EXPENDITURES & BALANCES,79000,10300,89300
        """,
        75850,
    ),
    "a part that is headed like a code": (
        """
        Function,Total,Administrative,Program,Capital
        Board of Education,5320,5320,0,0
        Teaching Regular School,61230,1230,60000,0
        Operation of Plant,22300,0,0,22300
        """,
        "--amount",
    ),
    "journals of budgets and orders": (
        """
        ORG,OBJECT,ACCOUNT DESCRIPTION,YEAR,PER,JOURNAL,EFF DATE,SRC,T,PO/REF2,AMOUNT,VDR NAME/ITEM DESC
        1001,561000,SUPPLIES,2024,1,1,07/01/2023,BUC,5,,9000,ORIGINAL BUDGET 2024
        1001,561000,SUPPLIES,2024,2,14,08/01/2023,POE,4,2401,1500,STAPLES
        1001,561000,SUPPLIES,2024,3,22,09/01/2023,API,1,2401,1130,STAPLES
        1001,561000,SUPPLIES,2024,3,22,09/01/2023,POL,4,2401,-1130,STAPLES
        1001,564000,TEXTBOOKS,2024,3,25,09/11/2023,API,1,,440,PEARSON
        """,
        "--where",
    ),
    "budget and actual by a letter": (
        """
        Fund,Account,B/A,Amount
        General,Salaries,B,62000
        General,Salaries,A,61230
        General,Supplies,B,6000
        General,Supplies,A,5320
        """,
        "--where",
    ),
    "snapshots of the year to date": (
        """
        As Of,Account,YTD Expended
        07/31/2023,Salaries,5100
        07/31/2023,Supplies,320
        08/31/2023,Salaries,10230
        08/31/2023,Supplies,910
        09/30/2023,Salaries,15400
        09/30/2023,Supplies,1210
        """,
        "--where",
    ),
    "a journal with credits to a bank": (
        """
        JE,Date,Account,Debit,Credit
        1,9/1/2023,Teacher Salaries,5100,
        1,9/1/2023,Federal Withholding,,600
        1,9/1/2023,TRS Payable,,400
        1,9/1/2023,First National Bank,,4100
        2,9/2/2023,Supplies,1130,
        2,9/2/2023,Accounts Payable,,1130
        3,9/3/2023,Textbooks,440,
        3,9/3/2023,Visa Card,,440
        """,
        "--where",
    ),
    "revenue as credits with no telling title": (
        """
        Account,Description,Actual
        1-4110,Current levy,-41234
        1-4310,Foundation formula,-3122
        1-5110,Teacher salaries,61230
        1-5610,Supplies,5320
        """,
        "--where",
    ),
    "a void check by a letter": (
        """
        Check,Date,Vendor,Description,Status,Amount
        501,9/1/2023,Staples,Paper,C,1130
        502,9/2/2023,Pearson,Textbooks,V,4400
        503,9/6/2023,Pearson,Textbooks,O,440
        """,
        1570,
    ),
    "a void check by its memo": (
        """
        Check,Date,Vendor,Description,Amount
        501,9/1/2023,Staples,Paper,1130
        502,9/2/2023,Pearson,**VOID**,4400
        503,9/6/2023,Pearson,Textbooks,440
        """,
        1570,
    ),
    "a check's amount beside each of its invoices": (
        "Check No,Vendor,Item,Check Amount\n5001,Acme,Paper,450\n5001,Acme,Toner,450\n5002,Bolt,Pens,7",
        "--where",
    ),
    "a table of counts under the ledger": (
        "Item,Amount\nPaper,100\nPens,200\n\nSchool,Enrollment\nElm,400\nOak,350",
        "--where",
    ),
    "quarters among the months": (
        "Account,Jul,Aug,Q1,Oct,Nov,Q2\nHeat,110,210,320,120,220,340\nWater,15,17,32,16,18,34",
        726,
    ),
    "one school year's dates under no telling header": (
        "Posted,Item,Amount\n09/01/2023,Paper,10\n03/01/2024,Pens,20",
        30,
    ),
    "a deduction between gross and net": (
        "Item,Amount\nPay,6123\nBuses,532\nGross budget,6655\nLess: vacancies,500\nNet budget,6155",
        6155,
    ),
    "a salary beside each of its funds": (
        "Position ID,Job,Fund,Percent,Salary\n101,Nurse,General,60%,600\n101,Nurse,Health,40%,600",
        "--where",
    ),
    "a total of revenue that adds up the credits": (
        """
        ORG,OBJ,DESCRIPTION,YTD EXPENDED
        1001,511000,TEACHERS,61230
        1001,561000,SUPPLIES,5320
        1001,411000,AD VALOREM,-9000
        ,,TOTAL REVENUES,-9000
        ,,TOTAL EXPENSES,66550
        ,,GRAND TOTAL,57550
        """,
        66550,
    ),
    "months that each run from the start of the year": (
        """
        Account,Jul YTD,Aug YTD,Sep YTD
        Salaries,2100,4300,6400
        Supplies,900,1700,2900
        """,
        "--amount",
    ),
    "a rounded total that is named as the budget": (
        """
        Item,Amount
        Salaries,61230
        Supplies,5321
        Electricity,9300
        General Fund Budget,75850
        """,
        75851,
    ),
    "a column of levels": (
        """
        Level,Description,Amount
        1,Instruction,66550
        2,Salaries,61230
        2,Supplies,5320
        """,
        66550,
    ),
    "an average among the districts": (
        """
        District,Function,Amount
        Alder ISD,Instruction,61230
        Birch ISD,Instruction,5320
        State Average,Instruction,33275
        """,
        66550,
    ),
    "orders that were rejected": (
        """
        PO,Vendor,Description,Status,Amount
        1,Staples,Paper,Paid,1130
        2,Virco,Desks,Rejected,9000
        3,Dell,Laptops,Denied,4400
        4,Pearson,Books,Paid,440
        """,
        1570,
    ),
    "a bank register with a deposit": (
        "Type,Date,Name,Memo,Amount\nCheck,09/01/2023,Staples,Paper,-1130\n"
        "Deposit,09/04/2023,PTA,Book fair,30\nCheck,09/05/2023,Duke Energy,Electric,-2700",
        3830,
    ),
    "a card statement with its payment": (
        "Date,Merchant,Description,Amount\n9/1/2023,Staples,Paper,1130\n"
        "9/2/2023,Pearson,Books,440\n9/3/2023,,PAYMENT - THANK YOU,-500",
        "--where",
    ),
    "totals marked by stars": (
        "Code,Item,Amount\n2110.120,Pay,500\n2110.480,Books,20\n2110,TEACHING *,520\n"
        "5510.160,Drivers,70\n5510.450,Fuel,5\n5510,TRANSPORT *,75\n,GENERAL **,595",
        595,
    ),
}
