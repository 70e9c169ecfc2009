from playwright.sync_api import expect

from tests.web.actions import LEDGER, answer_questions, choose, csv_rows, download, drop, tab

YEARS = """Year,School,Account,Amount
2022,Alder,Electricity,1000
2023,Alder,Electricity,2000
2023,Birch,Textbooks,700
2024,Alder,Electricity,2600
2024,Alder,Natural gas,1400
2024,Birch,Textbooks,500
"""


def test_two_years_of_one_file_with_their_trend_and_accounts(page):
    drop(page, {"a.csv": YEARS})
    answer_questions(page, "2024")
    tab(page, "Changes").click()
    expect(page.locator("#moves .group-totals b")).to_have_text(["$2,700", "$4,500", "+$1,800"])
    expect(page.locator(".trend b")).to_have_text(["$1,000", "$2,700", "$4,500"])
    page.locator("summary.move", has_text="Utilities").click()
    expect(page.locator(".causes b")).to_have_text(["+$1,400", "+$600", "+$2,000"])
    expect(page.locator(".driver").first).to_contain_text("Natural gas New")

    page.get_by_label("From", exact=True).select_option("2022")
    page.get_by_label("Split by").select_option("School")
    expect(page.locator("summary.move b")).to_have_text(["+$3,000", "+$500"])
    rows = csv_rows(download(page, "Download figures"))
    assert {row["group"]: float(row["change"]) for row in rows} == {"Alder": 3000, "Birch": 500}
    assert b"2022" in download(page, "Download briefing")


def test_a_second_file_makes_a_change_and_counts_make_it_per_pupil(page, tmp_path):
    drop(page, {"2024.csv": LEDGER})
    tab(page, "Changes").click()
    expect(page.locator("#changes")).to_contain_text("one set of figures")
    drop(page, {"2025.csv": LEDGER.replace("12000", "15000")})
    expect(page.locator("#total")).to_have_text("$1,014,000.00")
    tab(page, "Changes").click()
    expect(page.locator("summary.move").first).to_contain_text("Utilities")
    expect(page.locator("#moves .group-totals b").last).to_have_text("+$3,000")

    (tmp_path / "pupils.csv").write_text("Year,Pupils\n2024,100\n2025,200\n")
    page.get_by_text("Per pupil", exact=True).click()
    page.get_by_label("Split by").select_option("")
    choose(page, "Load pupil counts", tmp_path / "pupils.csv")
    expect(page.locator("#moves .group-totals b").nth(1)).to_have_text("$5,070 a pupil")
