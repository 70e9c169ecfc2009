import csv

import pytest

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError
from inkledger.ledger.charts.library import builtin_chart, builtin_charts

STATUS = "Operating_Status"


@pytest.mark.parametrize("chart", builtin_charts(), ids=lambda chart: chart.name)
def test_each_chart_is_sound(chart):
    assert "model-" in chart.source
    for role, codes in [*chart.published.items(), ("source", chart.sources)]:
        assert len({entry.code for entry in codes.entries}) == len(codes.entries)
        for entry in codes.entries:
            assert entry.title
            for label, names in entry.classes.items():
                assert names, entry
                assert set(names) <= set(CLASSES[label]), entry
            if role in ("object", "source"):
                assert any(each.kind for each in codes.lineage(entry.code.split("..")[0])), entry


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("alaska", "471"),
        ("california", "4100"),
        ("florida", "520"),
        ("illinois", "420"),
        ("michigan", "5210"),
        ("nces", "640"),
        ("new-york", "48"),
        ("ohio", "521"),
        ("oregon", "0420"),
        ("texas", "6321"),
    ],
)
def test_each_chart_has_its_textbooks(name, code):
    account = builtin_chart(name).account("object", code)
    assert "textbooks" in " ".join([account.title, *account.also]).casefold()
    assert account.kind == "spending"
    assert account.classes["Object_Type"] == ("Supplies/Materials",)


@pytest.mark.parametrize(
    ("name", "role", "code", "title", "kind", "listed"),
    [
        ("alaska", "object", "11", "City or Borough Direct Appropriation", "revenue", True),
        ("alaska", "object", "474", "Supplies, Materials and Media", "spending", False),
        ("alaska", "object", "711", "Accounts Payable", "balance sheet", False),
        ("alaska", "function", "883", "Construction and Facilities Acquisition", None, False),
        ("california", "object", "4310", "Materials and Supplies", "spending", False),
        ("california", "object", "430010", "Materials and Supplies", "spending", False),
        ("california", "object", "8011.0", "LCFF State Aid - Current Year", "revenue", True),
        ("california", "fund", "010", "General Fund/County School Service Fund", None, True),
        ("california", "program", "1", "General Education, Pre-K", None, True),
        (
            "michigan",
            "object",
            "3192",
            "Other Professional and Technical Services",
            "spending",
            False,
        ),
        ("oregon", "object", "1111", "Current Year's Taxes", "revenue", True),
        ("texas", "object", "5711", "Taxes, Current Year Levy", "revenue", True),
    ],
)
def test_a_code_has_its_own_title_or_its_parents(name, role, code, title, kind, listed):
    account = builtin_chart(name).account(role, code)
    assert (account.title, account.kind, account.listed) == (title, kind, listed)


@pytest.mark.parametrize("code", ["0", "", "Total", "L4026", "²", "9" * 5000])
def test_what_is_no_code_has_no_account(code):
    assert builtin_chart("michigan").account("object", code) is None


@pytest.mark.parametrize(
    ("codes", "label", "allowed"),
    [
        ({"object": "315", "function": "100"}, "Function", ["Teacher Compensation"]),
        ({"object": "315", "function": "700"}, "Use", ["Pupil Services & Enrichment"]),
        ({"object": "315", "function": "700"}, "Position_Type", ["Teacher"]),
        ({"object": "436", "function": "600"}, "Function", ["Utilities"]),
        ({"object": "364", "function": "200"}, "Student_Type", ["Special Education"]),
        ({"object": "364", "function": "200"}, "Use", ["Instruction"]),
        ({"object": "451", "function": "100", "fund": "100"}, STATUS, ["PreK-12 Operating"]),
        ({"object": "451", "function": "100", "fund": "502"}, STATUS, ["Non-Operating"]),
        ({"object": "554", "function": "100", "fund": None}, STATUS, ["Non-Operating"]),
    ],
)
def test_a_lines_codes_speak_together(codes, label, allowed):
    assert list(builtin_chart("alaska").classes(codes)[label]) == allowed


def test_a_code_leaves_free_what_it_does_not_settle():
    assert "Use" not in builtin_chart("alaska").classes({"object": "364"})


def test_an_unknown_name_lists_the_charts():
    assert builtin_chart("New York").name == "new-york"
    with pytest.raises(InputError, match="alaska, california") as raised:
        builtin_chart("../data/alaska")
    assert raised.value.option == "chart"


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("alaska_object", "object"),
        ("california_object", "object"),
        ("california_function", "function"),
        ("california_fund", "fund"),
        ("california_goal", "program"),
        ("california_resource", "grant"),
    ],
)
def test_every_published_code_is_known(data, name, role):
    chart = builtin_chart(name.split("_")[0])
    rows = csv.reader((data / "charts" / f"{name}.csv").read_text("utf-8").splitlines())
    codes = [row[0] for row in rows if row[0].isdecimal() and int(row[0])]
    assert codes
    assert [code for code in codes if chart.account(role, code) is None] == []
