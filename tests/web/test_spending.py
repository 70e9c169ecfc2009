import pytest
from playwright.sync_api import expect

from tests.web.actions import (
    EXAMPLE,
    HOSTILE,
    LEDGER,
    amount_of,
    bar,
    button,
    choose,
    choose_amount,
    csv_rows,
    download,
    drop,
    tab,
    workbook_rows,
)


def test_the_example_goes_from_a_click_to_a_workbook(page, http):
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


def test_the_starter_is_named_with_its_measured_accuracy(page, http):
    accuracy = http.get("/models").json()["budget"]["scores"]["accuracy"]
    drop(page, {"a.csv": LEDGER})
    expect(page.get_by_role("note")).to_contain_text("starter model")
    expect(page.get_by_role("note")).to_contain_text(f"{accuracy:.0%} of its labels")


def test_a_bar_opens_to_its_lines_and_their_reasons(page):
    drop(page, {"a.csv": LEDGER + "".join(f"Elm,Textbooks vol {n},{n}\n" for n in range(1, 21))})
    bar(page, "Instructional Materials & Supplies").click()

    line = page.locator(".line").filter(has_text="Birch · Textbooks")
    expect(line).to_contain_text("of $5,000")
    expect(line.locator("mark").first).to_contain_text("textbook")
    expect(page.locator(".line")).to_have_count(8)
    button(page, "Show more").click()
    expect(page.locator(".line").filter(has_text="Textbooks")).to_have_count(22)


def test_markup_in_cells_headers_and_names_stays_text(page):
    ledger = LEDGER.replace("Alder", HOSTILE).replace("Account", f"Account {HOSTILE}")
    drop(page, {f"{HOSTILE}.csv": ledger.replace("Zorblat levy", f"Textbooks {HOSTILE}")})
    images = page.locator("main img, dialog img")

    expect(page.locator("#files")).to_contain_text(HOSTILE)
    bar(page, "Instructional Materials & Supplies").click()
    expect(page.locator(".line").first).to_contain_text(f"Textbooks {HOSTILE}")
    tab(page, "Compare").click()
    expect(page.locator(".verdict")).to_contain_text(HOSTILE)
    tab(page, "Review").click()
    expect(page.locator(".wording")).to_contain_text(f"Account {HOSTILE}")
    rows = csv_rows(download(page, "Download as CSV"))
    assert rows[2][f"Account {HOSTILE}"] == f"Textbooks {HOSTILE}"
    button(page, "Change columns").click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    expect(images).to_have_count(0)


def test_an_unclear_amount_is_asked_for_and_can_be_changed(visit, server):
    page = visit(server.url, expects=[422])
    drop(
        page, {"a.csv": "Account,Fund,2023 Actual,2024 Budget\nBooks,Gifts,10,200\nFuel,Main,5,100"}
    )
    choose_amount(page, "2024 Budget")
    expect(page.locator("#total")).to_have_text("$300.00")

    button(page, "Change columns").click()
    page.get_by_role("group", name="holds the amount").get_by_label("2023 Actual").check()
    page.get_by_role("group", name="describe each line").get_by_label("Fund").uncheck()
    button(page, "Apply").click()
    expect(page.locator("#total")).to_have_text("$315.00")
    expect(page.locator(".facts")).not_to_contain_text("Fund")

    page.reload()
    expect(page.locator("#total")).to_have_text("$315.00")


def test_an_unclear_decimal_mark_is_asked_for(visit, server):
    page = visit(server.url, expects=[422])
    drop(page, {"a.csv": "Account;Amount\nBooks;1.234\nFuel;2.500\n"})
    page.get_by_label("A comma").check()
    expect(page.locator("#ledger-state")).not_to_contain_text("--decimal")
    button(page, "Continue").click()
    expect(page.locator("#total")).to_have_text("$3,734.00")


def test_a_file_without_amounts_is_still_labelled(page):
    drop(page, {"a.csv": "Job title\nBus driver\nSchool nurse\n"})
    expect(page.locator("#spending")).to_contain_text("nothing to add up")
    rows = csv_rows(download(page, "Download as CSV"))
    assert rows[0]["Function (predicted)"] == "Student Transportation"


def test_a_typed_line_is_labelled_as_it_is_typed(page):
    likeliest = page.locator(".odds li").first
    page.get_by_role("textbox", name="Try one line").press_sequentially("Bus driver")
    expect(likeliest).to_contain_text("Student Transportation")
    page.get_by_role("textbox", name="Try one line").fill("Electricity")
    expect(likeliest).to_contain_text("Utilities")
    expect(page.locator(".odds section")).to_have_count(9)


@pytest.mark.parametrize(
    ("name", "amount", "heading"),
    [
        ("dayton_2024_report.xlsx", "2024-2025 Proposed", "$24,989,942.26 in 2,227 lines"),
        ("chicago_positions_2019.csv", "FTE Annual Salary", "$2,504,773,201.00 in 39,181 lines"),
    ],
)
def test_a_real_district_shows_its_known_total(visit, server, data, name, amount, heading):
    page = visit(server.url, expects=[422])
    choose(page, "Choose files", data / "districts" / name)
    choose_amount(page, amount)
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
