from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkledger.errors import InputError
from inkledger.ledger.shapes import Answer
from inkledger.reports.ledger_tables import as_csv, listings
from tests.ledger.ledgers import LEDGER, changed, rows_in

ACCOUNTS = [f"Supplies {n}" for n in "ABCDEFG"] + ["Bus driver", "Bond interest", "Textbooks"]
BY_YEAR = """Year,School,Account,Amount
2023,Alder,Textbooks,100
2023,Alder,Electricity,70
2023,Birch,Textbooks,40
2024,Alder,Textbooks,130
2024,Birch,TEXTBOOKS,40
2024,Birch,Bus driver,25
"""
THREE_YEARS = BY_YEAR + "2022,Alder,Textbooks,90\n"
HEADER = "School,Account,Amount\n"
EARLY = HEADER + "Alder,Textbooks,100\nAlder,Electricity,70\nBirch,Textbooks,40\n"
LATE = HEADER + "Alder,Textbooks,130\nBirch,Textbooks,40\nBirch,Bus driver,25\n"
BY_COLUMN = """School,Account,Budget,Actual
Alder,Textbooks,100.00,130.00
Alder,Electricity,70.00,0
Birch,Textbooks,40.00,40.00
Birch,Bus driver,0,25.00
"""
BY_SCENARIO = (
    BY_YEAR.replace("Year", "Scenario").replace("2023", "Budget").replace("2024", "Actual")
)


def exact(number):
    return Decimal(str(number))


@pytest.mark.parametrize(
    ("contents", "ends"),
    [
        ([BY_YEAR], {}),
        ([BY_YEAR], {"after": "FY24"}),
        ([THREE_YEARS], {"before": "2023", "after": "2023-24"}),
        ([BY_COLUMN], {}),
        ([BY_SCENARIO], {"before": "budget", "after": "actual"}),
        ([EARLY, LATE], {}),
        ([LATE, EARLY], {"before": "b.csv"}),
        ([LATE, LATE, EARLY], {"before": "c", "after": "a"}),
    ],
)
def test_years_scenarios_columns_and_files_give_the_same_changes(budget_model, contents, ends):
    changes = changed(budget_model, *contents, by=["School"], **ends)
    assert [(g.name, g.before, g.after, g.change, g.percent) for g in changes.groups] == [
        ("Alder", 170, 130, -40, -23.5294),
        ("Birch", 40, 65, 25, 62.5),
    ]
    assert [(one.account, one.change, one.status) for one in changes.total.drivers] == [
        ("Electricity", -70, "gone"),
        ("Textbooks", 30, None),
        ("Bus driver", 25, "new"),
    ]


LINES = st.lists(
    st.tuples(st.sampled_from("ABC"), st.sampled_from(ACCOUNTS), st.integers(1, 10**11)),
    min_size=2,
    max_size=25,
)


@settings(max_examples=12)
@given(LINES, LINES)
def test_every_level_adds_up_to_the_cent(budget_model, before, after):
    files = [
        HEADER
        + "".join(f"{s},{account},{Decimal(cents) / 100:.2f}\n" for s, account, cents in lines)
        for lines in (before, after)
    ]
    changes = changed(budget_model, *files, by=["School"], text=["Account"])
    expected = Counter()
    for sign, lines in ((-1, before), (1, after)):
        for school, account, cents in lines:
            expected[school, account] += sign * Decimal(cents) / 100
    for group in changes.groups:
        assert all(exact(one.change) == expected[group.name, one.account] for one in group.drivers)
    assert exact(changes.total.change) == expected.total()
    assert sum(exact(group.change) for group in changes.groups) == expected.total()
    for group in (changes.total, *changes.groups):
        assert sum(exact(one.change) for one in group.classes) == exact(group.change)
        assert all(one.low <= one.change <= one.high for one in group.classes)
        for part in (group, *group.classes):
            drivers = sum(exact(driver.change) for driver in part.drivers)
            assert drivers + exact(part.remainder) == exact(part.after) - exact(part.before)


def test_two_copies_differ_by_nothing_even_if_one_is_reviewed(budget_model):
    answers = [Answer(1, {"Function": "Legal"}, "a.csv")]
    changes = changed(budget_model, *[LEDGER.read_text()] * 2, by=["School"], answers=answers)
    classes = [one for group in changes.groups for one in group.classes]
    assert {(one.change, one.low, one.high, len(one.drivers)) for one in classes} == {(0, 0, 0, 0)}
    assert "Legal" in {one.name for one in classes}
    assert changes.verdict.startswith("Spending did not change")


def test_answers_on_one_year_reach_the_others(budget_model):
    answers = [Answer(1, {"Function": "Legal"})]
    ends = {"before": "2023", "after": "2024", "subject": "Legal"}
    total = changed(budget_model, THREE_YEARS, year="2022", answers=answers, **ends).total
    assert (total.before, total.after) == (140, 170)


def test_more_than_two_years_show_the_trend(budget_model):
    changes = changed(budget_model, THREE_YEARS, before="2023", after="2024", matching="textbook")
    assert (changes.periods, changes.total.trend) == (["2022", "2023", "2024"], [90, 140, 170])
    trend = next(listing for listing in listings(changes) if listing.title == "The trend")
    assert trend.rows[-1] == ["Total", "90.00", "140.00", "170.00"]
    assert changes.verdict == (
        "Spending on lines matching “textbook” rose by $30 (21.4%), "
        "from $140 in 2023 to $170 in 2024."
    )


def test_a_fault_in_another_year_only_shortens_the_trend(budget_model):
    changes = changed(
        budget_model, THREE_YEARS + "2021,Alder,Dues,lots\n", before="2023", after="2024"
    )
    assert changes.periods == ["2022", "2023", "2024"]
    assert changes.notes[0].startswith("2021 is left out of the trend. a.csv, row 9")


def test_the_csv_has_a_row_for_each_group_and_class(budget_model):
    rows = rows_in(as_csv(changed(budget_model, BY_YEAR, by=["School"]), per_pupil=False))
    assert list(rows[0])[:5] == ["group", "class", "before", "after", "change"]
    assert list(rows[0].values())[:5] == ["Alder", "Utilities", "70.00", "0.00", "-70.00"]
    assert sum(Decimal(row["change"]) for row in rows) == -15


def test_a_question_that_matches_nothing_changes_nothing(budget_model):
    changes = changed(budget_model, BY_YEAR, by=["School"], matching="zeppelin")
    assert (changes.total.change, changes.groups) == (0, [])
    assert changes.notes == ["No line matches 'zeppelin'."]


def test_with_several_periods_both_ends_are_asked_for_at_once(budget_model):
    with pytest.raises(InputError) as raised:
        changed(budget_model, THREE_YEARS)
    assert [(one.option, list(one.choices)) for one in raised.value.questions] == [
        (option, ["2022", "2023", "2024"]) for option in ("--from", "--to")
    ]


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ([EARLY], {}, "a change needs two"),
        ([BY_YEAR], {"before": "2019"}, "'2019' is no year.*'2023', '2024'"),
        ([BY_YEAR], {"before": "2024", "after": "FY24"}, "both name"),
        ([BY_YEAR, BY_YEAR], {"before": "2023", "after": "2024"}, "several files.*'a: 2023'"),
        ([EARLY, LATE.replace("School", "Site")], {"by": ["School"]}, "b.csv has no column"),
    ],
)
def test_unclear_ends_are_refused(budget_model, contents, options, message):
    with pytest.raises(InputError, match=message):
        changed(budget_model, *contents, **options)


def test_the_answer_parts_off_debt_and_names_an_account_that_moved_with_the_total(budget_model):
    ledger = "Account,Budget,Actual\nBond interest,900,400\nTextbooks,100,500\nElectricity,50,350\n"
    assert changed(budget_model, ledger).verdict.endswith(
        "Operating spending rose by $700, and non-operating spending fell by $500 (most of all "
        "Bond interest). The account with the largest rise is Textbooks: $400."
    )


def test_the_answer_does_not_part_off_what_is_only_guessed_to_be_outside(budget_model, data):
    path = data / "districts" / "lunenburg_2027.xlsx"
    assert "perating" not in changed(budget_model, path, before="2026", after="2027").verdict


def test_a_per_cent_is_neither_absurd_nor_a_false_zero(budget_model):
    ledger = "Account,Budget,Actual\nTextbooks,0.05,25000\nElectricity,900000,899927.60\n"
    rows = listings(changed(budget_model, ledger))[-2:]
    cells = {row[0]: row[-1] for one in rows if "accounts" in one.title for row in one.rows}
    assert (cells["Textbooks"], cells["Electricity"]) == ("", "under 0.1%")


def test_an_account_does_not_say_the_same_twice(budget_model):
    ledger = "Object,Job Title,Budget,Actual\nAides,Aides,10,90\nSalaries,Nurse,50,70\n"
    drivers = changed(budget_model, ledger).total.drivers
    assert [one.account for one in drivers] == ["Aides", "Salaries | Nurse"]


@pytest.mark.parametrize(
    ("names", "sides"),
    [(("oak_2023", "oak_2024"), ("2023", "2024")), (("oak_2023", "elm_2024"),) * 2],
)
def test_one_districts_files_go_by_their_years(budget_model, tmp_path, names, sides):
    paths = [tmp_path / f"{name}.csv" for name in names]
    for path, content in zip(paths, (EARLY, LATE), strict=True):
        path.write_text(content)
    changes = changed(budget_model, *paths, before=names[0])
    assert (changes.before, changes.after) == sides
