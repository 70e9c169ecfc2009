import pytest
from playwright.sync_api import expect

from tests.web.actions import (
    EXAMPLE,
    HOSTILE,
    LEDGER,
    amount_of,
    answer_questions,
    bar,
    button,
    choose,
    csv_rows,
    dollars,
    download,
    drop,
    expect_total,
    tab,
    workbook_rows,
)


def test_the_example_has_its_totals_workbook_measured_accuracy_and_pupils(page, http):
    served = http.post("/budget/classify?format=json", content=EXAMPLE.read_bytes()).json()
    lines = csv_rows(EXAMPLE.read_bytes())

    button(page, "Try the example").click()

    total = sum(float(line["Amount"]) for line in lines)
    expect(page.locator("#total")).to_have_text(f"${total:,.2f}")
    for label, name in [("Function", "Teacher Compensation"), ("Object_Type", "Benefits")]:
        page.get_by_label("Classes of").select_option(label)
        (entry,) = (entry for entry in served["totals"][label] if entry["class"] == name)
        assert amount_of(page, name) == pytest.approx(entry["amount"], abs=0.5)
    expect(page.get_by_label("Classes of").locator("option")).to_have_count(9)

    rows = workbook_rows(download(page, "Download workbook"))
    assert [row["Account"] for row in rows] == [line["Account"] for line in lines]
    assert rows[0]["Function (predicted)"] == "Teacher Compensation"

    accuracy = http.get("/models").json()["budget"]["scores"]["accuracy"]
    expect(page.get_by_role("note")).to_contain_text("best guess")
    expect(page.get_by_role("note")).to_contain_text(f"{accuracy:.0%} of its labels")

    tab(page, "Compare").click()
    expect(page.locator(".group-totals")).to_contain_text("820 pupils")
    page.get_by_role("checkbox", name="Cedar Middle").uncheck()
    expect(page.locator(".verdict")).to_contain_text("a pupil")


def test_a_bar_is_the_sum_of_the_lines_under_it(page):
    button(page, "Try the example").click()
    for name in ["Teacher Compensation", "Instructional Materials & Supplies", "Non-Operating"]:
        bar(page, name).click()
        page.locator(".lines-total").wait_for()
        *shown, whole = map(dollars, page.locator(".line-amount b").all())
        assert sum(shown) == pytest.approx(whole, abs=0.005)
        assert whole == pytest.approx(amount_of(page, name), abs=0.5)
        bar(page, name).click()


def test_a_bar_holds_only_its_own_files_lines(page):
    drop(page, {"a.csv": LEDGER, "a.tsv": "Account\tAmount\nBus driver overtime\t70\n"})
    bar(page, "Student Transportation").click()
    expect(page.locator(".lines-total")).to_contain_text("$30,000.00")
    page.get_by_role("button", name="a.tsv", exact=True).click()
    expect_total(page, "$70.00")
    bar(page, "Student Transportation").click()
    expect(page.locator(".lines-total")).to_contain_text("$70.00")


def test_a_bar_opens_to_its_lines_and_their_reasons(page):
    drop(page, {"a.csv": LEDGER + "".join(f"Elm,Textbooks vol {n},{n}\n" for n in range(21))})
    bar(page, "Instructional Materials & Supplies").click()

    line = page.locator(".line").filter(has_text="Birch · Textbooks")
    expect(line).to_contain_text("$5,000.00")
    expect(line.locator("mark").first).to_contain_text("textbook")
    expect(page.locator("li.line")).to_have_count(8)
    button(page, "Show more").click()
    expect(page.locator(".line").filter(has_text="Textbooks")).to_have_count(22)  # None of $0.


def test_markup_in_cells_headers_and_names_stays_text(page):
    ledger = LEDGER.replace("Alder", HOSTILE).replace("Account", f"Account {HOSTILE}")
    drop(page, {f"{HOSTILE}.csv": ledger.replace("Zorblat plinth", f"Textbooks {HOSTILE}")})
    images = page.locator("main img, dialog img")

    expect(page.locator("#files")).to_contain_text(HOSTILE)
    bar(page, "Instructional Materials & Supplies").click()
    expect(page.locator(".line").first).to_contain_text(f"Textbooks {HOSTILE}")
    tab(page, "Compare").click()
    expect(page.locator(".verdict")).to_contain_text(HOSTILE)
    tab(page, "Review").click()
    expect(page.locator(".cells")).to_contain_text(f"Account {HOSTILE}")
    rows = csv_rows(download(page, "Download as CSV"))
    assert rows[2][f"Account {HOSTILE}"] == f"Textbooks {HOSTILE}"
    tab(page, "How it was read").click()
    expect(page.locator(".preview")).to_contain_text(HOSTILE)
    expect(images).to_have_count(0)


def test_euros_are_not_shown_as_dollars(page):
    drop(page, {"a.csv": "School;Account;Amount\nA;Textbooks;1.234,50 €\nB;Fuel;2.500,00 €\n"})
    expect_total(page, "€3,734.50")
    tab(page, "Compare").click()
    expect(page.locator(".verdict")).to_contain_text("€")
    assert "$" not in page.locator("#ledger").inner_text()


def test_a_file_without_amounts_is_still_labelled(page):
    drop(page, {"a.csv": "Job title\nBus driver\nSchool nurse\n"})
    expect(page.locator("#spending")).to_contain_text("nothing to add up")
    rows = csv_rows(download(page, "Download as CSV"))
    assert rows[0]["Function (predicted)"] == "Student Transportation"


def test_a_line_is_labelled_as_it_is_typed_and_nonsense_decides_nothing(page):
    likeliest = page.locator(".odds li").first
    page.get_by_role("textbox", name="Try one line").press_sequentially("Bus driver")
    expect(likeliest).to_contain_text("Student Transportation")
    page.get_by_role("textbox", name="Try one line").fill("Electricity")
    expect(likeliest).to_contain_text("Utilities")
    expect(page.locator(".odds section")).to_have_count(9)

    page.get_by_role("textbox", name="Try one line").fill("xqzt blorf")
    expect(page.locator("#line-result")).to_contain_text("knows none of these words")
    expect(page.locator(".odds mark")).to_have_count(0)


def test_a_large_real_district_shows_its_known_total(page, data):
    choose(page, "Choose files", data / "districts" / "chicago_positions_2019.csv")
    answer_questions(page, "FTE Annual Salary")
    expect(page.locator("#summary h1")).to_have_text("$2,504,773,201.00 in 39,181 lines")
