import pytest
from playwright.sync_api import expect

from tests.web.actions import LEDGER, button, choose, csv_rows, download, drop, tab


def test_two_schools_are_compared_per_pupil_on_a_word(page):
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    page.get_by_label("Only lines with the words").fill("textbook")
    expect(page.locator(".verdict")).to_contain_text("matching “textbook”")
    expect(page.locator(".group-totals b")).to_have_text(["$4,000", "$5,000"])

    page.get_by_label("Pupils at Alder").fill("100")
    page.get_by_label("Pupils at Birch").fill("500")
    page.keyboard.press("Tab")
    expect(page.locator(".group-totals b")).to_have_text(["$40.00 a pupil", "$10.00 a pupil"])
    expect(page.locator(".verdict")).to_contain_text("a pupil more than Birch")

    page.locator("#compare .bar").nth(1).click()
    expect(page.locator("#compare .lines .line-text")).to_have_text(["Birch · Textbooks"])

    rows = csv_rows(download(page, "Download figures"))
    per_pupil = sum(float(row["per_pupil"]) for row in rows if row["group"] == "Alder")
    assert per_pupil == pytest.approx(40, abs=0.2)
    assert b"Alder" in download(page, "Download report")


def test_pupil_counts_load_from_a_file_and_a_missing_one_is_named(page, tmp_path):
    (tmp_path / "pupils.csv").write_text("School,Pupils\nALDER,820\n")
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    choose(page, "Load pupil counts", tmp_path / "pupils.csv")

    expect(page.get_by_label("Pupils at Alder")).to_have_value("820")
    expect(page.locator("#compare-state")).to_contain_text("pupil count for Birch")
    expect(page.locator(".group-totals b")).to_have_text(["$934,000", "$77,000"])


def test_a_typed_count_is_read_as_typed_whatever_the_ledger_writes(visit, server):
    page = visit(server.url, expects=[422])
    drop(page, {"a.csv": "School;Account;Amount\nÅre, N;Books;4.100\n007;Fuel;2.500\n"})
    page.get_by_label("A comma").check()
    button(page, "Continue").click()
    tab(page, "Compare").click()
    page.get_by_label("Pupils at Åre, N").fill("20.5")
    page.get_by_label("Pupils at 007").fill("1250")
    page.keyboard.press("Tab")
    expect(page.locator(".group-totals b")).to_have_text(["$200.00 a pupil", "$2.00 a pupil"])


def test_the_example_comes_with_its_pupil_counts(page):
    button(page, "Try the example").click()
    tab(page, "Compare").click()
    expect(page.locator(".group-totals")).to_contain_text("820 pupils")
    page.get_by_role("checkbox", name="Cedar Middle").uncheck()
    expect(page.locator(".verdict")).to_contain_text("a pupil")


def test_files_with_different_columns_are_compared(page):
    drop(page, {"north.csv": LEDGER, "south.csv": "Description,Cost\nSchool nurse,2000000\n"})
    expect(page.locator("#total")).to_have_text("$1,011,000.00")
    tab(page, "Compare").click()
    expect(page.locator(".group-totals b")).to_have_text(["$1,011,000", "$2,000,000"])

    page.locator("#compare .bar").nth(1).click()
    expect(page.locator("#compare .lines .line-text")).to_have_text(["School nurse"])


def test_an_unreadable_file_is_left_out_of_the_comparison(visit, server):
    page = visit(server.url, expects=[422])
    drop(page, {"a.csv": LEDGER, "empty.csv": "", "b.csv": "Account,Amount\nFuel,2000\n"})
    tab(page, "Compare").click()
    expect(page.locator(".group-totals b")).to_have_text(["$1,011,000", "$2,000"])
    expect(page.locator("#compare-state")).to_contain_text("left out")


def test_one_of_many_schools_is_found_by_name(page):
    lines = "".join(f"School {n},Textbooks,{n}000\n" for n in range(1, 101))
    drop(page, {"a.csv": f"School,Account,Amount\n{lines}"})
    tab(page, "Compare").click()
    expect(page.locator(".group-totals b")).to_have_text(["$100,000", "$99,000"])

    page.get_by_label("Find by name").fill("school 17")
    page.get_by_role("checkbox", name="School 17").check()
    expect(page.locator(".group-totals b")).to_have_text(["$100,000", "$99,000", "$17,000"])
