import pytest
from playwright.sync_api import expect

from tests.tables.files import saved_by_libreoffice
from tests.web.actions import (
    LEDGER,
    OFFLINE,
    amount_of,
    answer_questions,
    answer_zorblat,
    answers_in,
    bar,
    button,
    download,
    drop,
    expect_total,
    relabel,
    tab,
    workbook_rows,
)

NEXT_YEAR = "School,Account,Amount\nBirch,Textbooks,5500\nAlder,Zorblat plinth,700000\n"


@pytest.fixture
def answered(page):
    drop(page, {"2024.csv": LEDGER})
    answer_zorblat(page)
    return page


def test_a_review_needs_only_the_keyboard(page):
    drop(page, {"a.csv": LEDGER})
    expect(page.locator("#total")).to_be_visible()
    press, cells = page.keyboard.press, page.locator(".cells")
    tab(page, "Spending").focus()
    for key in ["ArrowRight", "ArrowRight", "ArrowRight", "Tab", "Tab", "/"]:
        press(key)
    page.keyboard.type("Insur")
    press("Enter")
    press("ArrowDown")
    second = page.locator(".offer").nth(1).get_attribute("value")
    press("2")
    press("Enter")

    expect(page.locator("#review-count")).to_contain_text("1 line answered")
    assert amount_of(page, "Insurance") >= 900_000
    expect(bar(page, "Insurance").locator(".moved")).to_contain_text("+$")
    skipped = cells.text_content()
    press("s")
    expect(cells).not_to_have_text(skipped)

    row = workbook_rows(download(page, "Download workbook"))[2]
    assert (row["Function (answer)"], row["Object_Type (answer)"]) == ("Insurance", second)


@pytest.mark.parametrize("name", [' Écoles; "学校" 50%+1 a\\b.csv', "long" * 60 + ".csv"])
def test_answers_reach_a_file_of_any_name(page, name):
    drop(page, {name: LEDGER})
    answer_zorblat(page)


def test_a_double_click_accepts_one_line_and_a_review_comes_to_an_end(page):
    drop(page, {"a.csv": LEDGER})
    tab(page, "Review").click()
    button(page, "Accept").dblclick()
    assert list(answers_in(page)) == ["Zorblat plinth"]

    page.locator(".answer").first.focus()
    for _ in range(4):
        expect(page.locator(".answer:focus")).to_be_visible()
        page.keyboard.press("Enter")
    expect(page.locator("#review-line")).to_contain_text("Nothing is left to check")
    assert len(answers_in(page)) == 5  # Two lines are both Textbooks.


def test_a_line_is_relabelled_from_its_bar_and_each_answer_is_undone_in_turn(answered):
    page = answered
    tab(page, "Spending").click()
    bar(page, "Insurance").click()
    page.locator(".line").filter(has_text="Zorblat").get_by_role("button").click()
    relabel(page, "Legal")
    assert answers_in(page) == {"Zorblat plinth": "Legal"}
    tab(page, "Review").click()
    button(page, "Undo").click()
    assert answers_in(page) == {"Zorblat plinth": "Insurance"}

    button(page, "Undo").press("u")
    expect(page.locator(".cells")).to_contain_text("Zorblat plinth")
    assert answers_in(page) == {}


def test_a_line_of_debt_opens_on_the_one_label_that_applies(page):
    drop(page, {"a.csv": "Fund,Account,Amount\nDebt service,Bond principal,9000\n"})
    tab(page, "Review").click()
    expect(page.locator(".answer[aria-expanded=true]")).to_contain_text("Non-Operating")
    expect(page.get_by_text("Does not apply")).to_have_count(8)


def test_a_lost_network_is_not_the_end_of_the_review(visit, server):
    page = visit(server.url, expects=[OFFLINE])
    button(page, "Try the example").click()
    tab(page, "Review").click()
    page.context.set_offline(True)
    for _ in range(30):
        page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.locator("#review-line h2")).to_have_text("The next lines have not come")

    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(page.locator("#review-count")).to_contain_text("30 lines answered")


def test_answers_follow_a_files_content_until_they_are_cleared(answered):
    page = answered
    page.reload()
    expect(page.locator("#review-count")).to_contain_text("1 line answered")
    button(page, "Close 2024.csv").click()
    expect(button(page, "Clear 1 answer")).to_be_visible()
    drop(page, {"2024.csv": LEDGER.replace("Zorblat plinth", "Zorblat quoin")})
    assert answers_in(page) == {}
    button(page, "Close 2024.csv").click()
    drop(page, {"renamed.csv": LEDGER})
    assert answers_in(page) == {"Zorblat plinth": "Insurance"}

    button(page, "Clear…").click()
    button(page, "Clear only the answers").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert answers_in(page) == {}
    button(page, "Clear…").click()
    button(page, "Clear everything").click()
    expect(button(page, "Try the example")).to_be_visible()
    page.reload()
    expect(button(page, "Try the example")).to_be_visible()
    expect(button(page, "Clear")).to_have_count(0)


def test_a_second_tab_knows_the_answers_of_the_first(page, server):
    drop(page, {"a.csv": LEDGER})
    expect_total(page, "$1,011,000.00")
    other = page.context.new_page()
    other.goto(server.url)
    expect_total(other, "$1,011,000.00")
    answer_zorblat(page)

    expect(bar(other, "Insurance")).to_be_visible()
    assert answers_in(other) == {"Zorblat plinth": "Insurance"}
    button(other, "Clear…").click()
    expect(other.get_by_role("dialog")).to_contain_text("1 answer given on this page will be lost")
    button(other, "Clear everything").click()
    expect(button(page, "Try the example")).to_be_visible()


def test_a_workbook_saved_by_libreoffice_resumes_and_its_answers_count(
    answered, visit, server, tmp_path
):
    (tmp_path / "2024.xlsx").write_bytes(download(answered, "Download workbook"))
    page = visit(server.url)
    drop(page, {"2024.xlsx": saved_by_libreoffice(tmp_path / "2024.xlsx", "xlsx").read_bytes()})
    expect_total(page, "$1,011,000.00")
    assert amount_of(page, "Insurance") >= 900_000

    tab(page, "Review").click()
    expect(page.locator("#review-count")).to_contain_text("1 line answered")
    button(page, "Clear…").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 file and 1 answer")
    expect(button(page, "Clear only")).to_have_count(0)


def test_a_workbook_dropped_back_beside_its_own_export_resumes(answered):
    drop(answered, {"edited.xlsx": download(answered, "Download workbook")})
    expect(answered.locator("#total")).to_be_visible()
    expect(answered.locator(".file.current")).to_contain_text("edited.xlsx")


def test_last_years_workbook_carries_its_answers_over(answered, visit, server):
    page = visit(server.url)
    drop(page, {"2024.xlsx": download(answered, "Download workbook"), "2025.csv": NEXT_YEAR})
    expect(page.locator("#ledger-notices")).to_contain_text("1 answer carried over from 2024.xlsx")
    expect(page.locator("#total")).to_have_text("$705,500.00")
    assert answers_in(page) == {"Zorblat plinth": "Insurance"}

    button(page, "Open it as a ledger").click()
    expect(page.locator("#total")).to_have_text("$1,011,000.00")


def test_nobody_is_asked_for_the_amount_of_last_years_workbook(visit, server):
    def export(year):
        return f"Account,{year - 1} Actual,{year} Budget\nZorblat plinth,10,{year}\nTextbooks,5,1\n"

    last, this = (visit(server.url) for _ in range(2))
    drop(last, {"2024.csv": export(2024)})
    answer_questions(last, "2024 Budget")
    answer_zorblat(last)

    drop(this, {"2025.csv": export(2025)})
    answer_questions(this, "2025 Budget")
    drop(this, {"2024.xlsx": download(last, "Download workbook")})
    expect(this.locator("#ledger-notices")).to_contain_text("1 answer carried over")


def test_answers_that_are_only_on_the_page_carry_over_too(answered):
    drop(answered, {"2025.csv": NEXT_YEAR})
    button(answered, "Carry them over").click()
    expect(answered.locator("#ledger-notices")).to_contain_text("1 answer carried over")
    assert answers_in(answered) == {"Zorblat plinth": "Insurance"}
