"""Revenue and the balance sheet are not spending."""

import pytest

from tests.ledger.reading.helpers import amounts, read

BOTH_SIDES = {
    "headings": """
        Account,Description,Budget
        REVENUES,,
        1110,Property taxes,700.10
        3110,State aid,210.25
        ,Total Revenues,910.35
        EXPENDITURES,,
        5111,Salaries,611.40
        5641,Textbooks,52.17
        ,Total Expenditures,663.57
        ,Beginning Fund Balance,1000.01
        ,Ending Fund Balance,1246.79
    """,
    "nested headings and no totals": """
        Account,Description,Budget
        Revenues:,,
        Local sources:,,
        1110,Property taxes,700.10
        State sources:,,
        3110,State aid,210.25
        Expenditures:,,
        5111,Salaries,611.40
        5641,Textbooks,52.17
    """,
    "totals and no headings": """
        Description,Budget
        Property taxes,700.10
        State aid,210.25
        Total Revenue,910.35
        Salaries,611.40
        Textbooks,52.17
        Total Expenses,663.57
        Surplus/(Deficit),246.78
    """,
    "resources and requirements, with a reserve": """
        Code,Description,Budget
        RESOURCES,,
        1110,Property taxes,653.57
        5400,Beginning Fund Balance,10.00
        ,Total Resources,663.57
        REQUIREMENTS,,
        111,Salaries,611.40
        820,Ending Fund Balance,52.17
        ,Total Requirements,663.57
    """,
    "a statement for each fund": """
        Account,Description,Budget
        GENERAL FUND,,
        Revenues,,
        1110,Property taxes,900.10
        ,Total Revenues,900.10
        Expenditures,,
        5111,Salaries,611.40
        ,Total Expenditures,611.40
        ,Revenues over (under) expenditures,288.70
        FOOD FUND,,
        Revenues,,
        1610,Sales,80.10
        ,Total Revenues,80.10
        Expenditures,,
        5641,Food,52.17
        ,Total Expenditures,52.17
        ,Revenues over (under) expenditures,27.93
    """,
    "revenue last": """
        Account,Description,Budget
        EXPENSES,,
        5111,Salaries,611.40
        INCOME,,
        1110,Property taxes,700.10
        LIBRARY,,
        5641,Textbooks,52.17
    """,
    "a column of words": """
        Type,Description,Amount
        Revenue,State aid,-910.35
        Expense,Salaries,611.40
        Expense,Textbooks,52.17
    """,
    "a column of letters": """
        Account Type,Description,Amount
        E,Salaries,611.40
        R,State aid,910.35
        E,Textbooks,52.17
    """,
}


@pytest.mark.parametrize("name", BOTH_SIDES)
def test_revenue_is_set_aside(name):
    assert amounts(BOTH_SIDES[name]) == [611.40, 52.17]
    assert "revenue" in read(BOTH_SIDES[name]).left_out["kind"]


def test_a_heading_called_resources_is_not_revenue_by_itself():
    report = """
        Account,Description,Amount
        Resources,,
        5641,Textbooks,52.17
        ,Total Resources,52.17
        Staff,,
        5111,Salaries,611.40
        ,Total Staff,611.40
        ,Total Expenditures,663.57
    """
    assert amounts(report) == [52.17, 611.40]


def test_a_department_called_revenue_spends():
    report = """
        Department,Description,Amount
        Revenue,Salaries,611.40
        Library,Expenses,52.17
    """
    assert amounts(report) == [611.40, 52.17]
