from random import Random

import msgspec
import polars as pl
import pytest

from inkledger.errors import InputError
from inkledger.ledger.charts.coding import Coding
from inkledger.ledger.charts.decoding import decode
from inkledger.ledger.charts.fitting import Fit, fit
from inkledger.ledger.charts.library import builtin_charts
from tests.ledger.charts.made_up import FOREIGN, cells_of, following, home_made, pairs, table

CALIFORNIA = """Colcode,Fund,Resource,Goal,Function,Object
BA,01,0000,0000,0000,8011
BA,01,0000,1110,1000,1100
BA,01,0000,1110,1000,3101
BA,01,0000,1110,1000,4100
BA,01,0000,0000,8100,2200
BA,01,0000,0000,0000,9110
BA,01,0000,0000,0000,9791"""
KINDS = ["revenue", *["spending"] * 4, *["balance sheet"] * 2]


def places(coding):
    return {slot.role: slot.column for slot in coding.slots}


def district(data, name):
    return pl.read_csv(data / "districts" / f"{name}.csv", infer_schema=False)


def test_distinctive_codes_prove_a_chart_without_words():
    cells = cells_of(CALIFORNIA)
    coding = fit(cells).coding
    lines = decode(cells, msgspec.json.decode(msgspec.json.encode(coding), type=Coding))
    assert coding.chart == "california"
    assert lines["kind"].to_list() == KINDS
    assert lines["object"][3] == "Approved Textbooks and Core Curricula Materials"
    assert lines["function"][4] == "Plant Maintenance and Operations"


@pytest.mark.parametrize("saved", ["{}", "{}.0"])
def test_a_spreadsheets_numbers_are_the_same_codes(saved):
    cells = cells_of(CALIFORNIA)
    numbers = cells.with_columns(
        pl.format(saved, pl.col(c).cast(int)).alias(c) for c in cells.columns[1:]
    )
    wanted = ["object_code", "fund_code", "function", "kind"]
    assert decode(numbers, fit(numbers).coding)[wanted].equals(
        decode(cells, fit(cells).coding)[wanted]
    )


def test_a_few_titles_prove_a_chart():
    cells = cells_of("Code,Name\n315,TEACHERS\n451,TCHG SUPPLIES\n436,ELECTRICITY\n364,FICA")
    coding = fit(cells).coding
    assert (coding.chart, coding.slots[0].titles) == ("alaska", "Name")


def test_a_chart_that_may_fit_says_what_it_would_leave_out():
    found = fit(cells_of("Object\n1100\n3101\n4100\n8011\n9110"))
    assert found.coding is None
    [candidate] = found.candidates
    assert candidate.coding.chart == "california"
    assert candidate.left_out == {"balance sheet": ("9110",), "revenue": ("8011",)}


def test_a_short_file_that_fits_exactly_needs_less_proof_unless_money_moves():
    rows = "Function,Object\n1000,1100\n1000,3101\n1000,4100\n8100,2200\n2700,1300\n3600,5100"
    assert fit(cells_of(rows)).coding.chart == "california"
    assert fit(cells_of(rows + "\n0000,9500")).coding is None


def test_a_register_of_memos_and_vendors_is_proved_by_its_codes(data):
    cells = district(data, "troy_checks_2025").drop("Amount")
    assert {fit(cells.sample(200, seed=seed)).coding.chart for seed in range(3)} == {"michigan"}


def test_a_named_chart_needs_no_proof():
    cells = cells_of("Object\n1100\n8011")
    assert decode(cells, fit(cells, ["California"]).coding)["kind"].to_list() == [
        "spending",
        "revenue",
    ]
    assert fit(cells_of(CALIFORNIA), ["none"]) == Fit()
    with pytest.raises(InputError, match="No column holds codes of Texas"):
        fit(cells_of("Item\nPaper"), ["texas"])
    with pytest.raises(InputError, match="one built-in chart"):
        fit(cells, ["texas", "ohio"])


def test_roles_that_the_user_gives_are_kept():
    cells = cells_of("A,B\n1000,1100\n2100,2100\n8100,4100")
    assert places(fit(cells, ["california"], {"B": "function", "A": "object"}).coding) == {
        "object": "A",
        "function": "B",
    }
    assert fit(cells_of(CALIFORNIA), roles={"Object": "ignore"}).coding is None


@pytest.mark.parametrize(
    ("chart", "account", "function", "code", "kind"),
    [
        ("oregon", "100-1111-420", "1111", "420", "spending"),
        ("oregon", "100.1111.0420 TEXTBOOKS", "1111", "420", "spending"),
        ("oregon", "100-E-1111-420", "1111", "420", "spending"),
        ("oregon", "100-R-1111", "1111", None, "revenue"),
        ("oregon", "100-3101-000", "3101", "0", "revenue"),
        ("texas", "199-11-6119-00-001", "11", "6119", "spending"),
        ("texas", "199 E 11 6399 00 001", "11", "6399", "spending"),
        ("texas", "199-00-5711-00-000", "0", "5711", "revenue"),
        ("new-york", "A2110.120", "2110", "120", "spending"),
        ("new-york", "A 2110.48", "2110", "480", "spending"),
        ("new-york", "A1001", "1001", None, "revenue"),
        ("new-york", "A200", "200", None, "balance sheet"),
        ("california", "0100000111010004100", "1000", "4100", "spending"),
        ("california", "100000000000008011", "0", "8011", "revenue"),
        ("california", "010000000000000979Z", "0", "979Z", "balance sheet"),
    ],
)
def test_account_strings_split(chart, account, function, code, kind):
    form = {
        "oregon": "100-{}-{}",
        "texas": "199-{}-{}-00-001",
        "new-york": "A{}.{}",
        "california": "01000001110{}{}",
    }[chart]
    [published] = [each for each in builtin_charts() if each.name == chart]
    usual = following(published, Random(0), 30, titled=False)
    cells = pl.DataFrame({"Account": [account, *(form.format(f, o) for o, f in usual.rows())]})
    coding = fit(cells).coding
    line = decode(cells, coding).row(0, named=True)
    assert coding.chart == chart
    assert (line["function_code"], line["object_code"], line["kind"]) == (function, code, kind)


@pytest.mark.parametrize("form", ["{} - {}", "{} {}", "{}: {}", "{1} ({0})", "{1} - {0}"])
def test_a_code_and_its_title_may_share_a_cell(form):
    accounts = pairs("315 Teachers; 451 Teaching Supplies; 436 Electricity; 610 Cash")
    cells = pl.DataFrame({"Account": [form.format(*account) for account in accounts]})
    assert decode(cells, fit(cells).coding)["kind"].to_list() == [
        *["spending"] * 3,
        "balance sheet",
    ]


@pytest.mark.parametrize(
    ("chart", "size", "titled"),
    [pytest.param(chart, 8, True, id=f"{chart.name} with titles") for chart in builtin_charts()]
    # New York's few round objects cannot outweigh a header without their titles.
    + [pytest.param(c, 60, False, id=c.name) for c in builtin_charts() if c.name != "new-york"],
)
def test_each_chart_is_proved_by_its_own_codes_under_swapped_headers(chart, size, titled):
    cells = following(chart, Random(1), size, titled)
    coding = fit(cells.rename({"Object": "Function", "Function": "Object"})).coding
    assert coding.chart == chart.name
    assert places(coding) == {"object": "Function", "function": "Object"}


@pytest.mark.parametrize("chart", builtin_charts(), ids=lambda chart: chart.name)
def test_no_chart_is_proved_by_a_few_of_anothers_codes(chart):
    for seed in range(6):
        coding = fit(following(chart, Random(seed), 3 + 2 * seed, titled=seed % 2)).coding
        assert coding is None or coding.chart == chart.name


@pytest.mark.parametrize("name", FOREIGN)
@pytest.mark.parametrize("titled", [True, False])
def test_no_chart_is_proved_by_a_list_that_is_not_built_in(name, titled):
    found = fit(table(*map(pairs, FOREIGN[name]), Random(0), titled))
    assert found.coding is None
    # The bookkeeper borrowed California's numbers, which is worth a question.
    assert "bookkeeper" in name or not any(each.left_out for each in found.candidates)


def test_no_chart_is_proved_by_home_made_codes():
    assert [seed for seed in range(40) if fit(home_made(Random(seed))).coding] == []


def test_titles_that_deny_a_row_is_revenue_stop_the_proof():
    accounts = pairs(FOREIGN["a charter school's bookkeeper"][0])
    objects = [account for account in accounts if account[0] >= "4000"]
    objects += pairs("3101 State Teachers Retirement; 3401 Health and Welfare; 5900 Communications")
    assert fit(table(objects, [("10", "School")], Random(0), titled=True)).coding is None


@pytest.mark.parametrize("start", [1, 100, 300, 310, 410, 1100, 3100, 6110, 8000, 611900])
def test_ids_are_no_codes(start):
    random = Random(start)
    columns = {
        "Line": range(start, start + 40),
        "Object": range(start, start + 400, 10),
        "Check": sorted(random.sample(range(start, start + 120), 40)),
        "Price": [f"{random.uniform(100, 9999):.2f}" for _ in range(40)],
        "Date": [f"2024-{random.randint(1, 12):02}-{random.randint(1, 28):02}" for _ in range(40)],
    }
    found = fit(pl.DataFrame({name: list(map(str, cells)) for name, cells in columns.items()}))
    assert found.coding is None


@pytest.mark.parametrize("cells", [{}, {"Object": []}, {"Object": [None]}, {"Object": ["0"]}])
def test_a_table_without_codes_has_no_chart(cells):
    cells = pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))
    assert fit(cells) == Fit()
    assert decode(cells, Coding())["kind"].to_list() == [None] * len(cells)


@pytest.mark.parametrize(
    ("name", "amount", "chart", "spending"),
    [
        ("san_francisco_2022", "Value", "california", 1_613_628_478.76),
        ("petersburg_2019", "Amount", "alaska", 11_111_864.71),
        ("petersburg_2020", "Amount", "alaska", 10_655_601.37),
        ("dayton_2024", "2024-2025 Proposed", "oregon", 24_989_942.26),
        ("troy_checks_2025", "Amount", "michigan", 116_385_491.46),
    ],
)
def test_real_ledgers_give_their_spending(data, name, amount, chart, spending):
    cells = district(data, name)
    coding = fit(cells.drop(amount)).coding
    dollars = cells[amount].str.replace_all("[$, ]", "").cast(float)
    kept = decode(cells, coding)["kind"].fill_null("spending") == "spending"
    assert coding.chart == chart
    assert {"object", "function"} <= places(coding).keys()
    assert round(dollars.filter(kept).sum(), 2) == spending


@pytest.mark.parametrize("name", ["petersburg_2019", "petersburg_2020"])
def test_real_codes_are_found_under_lying_headers_and_without_titles(data, name):
    swap = {"School_Code": "Function_Code", "Function_Code": "School_Code"}
    coding = fit(district(data, name).drop("Amount", "Account_Name").rename(swap)).coding
    assert places(coding) == {
        "object": "Object_Code",
        "function": "School_Code",
        "fund": "Fund_Code",
    }


@pytest.mark.parametrize(
    "name", ["chicago_positions_2019", "new_york_district_5", "seattle_schools"]
)
def test_real_ids_are_no_codes(data, name):
    assert fit(district(data, name)) == Fit()
