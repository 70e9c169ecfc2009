import msgspec
import pytest

from inkledger.errors import InputError
from inkledger.ledger.charts.coding import Coding
from inkledger.ledger.charts.decoding import decode
from inkledger.ledger.charts.fitting import fit
from inkledger.ledger.charts.library import chart_of
from inkledger.tables.source import Source
from tests.ledger.charts.made_up import cells_of

ALASKA = """Function,Object,Name
100,315,Teachers
100,451,Teaching Supplies
600,436,Electricity
100,474,Adoption
000,610,Cash"""


def coded(ledger, *charts):
    """The ledger's lines and chart, by way of a saved coding."""
    cells = cells_of(ledger)
    given = [Source("codes.csv", chart.encode()) if "\n" in chart else chart for chart in charts]
    coding = msgspec.json.decode(msgspec.json.encode(fit(cells, given).coding), type=Coding)
    return decode(cells, coding), chart_of(coding)


def test_a_list_of_codes_and_titles_finds_its_column():
    lines, _ = coded("Line,Acct\n1,71\n2,072\n3,99", "Code,Title\n071,Textbooks\n72.0,Paper")
    assert lines["object"].to_list() == ["Textbooks", "Paper", None]


def test_ranges_and_parents_settle_many_codes():
    lines, chart = coded(
        "Account\n10-4021\n10-5110\n10-5200\n10-1001",
        "Account Number,Account Name,Kind,Object Type,Use\n"
        "4000-4999,Income,Revenue,,\n5100,Pay,Expense,base salary/compensation,Instruction\n"
        "5200,Books,spending,Supplies/Materials; Equipment & Equipment Lease,\n"
        "1000 to 1999,,Asset,,",
    )
    assert lines["kind"].to_list() == ["revenue", "spending", "spending", "balance sheet"]
    classes = chart.classes({"object": "5110"})
    assert classes["Object_Type"] == ("Base Salary/Compensation",)
    assert classes["Use"] == ("Instruction",)
    assert len(chart.classes({"object": "5200"})["Object_Type"]) == 2


def test_roles_tell_equal_codes_apart():
    lines, _ = coded(
        "Function,Object,Site\n100,200,100\n200,100,101",
        "Role,Code,Title\nobject,100,Pay\nobject,200,Books\nfunction,100,Teaching\n"
        "function,200,Office\nplace,100,Alder",
    )
    assert lines.select("function", "object", "place").rows() == [
        ("Teaching", "Books", "Alder"),
        ("Office", "Pay", None),
    ]


def test_one_list_without_roles_may_cover_several_columns():
    lines, _ = coded(
        "Function,Object\n10,501\n20,502\n10,901",
        "Code,Title,Kind\n10,Teaching,\n20,Office,\n501,Pay,\n502,Books,\n901,Levy,revenue",
    )
    assert lines.select("function", "object", "kind").row(2) == ("Teaching", "Levy", "revenue")


def test_each_file_may_list_one_role():
    lines, _ = coded(
        "A,B\n10,501\n20,502",
        "Function,Title\n10,Teaching\n20,Office",
        "Object Code,Description\n501,Pay\n502,Books",
    )
    assert lines.select("function", "object").row(1) == ("Office", "Books")


@pytest.mark.parametrize("codes", [("100-1111-420", "100-1111-111"), ("TXT", "Sal-A")])
def test_codes_may_be_whole_accounts_or_letters(codes):
    lines, _ = coded("Account\n" + "\n".join(codes), "Code,Title\n{},Books\n{},Pay".format(*codes))
    assert lines["object"].to_list() == ["Books", "Pay"]


@pytest.mark.parametrize("named", [(), ("alaska",)])
def test_own_rows_overrule_a_built_in_chart(named):
    own = "Code,Title,Function\n474,Textbooks,Curriculum Development"
    lines, chart = coded(ALASKA, own, *named)
    assert lines["object"].to_list()[2:4] == ["Electricity", "Textbooks"]
    assert lines["kind"].to_list()[3:] == ["spending", "balance sheet"]
    classes = chart.classes({"function": "100", "object": "474"})
    assert (classes["Use"], classes["Object_Type"]) == (("ISPD",), ("Supplies/Materials",))


def test_own_titles_stop_a_chart_that_the_codes_resemble():
    own = "Code,Title\n1100,Textbooks\n3101,Travel\n3401,Food\n8011,Equipment\n9791,Insurance"
    lines, chart = coded("Object\n1100\n3101\n3401\n8011\n9791", own)
    assert chart.name == "own"
    assert lines["kind"].null_count() == 5


@pytest.mark.parametrize(
    ("chart", "message"),
    [
        ("School,Amount\nAlder,5", "needs columns headed Code and Title"),
        ("Code,Title\n77,Paper", "No column holds the codes that codes.csv lists"),
        ("Code,Title,Kind\n474,Paper,revnue", "'revnue'.*closest is 'revenue'"),
        ("Code,Title,Role\n474,Paper,objet", "closest is 'object'"),
        ("Code,Title,Use\n474,Paper,Instructin", "closest is 'Instruction'"),
        ("Code,Title,Use,Function\n474,Paper,O&M,Legal", "no part of its Use"),
        ("Code,Title,Kind\n474,Paper,revenue\n474,Paper,spending", "lists '474' again"),
        ("Code,Title\n474,Paper\n474,Alder School", "lists '474' again"),
    ],
)
def test_a_faulty_list_is_named(chart, message):
    with pytest.raises(InputError, match=message):
        coded(ALASKA, chart)
