"""What may not be spending, or may be counted twice, is asked about, and the answer mends it."""

import pytest

from tests.ledger.reading.helpers import asked, opened, read, spending

# Each file, and its spending once the first choice is taken.
DOUBTFUL = {
    "revenue by its numbers and a few titles": (
        """
        ORG,OBJ,DESCRIPTION,ACTUAL
        0100,41100,REAL ESTATE CURRENT,1900450.10
        0100,41200,MOTOR VEHICLE EXCISE,210330
        0100,46200,CHAPTER 70,640200
        0100,46300,CIRCUIT BREAKER,41000
        1101,51110,TEACHERS,1850200.25
        1101,51200,PARAPROFESSIONALS,310030.30
        2700,53300,BUS CONTRACT,251000
        1101,55100,TEXTBOOKS,40000
        """,
        2451230.55,
    ),
    "revenue with a function of zero": (
        """
        Fund,Function,Line,School,Amount
        10,0000,7710,District,70100.10
        10,0000,7845,District,31220
        10,1150,2210,Alder High,61230.20
        10,1150,3315,Alder High,5320
        10,2640,2290,Birch Elementary,21900
        """,
        88450.2,
    ),
    "revenue with no function": (
        """
        Fund,Func,Obj,Receipt,SCC,Description,FYTD Actual
        001,,,1111,0000,GENERAL PROPERTY,501200.10
        001,,,3110,0000,SCHOOL FOUNDATION,310455
        001,1110,111,,0000,ELEM REGULAR,480100.40
        001,1110,211,,0000,STRS,67230
        001,2700,451,,0000,ELECTRICITY,65000
        """,
        612330.4,
    ),
    "a type that is neither": (
        """
        Fiscal Year,Type,Category,Amount
        2024,Revenues,Local,60100
        2024,Other Financing Sources,Bond issue,500000
        2024,Expenses,Instruction,61230
        2024,Expenses,Support,14620
        2024,Beginning Balance,Carryover,20111
        """,
        75850,
    ),
    "a district under its own name": (
        """
        Entity,Category,Amount
        Riverbend SD 12,Instruction,110560
        Riverbend SD 12,Support,30860
        Alder,Instruction,61230
        Alder,Support,14620
        Birch,Instruction,49330
        Birch,Support,16240
        """,
        141420,
    ),
    "two breakdowns told apart by a column": (
        """
        Breakdown,Item,Amount
        Function,Instruction,61230
        Function,Transportation,5320
        Function,Operations,9300
        Object,Salaries,50100
        Object,Benefits,15200
        Object,Supplies,10550
        """,
        75850,
    ),
    "two breakdowns with no heading": (
        """
        Item,Amount
        Instruction,61230
        Transportation,5320
        Operations,9300
        Salaries,50100
        Benefits,15200
        Supplies,10550
        """,
        75850,
    ),
    "a balanced budget with no heading": (
        """
        Item,FY25
        Chapter 70,1400321
        Town assessment,700030
        School choice,75500
        Regular day,1661231
        Special education,405320
        Operations,109300
        """,
        2175851,
    ),
    "totals sorted away from their lines": (
        """
        Line,Amount
        Benefits,15200
        Electricity,4100
        Salaries,50100
        Supplies,6450
        Total Non-Personnel,10550
        Total Personnel,65300
        """,
        75850,
    ),
    "rates among the dollars": (
        """
        School,Data Element,Value
        Alder,Instruction,61230
        Alder,Support,14620
        Alder,Instruction per pupil,6123
        Alder,Students,10
        Birch,Instruction,49330
        Birch,Support,16240
        Birch,Instruction per pupil,4111
        Birch,Students,12
        """,
        141420,
    ),
    "an invoice's total on each line": (
        """
        Invoice,Vendor,Line Description,Invoice Total
        A1001,Staples,Paper,450
        A1001,Staples,Toner,450
        B2001,Pearson,Books,1740
        """,
        2190,
    ),
    "funding under the total": (
        """
        Item,FY25
        Salaries,50100
        Benefits,15200
        Supplies,10550
        Total Operating Budget,75850
        Funded by:,
        Town appropriation,60000
        Chapter 70,15850
        """,
        75850,
    ),
    "a trial balance with unfamiliar titles": (
        """
        Account,Name,Balance
        101,Operating account,82111
        111,LGIP,400000
        421,Vouchers,9100
        770,Unassigned,473011
        5110,Salaries,61230
        5610,Supplies,5320
        """,
        66550,
    ),
    "a transfer to investments": (
        """
        Date,Vendor,Description,Amount
        9/1/2023,Staples,Paper,1130
        9/2/2023,Pearson,Books,5320
        9/3/2023,STAR Ohio,Transfer to investment account,500000
        """,
        6450,
    ),
    "checks that were stopped": (
        """
        Check,Vendor,Description,Status,Amount
        501,Staples,Paper,Cleared,1130
        502,Pearson,Books,Stop Payment,4400
        503,Pearson,Books,Outstanding,440
        504,Dell,Laptop,Spoiled,900
        """,
        1570,
    ),
    "one parent among plain lines": (
        """
        Item,Amount
        Personnel,65317
        Salaries,50117
        Benefits,15200
        Supplies,6433
        Electricity,4100
        """,
        75850,
    ),
    "closing entries": (
        """
        Date,Account,Description,Debit,Credit
        9/1/2023,Teacher Salaries,Payroll,5100,
        9/2/2023,Supplies,Paper,1130,
        6/30/2024,Teacher Salaries,Close to fund balance,,5100
        6/30/2024,Supplies,Close to fund balance,,1130
        6/30/2024,Fuel,Diesel,70,
        """,
        6300,
    ),
    "two drafts": (
        """
        Account,Round,Amount
        Salaries,Superintendent,50100
        Benefits,Superintendent,15200
        Supplies,Superintendent,10550
        Salaries,School Committee,49800
        Benefits,School Committee,15100
        Supplies,School Committee,10000
        """,
        75850,
    ),
    "the year to date at each period": (
        """
        Account,Period,YTD Expended
        Salaries,1,5100
        Supplies,1,320
        Salaries,2,10230
        Supplies,2,910
        Salaries,3,15400
        Supplies,3,1210
        """,
        16610,
    ),
    "all funds, with more than its funds": (
        """
        Fund,Account,Amount
        General,Salaries,61230
        General,Supplies,14620
        Grants,Salaries,49330
        Grants,Supplies,16240
        All Funds,Salaries,110560
        All Funds,Supplies,30860
        All Funds,Debt,9000
        """,
        141420,
    ),
    "both sides of each entry, with no sign": (
        """
        JE,Account,Amount
        1,Teacher Salaries,5100.25
        1,Wells Fargo,5100.25
        2,Supplies,1129.75
        2,Wells Fargo,1129.75
        """,
        6230,
    ),
    "a total with no label, sorted in": (
        """
        Item,Amount
        Benefits,15200
        Electricity,4103
        Riverbend Schools,75853
        Salaries,50100
        Supplies,6450
        """,
        75853,
    ),
    "revenue first, with no code or heading": (
        """
        Account,Jul 23 - Jun 24
        Per Pupil Allocation,690100
        Title I,41000
        CSP,120000
        Teachers,480100
        Health,92200
        Rent,150000
        Curriculum,20000
        """,
        742300,
    ),
    "what an account brings forward": (
        "Date,Account,Memo,Amount\n1/1/2026,Pay,Balance Forward,900\n1/9/2026,Pay,Payroll,70",
        70,
    ),
    "a credit among revenue, named like spending": (
        "Account,Amount\nState Aid,-9000\nTransportation,-40\nSalaries,7000",
        7000,
    ),
    "receipts among the checks": (
        "Date,Type,Name,Amount\n9/1/2023,CD,Staples,113\n9/2/2023,CR,State of Iowa,4400",
        113,
    ),
    "lines pasted twice": ("Item,Amount\n" + "Pay,9\nPens,7\nInk,5\nGas,3\nRent,1\n" * 2, 25),
}
PLAIN = {
    "a building project": (
        """
        Object,Description,Budget
        111,Project Manager Salary,95000
        383,Architect/Engineer,620000
        520,New High School Wing,6900000
        530,Turf Field,1400000
        541,FF&E,400000
        """,
        9415000,
    ),
    "two schools by their numbers": (
        """
        Bldg,Account,Amount
        101,Salaries,100100
        101,Benefits,31200
        101,Supplies,9550
        102,Salaries,118900
        102,Benefits,35300
        102,Supplies,8100
        """,
        303150,
    ),
    "equal lines of one check": (
        """
        Check No,Vendor,Description,Amount
        1001,Jo Ref,Official 9/1,85
        1001,Jo Ref,Official 9/8,85
        1002,Al Ump,Official 9/1,85
        1002,Al Ump,Official 9/8,85
        1003,Amazon,Books,1320
        """,
        1660,
    ),
    "revenue and spending under their own headers": (
        """
        Revenue Account,Amount
        Local,50100
        State,20550

        Expenditure Account,Amount
        Salaries,50100
        Supplies,10550
        """,
        60650,
    ),
    "titles too short to know": (
        "Object,Title,Amount\n111,SALARIES,600\n211,PERS UAL,210\n240,MED-DEN-VIS,190",
        1000,
    ),
    "schools with much the same lines": (
        "School,Item,Amount\n" + "".join(f"S{n},Power,6011\nS{n},Pay,6014\n" for n in range(5)),
        60_125,
    ),
    "a ledger ten times over": (
        "Item,Amount\n" + "Pay,9\nPens,7\nInk,5\nGas,3\nRent,1\n" * 10,
        250,
    ),
    "tuition paid": (
        """
        Account,Amount
        Teacher Salaries,650100
        Health Insurance,115200
        Out of District Tuition,290000
        Collaborative Tuition,110000
        Supplies,10550
        """,
        1175850,
    ),
    "spending by its source": (
        """
        Funding Source,Account,Amount
        State Aid,Salaries,100100
        Federal Grants,Salaries,35200
        Local Taxes,Benefits,30000
        Local Taxes,Supplies,10550
        """,
        175850,
    ),
    "the months of a year": (
        """
        Account,Period,Amount
        Salaries,1,5100
        Supplies,1,320
        Salaries,2,5130
        Supplies,2,590
        Salaries,3,5170
        Supplies,3,300
        """,
        16610,
    ),
    "summary first then detail": (
        """
        Item,Amount
        BUDGET AT A GLANCE,
        Personnel,65300
        Other,10550
        DETAIL,
        Salaries,50100
        Benefits,15200
        Supplies,6450
        Electricity,4100
        """,
        75850,
    ),
    "thousands, says a footnote": (
        """
        Item,FY25
        Salaries,50100
        Benefits,15200
        Supplies,10550
        Note: dollars in thousands,
        """,
        75850000,
    ),
}


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubt_is_one_question_that_either_answer_settles(name):
    text, dollars = DOUBTFUL[name]
    (question,) = opened(text).preview().questions
    first, *_, every = question.choices
    assert spending(text, where=first) == dollars
    assert spending(text, where=every) != dollars


@pytest.mark.parametrize("name", PLAIN)
def test_a_file_that_only_resembles_those_is_not_asked_about(name):
    text, dollars = PLAIN[name]
    assert spending(text) == dollars


def test_a_question_names_the_rows_their_dollars_and_both_answers():
    (question,) = opened(DOUBTFUL["checks that were stopped"][0]).preview().questions
    assert question.message == (
        "a.csv: 'Stop Payment', 'Spoiled' under 'Status' (5,300.00) may not have been paid. "
        "Leave them out with --where 'Status!=Stop Payment|Spoiled', or count every row with "
        "--where Row=1..5."
    )


@pytest.mark.parametrize(
    "headers",
    [
        "Instruction,Support Services,Salaries,Benefits",
        "Instruction,Instruction Salaries,Food,Transportation",
    ],
)
def test_columns_that_may_overlap_are_not_added(headers):
    assert list(asked(f"School,{headers}\nElm,612,146,501,257\nOak,493,162,450,205")) == [
        "--amount"
    ]


def test_only_columns_that_could_be_the_spending_are_offered():
    text = "Fund,Initial Cash,Received,Pay,Supplies,Total,Budget\n"
    text += "A,5,9,610,53,663,700\nB,1,8,22,93,115,120"
    assert asked(text) == {"--amount": ["Total", "Budget"]}


def test_a_total_of_one_column_among_several_is_proved():
    text = "Unit,Job,Pay,Benefits\nElm,Aide,101,7\nElm,Cook,202,9\nElm Total,,303,\nOak,Aide,50,4"
    assert read(text, amount="Pay").reconciliation.notes == ()


def test_codes_that_nothing_explains_are_asked_about():
    text = "School,Object,Amount\nAlder High,7710,900\nAlder High,2215,500\nOak High,2215,20"
    assert list(asked(text)) == ["--chart"]
    assert spending(text, chart="none") == 1420
