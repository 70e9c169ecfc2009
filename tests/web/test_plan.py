from playwright.sync_api import expect

from tests.tables.files import as_xlsx
from tests.web.actions import (
    answer_questions,
    answer_zorblat,
    answers_in,
    bar,
    button,
    choose,
    download,
    drop,
    expect_total,
    tab,
)

TWO_YEARS = """Year,Type,Fund,Account,Budget,Actual
2023,Expense,General,Electricity,100,90
2023,Expense,Gifts,Textbooks,20,30
2024,Revenue,General,Property tax,5000,5100
2024,Expense,General,Electricity,110,120
2024,Expense,Gifts,Zorblat plinth,700,650
"""


def open_plan(page):
    drop(page, {"a.csv": TWO_YEARS})
    answer_questions(page, "Actual", "2024")
    expect_total(page, "$770.00")
    tab(page, "How it was read").click()


def add_filter(page, column, test, value):
    page.get_by_label("Column to filter").select_option(column)
    page.get_by_label("Test").select_option(label=test)
    page.get_by_label("Value").fill(value)
    button(page, "Add filter").click()


def test_all_questions_come_at_once_and_each_answer_can_be_changed(page):
    drop(page, {"a.csv": TWO_YEARS})
    expect(page.locator("#questions legend")).to_have_count(2)
    assert "--" not in page.locator("#plan").inner_text()
    answer_questions(page, "Actual", "2024")
    button(page, "Check or change this").click()

    page.get_by_role("radio", name="2023").check()
    page.get_by_role("checkbox", name="Budget").check()
    page.get_by_role("checkbox", name="Actual").uncheck()
    button(page, "Apply").click()
    expect_total(page, "$120.00")
    page.reload()
    expect_total(page, "$120.00")
    expect(page.get_by_role("radio", name="2023")).to_be_checked()


def test_the_sum_reconciles_and_an_answer_keeps_its_line_when_more_rows_count(page):
    open_plan(page)
    minus = "\N{MINUS SIGN}"
    figures = ["$5,990.00", f"{minus}$120.00", f"{minus}$5,100.00", "$770.00"]
    expect(page.locator(".sum b")).to_have_text(figures)
    expect(page.locator(".facts > span")).to_have_text(
        ["Spending from Actual", "Year 2024", "Not counting revenue"]
    )
    button(page, "Revenue").click()
    expect(page.locator("#sums .line")).to_contain_text(["Property tax"])
    expect(page.locator(".preview tr", has_text="Property tax")).to_contain_text("Revenue")

    answer_zorblat(page)
    tab(page, "How it was read").click()
    page.get_by_role("radio", name="All, added together").check()
    button(page, "Apply").click()
    expect_total(page, "$890.00")
    assert answers_in(page) == {"Zorblat plinth": "Insurance"}


def test_a_filter_narrows_and_an_empty_or_wrong_one_hides_no_question(visit, server):
    page = visit(server.url, expects=[422])
    drop(page, {"a.csv": TWO_YEARS})
    button(page, "Add filter").click()
    expect(page.get_by_label("Value")).to_be_focused()
    add_filter(page, "Fund", "is", "Gfts")
    expect(page.get_by_role("alert")).to_contain_text("the closest is 'Gifts'")
    expect(page.locator("#questions legend")).to_have_count(2)
    button(page, "Undo that change").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    answer_questions(page, "Actual", "2024")
    tab(page, "How it was read").click()

    add_filter(page, "Fund", "is not", "Gifts")
    expect_total(page, "$120.00")
    button(page, "Remove the filter: Leave out rows where Fund is Gifts").click()
    expect_total(page, "$770.00")


def test_a_line_that_may_be_revenue_is_asked_about_and_the_answer_can_be_changed(page):
    drop(page, {"a.csv": "Account,Amount\nTextbooks,400\nCurrent levy,9000\nFuel,70\n"})
    answer_questions(page, "Leave out rows where Account is Current levy")
    expect_total(page, "$470.00")
    tab(page, "How it was read").click()
    page.get_by_role("radio", name="Count every row").check()
    button(page, "Apply").click()
    expect_total(page, "$9,470.00")


def test_one_of_several_kinds_of_entry_can_be_left_out(page):
    rows = "Budget,Fuel,9000\nActual,Fuel,400\nEncumbrance,Textbooks,70\n"
    drop(page, {"a.csv": f"Type,Account,Amount\n{rows}"})
    answer_questions(page, "Leave out rows where Type is Budget")
    expect_total(page, "$470.00")


def test_a_text_file_is_read_again_in_the_encoding_that_is_chosen(visit, server):
    page, ledger = visit(server.url, expects=[422]), "Account,Amount\nCafétéria supplies,120\n"
    for saved_as, words, place in [
        ("mac_roman", "Western European, on a Mac", "#settings"),
        ("utf_16_le", "Unicode (UTF-16)", "#ledger-state"),
    ]:
        drop(page, {f"{saved_as}.csv": ledger.encode(saved_as)})
        if place == "#settings":
            tab(page, "How it was read").click()
        page.locator(place).get_by_label("If letters look wrong").select_option(label=words)
        button(page.locator(place), "Apply").click()
        tab(page, "How it was read").click()
        expect(page.locator(".preview")).to_contain_text("Cafétéria")


def test_a_workbook_brings_its_plan_back(page, visit, server):
    open_plan(page)
    page.get_by_label("Use of Fund").select_option("ignore")
    expect(page.locator("th.unused", has_text="Fund").first).to_contain_text("Fund")
    expect(page.locator("#plan")).to_have_attribute("aria-busy", "false")
    expect_total(page, "$770.00")
    answer_zorblat(page)
    tab(page, "Spending").click()
    bars = page.locator("#spending .bar").all_text_contents()

    resumed = visit(server.url)
    drop(resumed, {"a.xlsx": download(page, "Download workbook")})
    expect(resumed.locator("#spending .bar")).to_have_text(bars)
    tab(resumed, "How it was read").click()
    expect(resumed.get_by_label("Use of Fund")).to_have_value("ignore")


def test_each_file_has_its_own_sheets_and_decimal_mark(page):
    def sheet(amount):
        return [["Account", "Amount"], ["Textbooks", amount], ["Fuel", 7]]

    drop(page, {"a.xlsx": as_xlsx({"North": sheet(100), "South": sheet(2000)})})
    tab(page, "How it was read").click()
    page.get_by_role("checkbox", name="North").uncheck()
    button(page, "Apply").click()
    expect_total(page, "$2,007.00")
    drop(page, {"b.csv": "Account;Amount\nBooks;1.234\nFuel;2.500\n"})
    answer_questions(page, "A comma, as in 1.234,50")
    expect_total(page, "$3,734.00")
    drop(page, {"c.xlsx": as_xlsx({"East": sheet(30)})})
    expect_total(page, "$37.00")

    tab(page, "Compare").click()
    expect(page.locator(".group-totals b")).to_have_text(["$2,007", "$3,734", "$37.00"])


def test_a_file_of_codes_takes_the_districts_own_list(page, tmp_path):
    (tmp_path / "codes.csv").write_text("Code,Title\n9871,Electricity\n9872,Bus driver salary\n")
    drop(page, {"a.csv": "Account code,Amount\n9871,120\n9872,3000\n"})
    choose(page, "Add your own list", tmp_path / "codes.csv")
    expect_total(page, "$3,120.00")
    expect(bar(page, "Utilities")).to_contain_text("$120")
    tab(page, "Review").click()
    expect(page.locator(".cells")).to_contain_text("Its codes meanBus driver salary")
