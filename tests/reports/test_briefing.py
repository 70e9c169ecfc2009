import re

import pytest

from inkledger.ledger.shapes import Answer
from inkledger.reports.briefing import briefing
from tests.ledger.ledgers import BOOKS, LEDGER, PUPILS, changed, compared
from tests.web.browser import NO_BROWSER, chromium, find_chromium

LONG = "The Consolidated Middle and Senior High School of the Western Valley Number"
CROWDED = "Year,School,Account,Amount\n" + "".join(
    f"{year},{LONG} {school},{account} for {LONG},{(year - 2000 + school) ** 3 * 10 + index}.25\n"
    for year in (2024, 2025, 2026)
    for school in range(60)
    for index, account in enumerate(
        ["Textbooks", "Bus fuel", "Electricity", "Teachers", "Food", "Dues"]
    )
)


@pytest.fixture(scope="module")
def page():
    if not find_chromium():
        pytest.skip(NO_BROWSER)
    with chromium() as browser:
        yield browser.new_page()


def pages(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def results(model):
    schools = {"by": ["School"], "counts": PUPILS}
    two = {**schools, "group": ["Alder High", "Birch High"]}
    crowded = {"by": ["School"], "text": ["Account"]}
    crowded["counts"] = "".join(f"{LONG} {school},{100 + school}\n" for school in range(55))
    return [
        compared(model, LEDGER),
        compared(model, LEDGER, **two),
        compared(model, LEDGER, **two, matching="textbook"),
        compared(model, LEDGER, **schools, subject=BOOKS),
        compared(model, LEDGER, **schools, matching="zeppelin"),
        compared(model, CROWDED, **crowded, year="2026"),
        changed(model, CROWDED, **crowded, before="2024", after="2026"),
    ]


def test_the_briefing_prints_on_one_page_and_the_detail_follows(budget_model, page):
    for result in results(budget_model):
        page.set_content(briefing(result))
        first = page.inner_text("#briefing")
        assert (result.verdict or "No line matches") in first
        assert all(heading in first for heading in ("Read:", "Left out", "by an account code"))
        assert pages(page, "Letter") > 1
        page.evaluate("document.getElementById('detail').remove()")
        assert (pages(page, "Letter"), pages(page, "A4")) == (1, 1), first


def test_the_footnote_says_what_was_left_out_and_what_settled_the_classes(budget_model, page):
    ledger = (
        "Type,Account,Amount\nRevenue,Taxes,900\nExpense,Counsel,300\nExpense,Textbooks,50.25\n"
    )
    answers = [Answer(1, {"Function": "Legal"})]
    page.set_content(briefing(compared(budget_model, ledger, answers=answers)))
    footnote = page.inner_text("#briefing footer")
    assert "2 lines adding up to $350.25" in footnote
    assert "1 revenue row ($900)" in footnote
    assert "$300 by a person's answer; $50.25 by the model" in footnote


def test_rows_that_both_sides_of_a_file_leave_out_are_counted_once(budget_model):
    ledger = "Account,Budget,Actual\nTextbooks,100.50,250\nFuel,900,400\nTotal,1000.50,650\n"
    assert "of Actual:</strong> 1 total row ($650)" in briefing(changed(budget_model, ledger))


def test_a_chart_of_large_sums_shows_no_cents(budget_model):
    ledger = "Account,Budget,Actual\nTextbooks,100.00,25100.25\nElectricity,900.00,400.00\n"
    assert ">+$25,000</text>" in briefing(changed(budget_model, ledger))
