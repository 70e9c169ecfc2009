import pytest
from playwright.sync_api import expect

from tests.web.actions import (
    LEDGER,
    answer_questions,
    bar,
    button,
    choose,
    csv_rows,
    download,
    drop,
    tab,
)

# Stands in for the print dialog of each frame, which a headless browser does not show.
NOTE_PRINTING = """() => document.addEventListener("load", ({ target }) => {
    target.contentWindow.print = () => (target.contentDocument.body.dataset.printed = "");
}, true)"""


def test_two_schools_are_compared_per_pupil_on_a_word(page):
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    page.get_by_label("Only lines with the words").fill("textbook")
    expect(page.locator(".verdict")).to_contain_text("textbook")
    expect(page.locator(".group-totals b")).to_have_text(["$4,000", "$5,000"])

    page.get_by_label("Pupils at Alder").fill("100")
    page.get_by_label("Pupils at Birch").fill("500")
    page.keyboard.press("Tab")
    expect(page.locator(".group-totals b")).to_have_text(["$40.00 a pupil", "$10.00 a pupil"])
    expect(page.locator(".verdict")).to_contain_text("a pupil more")

    page.locator("#compare .bar").nth(1).click()
    expect(page.locator("#compare .lines .line-text")).to_have_text(["Birch · Textbooks"])

    rows = csv_rows(download(page, "Download figures"))
    per_pupil = sum(float(row["per_pupil"]) for row in rows if row["group"] == "Alder")
    assert per_pupil == pytest.approx(40, abs=0.2)
    assert b"Alder" in download(page, "Download briefing")

    page.evaluate(NOTE_PRINTING)
    button(page, "Print briefing").click()
    printed = page.frame_locator("#printer iframe").locator("body[data-printed]")
    expect(printed).to_contain_text("a pupil more")
    expect(printed.locator(".answer")).to_have_css("border-left-width", "4px")


def test_pupil_counts_load_from_a_file_and_a_missing_one_is_named(page, tmp_path):
    (tmp_path / "pupils.csv").write_text("School,Pupils\nALDER,820\n")
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    choose(page, "Load pupil counts", tmp_path / "pupils.csv")

    expect(page.get_by_label("Pupils at Alder")).to_have_value("820")
    expect(page.locator("#compare-state")).to_contain_text("pupil count for Birch")
    expect(page.locator(".group-totals b")).to_have_text(["$934,000", "$77,000"])


def test_a_typed_count_is_read_as_typed_whatever_the_ledger_writes(page):
    drop(page, {"a.csv": "School;Account;Amount\nÅre, N;Books;4.100\n007;Fuel;2.500\n"})
    answer_questions(page, "A comma, as in 1.234,50")
    tab(page, "Compare").click()
    page.get_by_label("Pupils at Åre, N").fill("20.5")
    page.get_by_label("Pupils at 007").fill("1250")
    page.keyboard.press("Tab")
    expect(page.locator(".group-totals b")).to_have_text(["$200.00 a pupil", "$2.00 a pupil"])


def test_files_with_different_columns_are_compared_and_an_unreadable_one_is_not(visit, server):
    page, south = visit(server.url, expects=[422]), "Description,Cost\nSchool nurse,2000000\n"
    drop(page, {"north.csv": LEDGER, "empty.csv": "", "south.csv": south})
    expect(page.locator("#total")).to_have_text("$1,011,000.00")
    tab(page, "Compare").click()
    expect(page.locator(".group-totals b")).to_have_text(["$1,011,000", "$2,000,000"])
    expect(page.locator("#compare-state")).to_contain_text("left out")

    page.locator("#compare .bar").nth(1).click()
    expect(page.locator("#compare .lines .line-text")).to_have_text(["School nurse"])


def test_many_schools_are_ranked_and_found_by_any_words_of_their_names(page):
    lines = "".join(f"School {n},Textbooks,{n * n}\n" for n in range(1, 101))
    drop(page, {"a.csv": f"School,Account,Amount\n{lines}Whitney M Young,Textbooks,7\n"})
    tab(page, "Compare").click()
    expect(page.locator("#ranking .bar-name").first).to_have_text("1. School 100")

    page.get_by_label("Find by name").fill("young whitney")
    expect(page.locator("#ranking .bar-name")).to_have_text(["99. Whitney M Young"])
    page.get_by_role("checkbox", name="Whitney M Young").check()
    page.get_by_label("Find by name").fill("school 17")
    page.get_by_role("checkbox", name="School 17").check()
    expect(page.locator(".group-totals b")).to_have_text(["$7.00", "$289.00"])


def test_a_class_is_ranked_per_pupil_by_a_column_and_opens_to_its_lines(page):
    lines = "".join(
        f"School {n},{100 * n},Electricity,6011\nSchool {n},{100 * n},Bus driver pay,{9000 * n}\n"
        for n in range(1, 6)
    )
    drop(page, {"a.csv": f"School,Enrollment,Account,Amount\n{lines}"})
    tab(page, "Compare").click()
    page.locator("#compare").get_by_label("Column of pupil counts").select_option("Enrollment")
    page.get_by_label("Spending on").select_option("Utilities")

    amounts = ["$60.11", "$30.06", "$20.04", "$15.03", "$12.02"]
    expect(page.locator("#ranking .bar-amount")).to_have_text(amounts)
    expect(page.locator("#verdict h2")).to_have_text(
        "Spending on Utilities per pupil, highest first"
    )
    expect(page.locator(".verdict")).to_contain_text("Utilities")
    bar(page, "2. School 2").click()
    expect(page.locator("#ranking .line-text")).to_have_text(["School 2 · Electricity"])


def test_a_download_answers_the_question_as_it_stands(page):
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    expect(page.locator(".verdict")).to_be_visible()
    page.route("**/budget/compare?*", lambda route: None)  # The figures on show never catch up.
    page.route("**/budget/compare?*format=csv*", lambda route: route.continue_())

    page.get_by_label("Only lines with the words").fill("textbook")
    with page.expect_download() as started:
        button(page, "Download figures").click()

    assert started.value.suggested_filename == "compare-by-School-Function-textbook.csv"
    rows = csv_rows(started.value.path().read_bytes())
    assert [float(row["amount"]) for row in rows] == [4000, 5000]


def test_a_pupil_count_must_be_positive_and_goes_with_its_ledger(page):
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    page.get_by_label("Pupils at Alder").fill("0")
    page.keyboard.press("Tab")
    expect(page.locator("#groups")).to_contain_text("must be more than 0")
    page.get_by_label("Pupils at Alder").fill("100")
    button(page, "Close a.csv").click()
    drop(page, {"b.csv": LEDGER.replace("4000", "4100")})
    tab(page, "Compare").click()
    expect(page.get_by_label("Pupils at Alder")).to_have_value("")
