import json
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError, LimitError
from inkledger.ledger.question import Selection
from inkledger.ledger.shapes import Answer
from inkledger.limits import Limits
from inkledger.reports.ledger_tables import SCREEN, as_csv, listings
from tests.ledger.ledgers import BOOKS, LEDGER, PUPILS, books, compared, entry, rows_in

TWO_SCHOOLS = ("--by", "School", "--group", "alder high", "--group", "Birch High")
TEXTS = ["Textbooks", "Bus driver", "Bond interest", "Qzx", "Teacher salaries"]


def line(school, text, amount, function="", status=""):
    answers = {"Function (answer)": function, "Operating_Status (answer)": status}
    return {"School": school, "Account": text, "Amount": amount, **answers}


def test_the_textbook_question_takes_one_command(cli, tmp_path):
    report = tmp_path / "report.html"
    options = ("--matching", "textbook", "--pupils", PUPILS, "--report", report)
    printed = cli("compare", LEDGER, *TWO_SCHOOLS, *options).stdout
    for text in (printed, report.read_text(encoding="utf-8")):
        assert "Birch High spends $" in text
        assert all(word in text for word in ("TXTBKS", "Text Books", "Textbook Clerk"))
        assert "70,644.80" in text


@pytest.mark.parametrize("label", ["Function", "Object_Type", "Operating_Status"])
def test_every_view_of_a_class_is_the_sum_of_its_classified_lines(budget_model, label):
    example = books(budget_model, LEDGER)
    pivot = Counter()
    for row in rows_in(example.classified(".csv", 0, [])[1].decode()):
        outside = row["Operating_Status (predicted)"] == "Non-Operating"
        name = "Non-Operating" if outside else row[f"{label} (predicted)"]
        pivot[row["School"], name] += Decimal(row["Amount"])
    comparison = compared(budget_model, LEDGER, by=["School"], label=label)
    found = {(g.name, c.name): Decimal(str(c.amount)) for g in comparison.groups for c in g.classes}
    assert found == dict(pivot)
    for bar in example.overview(0).totals[label]:
        whole = sum(amount for (_, name), amount in pivot.items() if name == bar.name)
        page = example.lines(Selection(label=label, subject=bar.name), slice(1000))
        assert sum(Decimal(str(line.amount)) for line in page.lines) == whole
        assert bar.amount == page.total == float(whole)


def test_csv_and_json_hold_the_same_figures(cli):
    options = ("compare", LEDGER, "--by", "School", "--pupils", PUPILS, "--format")
    rows = rows_in(cli(*options, "csv").stdout)
    groups = json.loads(cli(*options, "json").stdout)["groups"]
    assert list(rows[0]) == ["group", "class", "amount", "low", "high", "share", "per_pupil"]
    assert [(row["group"], row["class"], float(row["high"])) for row in rows] == [
        (group["name"], found["class"], found["high"])
        for group in groups
        for found in group["classes"]
    ]


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sampled_from("ABC"), st.sampled_from(TEXTS), st.integers(-(10**7), 10**12)),
        min_size=1,
        max_size=20,
    ),
    st.sampled_from(list(CLASSES)),
)
def test_classes_add_up_to_the_cent_and_lie_in_their_ranges(budget_model, lines, label):
    rows = [line(school, text, f"{Decimal(cents) / 100:.2f}") for school, text, cents in lines]
    # With the roles given, negative amounts are credits however many there are.
    roles = ["Amount=amount", "Account=object"]
    comparison = compared(budget_model, rows, by=["School"], label=label, role=roles)
    written = rows_in(as_csv(comparison, per_pupil=False))
    for school in "ABC":
        total = sum(Decimal(row["amount"]) for row in written if row["group"] == school)
        own = [cents for name, _, cents in lines if name == school]
        assert total * 100 == sum(own)
        lows = [Decimal(row["low"]) * 100 for row in written if row["group"] == school]
        assert min(lows, default=0) >= sum(min(cents, 0) for cents in own)
    assert all(float(row["low"]) <= float(row["amount"]) <= float(row["high"]) for row in written)


def test_answers_give_exact_totals_and_shares_of_operating_spending(budget_model):
    rows = [
        line("A", "Textbooks", 100, BOOKS),
        line("A", "Counsel", 300, "Legal"),
        line("A", "Roof", 600, status="Non-Operating"),
    ]
    (group,) = compared(budget_model, rows).groups
    assert [(c.name, c.amount, c.low, c.high, c.share) for c in group.classes] == [
        ("Non-Operating", 600, 600, 600, None),
        ("Legal", 300, 300, 300, 0.75),
        (BOOKS, 100, 100, 100, 0.25),
    ]
    (group,) = compared(budget_model, rows, matching="textbook").groups
    assert (group.total, group.operating, entry(group, BOOKS).share) == (100, 400, 0.25)


def test_debt_is_non_operating_under_every_label(budget_model):
    for label in CLASSES:
        rows = [line("A", "Debt service: bond interest", 90_000)]
        (group,) = compared(budget_model, rows, label=label).groups
        assert group.classes[0].name == "Non-Operating"


def test_files_with_different_columns_are_groups(budget_model):
    first = [{"Item": "Textbooks", "Salary": 10, "Benefits": 5, "Budget": 1}]
    second = [{"Fund": "General", "Title": "Textbooks", "Actual": 70, "Budget": 80}]
    amounts = ["salary", "Benefits", "b.csv:Budget"]
    groups = compared(budget_model, first, second, amount=amounts).groups
    assert [(group.name, group.total) for group in groups] == [("a", 15), ("b", 80)]


def test_group_names_ignore_case_and_stay_text(budget_model):
    rows = [line(name, "Dues", 10, "Legal") for name in ("Oak  Hill", "OAK HILL", "=1+1")]
    written = rows_in(as_csv(compared(budget_model, rows, by=["school"]), per_pupil=False))
    assert [(row["group"], row["amount"]) for row in written] == [
        ("Oak  Hill", "20.00"),
        ("'=1+1", "10.00"),
    ]


def test_a_sure_verdict(budget_model):
    rows = [line("A", "Textbooks", 100, BOOKS), line("B", "Textbooks", 250.5, BOOKS)]
    assert compared(budget_model, rows, by=["School"], subject=BOOKS).verdict == (
        f"B spends $150.50 more than A on {BOOKS} ($250.50 against $100)."
    )
    per_pupil = compared(budget_model, rows, by=["School"], counts="A,10\nB,50\n")
    assert per_pupil.verdict == "A spends $4.99 a pupil more than B in all ($10 against $5.01)."


def test_a_job_title_that_matches_is_kept_apart_from_the_thing_that_was_sought(budget_model):
    rows = [
        line("A", "Textbooks", 100, BOOKS),
        line("A", "Salaries", 90, "Library & Media") | {"Job title": "Textbook clerk"},
        line("B", "Textbooks", 150, BOOKS),
        line("B", "Salaries", 9, "Legal") | {"Job title": "Counsel"},
    ]
    assert compared(budget_model, rows, by=["School"], matching="textbook").verdict == (
        f"B spends $50 more than A on {BOOKS} matching “textbook” ($150 against $100). "
        "With the matches in other classes, the totals are $190 for A and $150 for B."
    )
    assert compared(budget_model, rows, by=["School"], matching="salaries").verdict == (
        "A spends $81 more than B on lines matching “salaries” ($90 against $9)."
    )


def test_a_verdict_names_the_column_and_the_rows_that_it_is_about(budget_model):
    ledger = "Vendor,Fund,Budget,Actual\nAcme,General,5.50,7.25\nAcme,Food,1.50,2.25\n"
    options = {"by": ["Vendor"], "amount": ["Actual"], "where": ["Fund=Food"]}
    assert compared(budget_model, ledger, **options).verdict == (
        "Acme is paid $2.25 under “Actual” where Fund=Food."
    )


def test_doubt_leaves_a_verdict_open_and_names_the_line_to_check(budget_model):
    rows = [line("A", "Textbooks", 100, BOOKS), line("B", "Miscellaneous", 40_000)]
    comparison = compared(budget_model, rows, by=["School"], subject=BOOKS)
    assert comparison.verdict.endswith("could reverse that.")
    assert next(found for found in comparison.differences if found.name == BOOKS).open
    assert [(one.row, one.text, one.amount) for one in comparison.to_check] == [
        (3, "Miscellaneous", 40_000)
    ]


def test_a_verdict_has_the_files_own_currency(budget_model):
    ledger = "School;Account;Amount\nA;Dues;1.200,50 €\nB;Dues;200,00 €\n"
    assert "€1,000.50 more than B" in compared(budget_model, ledger, by=["School"]).verdict


def test_an_answer_by_place_outlasts_a_change_of_options(budget_model):
    ledger = "Year,Account,Amount\n2025,Dues,5\n2026,Textbooks,7\n2026,Fuel,9\n"
    (fuel,) = (
        books(budget_model, ledger, year="2026").lines(Selection(matching="fuel"), slice(9)).lines
    )
    answers = [Answer(place=fuel.place, labels={"Function": "Legal"})]
    for year, answered in (("2025", []), ("2026", [9]), ("all", [9])):
        (group,) = compared(budget_model, ledger, year=year, answers=answers).groups
        assert [one.amount for one in group.classes if one.name == "Legal"] == answered


def test_a_voided_order_leaves_nothing(budget_model):
    rows = [line("A", "Supplies", 48_000), line("A", "Supplies", -48_000), line("A", "Dues", 5)]
    (group,) = compared(budget_model, rows).groups
    assert [(one.amount, one.high) for one in group.classes] == [(5, 5)]


def test_many_groups_are_ranked_against_the_median_with_the_cause_of_an_outlier(budget_model):
    rows = [line(f"School {n}", "Teachers", 1000 + n, "Teacher Compensation") for n in range(41)]
    rows += [line("School 7", "Counsel", 500, "Legal"), line("Office", "Counsel", 9, "Legal")]
    counts = "".join(f"School {n},10\n" for n in range(41))
    comparison = compared(budget_model, rows, by=["School"], counts=counts)
    first, second, *_, last = comparison.ranking.groups
    assert comparison.ranking.median == 102.1
    assert (first.group, first.per_pupil, first.from_median) == ("School 7", 150.7, 48.6)
    assert [(cause.name, cause.from_median) for cause in first.causes] == [("Legal", 50)]
    assert (first.outlier, second.outlier, second.group) == (True, False, "School 40")
    assert (last.group, last.rank) == ("Office", None)

    *shown, total = listings(comparison)[0].rows
    assert len(shown) <= SCREEN + 1
    assert sum(float(row[2].replace(",", "")) for row in shown) == 42_329
    assert total[2] == "42,329.00"
    assert len(rows_in(as_csv(comparison, per_pupil=True))) == len(rows)


def test_ties_share_a_rank_and_the_verdict_says_so(budget_model):
    rows = [line(name, "Counsel", 5 + (name != "C"), "Legal") for name in "ABC"]
    comparison = compared(budget_model, rows, by=["School"])
    assert [rank.rank for rank in comparison.ranking.groups] == [1, 1, 3]
    assert "A (level with 1 more) is the highest of 3, with $6" in comparison.verdict


def test_the_lowest_is_not_passed_off_as_lower_than_those_that_spend_nothing(budget_model):
    rows = [line(name, "Counsel", 5 + at, "Legal") for at, name in enumerate("AB")]
    rows.append(line("C", "Textbooks", 9, BOOKS))
    verdict = compared(budget_model, rows, by=["School"], subject="Legal").verdict
    assert verdict.endswith("the lowest is A, with $5. Another 1 has no such line.")


def test_a_class_with_no_line_is_said_so_and_sends_nobody_after_remote_chances(budget_model):
    rows = [line(name, "Textbooks", 500 + 70 * at) for at, name in enumerate("ABC")]
    comparison = compared(budget_model, rows, by=["School"], subject="Legal")
    assert (comparison.verdict, comparison.to_check) == ("No line counts as spending on Legal.", [])


def test_a_files_escapes_do_not_reach_the_terminal(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("School,Account,Amount\nA\x1b[2J\x9b,Dues,5\nB,Dues,7\n", encoding="utf-8")
    printed = cli("compare", path, "--by", "School", "--format", "csv")
    assert "[2J" in printed.stdout
    assert not {"\x1b", "\x9b"} & set(printed.stdout + printed.stderr)


def test_an_error_that_both_groups_share_cancels_in_their_gap(budget_model):
    rows = [line("Alder", "Supplies", 50_000), line("Birch", "Supplies", 51_000)]
    comparison = compared(budget_model, rows, by=["School"])
    gap = next(found for found in comparison.differences if found.name == BOOKS)
    alone = entry(comparison.groups[0], BOOKS)
    assert gap.high - gap.low < (alone.high - alone.low) / 4


def test_a_schools_name_alone_makes_no_gap(budget_model):
    rows = [row for row in rows_in(LEDGER.read_text()) if row["School"] == "Alder High"]
    rows += [row | {"School": "Garden Valley Academy"} for row in rows]
    gaps = compared(budget_model, rows, by=["School"]).differences
    assert {(gap.amount, gap.low, gap.high) for gap in gaps} == {(0, 0, 0)}


def test_no_match_is_said_plainly(budget_model):
    comparison = compared(budget_model, LEDGER, by=["School"], matching="zeppelin")
    assert comparison.notes == ["No line matches 'zeppelin'."]
    assert [group.classes for group in comparison.groups] == [[], [], []]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"by": ["Shcool"]}, "closest is 'School'"),
        ({"by": ["School", "Fund"]}, "Keep one"),
        ({"by": ["School"], "group": ["Alder Hihg"]}, "closest is 'Alder High'"),
        ({"label": "Position"}, "closest is 'Position_Type'"),
        ({"subject": "Utility"}, "closest is 'Utilities'"),
        ({"amount": ["Amont"]}, "closest is 'Amount'"),
    ],
)
def test_a_misspelt_option_names_the_closest(budget_model, question, message):
    with pytest.raises(InputError, match=message):
        compared(budget_model, LEDGER, **question)


def test_a_ledger_without_amounts_cannot_be_compared(budget_model):
    with pytest.raises(InputError, match="no column of amounts"):
        compared(budget_model, "School,Account\nAlder,Textbooks\n")


def test_too_many_groups_are_refused(budget_model):
    with pytest.raises(LimitError, match="groups to compare"):
        compared(budget_model, LEDGER, by=["School"], limits=Limits(max_batch=2))


@pytest.mark.parametrize("name", ["dayton_2024.csv", "dayton_2024_report.xlsx"])
def test_daytons_known_totals(budget_model, data, name):
    path = data / "districts" / name
    (whole,) = compared(budget_model, path, amount=["2024-2025 Proposed"]).groups
    assert (whole.lines, whole.total) == (2227, 24_989_942.26)
    books = compared(
        budget_model, path, amount=["2021-2022 Actual"], by=["Cost Center"], matching="textbook"
    )
    assert {group.name: group.total for group in books.groups if group.total} == {
        "125": 916.70,
        "571": 8490.59,
        "608": 12_735.89,
    }


def test_two_chicago_high_schools_compare_by_position(budget_model, data):
    comparison = compared(
        budget_model,
        data / "districts" / "chicago_positions_2019.csv",
        amount=["FTE Annual Salary"],
        by=["Department"],
        group=["Percy L Julian High School", "Chicago Voc Career Academy"],
        label="Position_Type",
    )
    assert comparison.files[0].total == 2_504_773_201
    assert [group.classes[0].name for group in comparison.groups] == ["Teacher", "Teacher"]
    assert "more than" in comparison.verdict
