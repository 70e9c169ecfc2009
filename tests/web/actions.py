"""What a person does on the page."""

import base64
import csv
import io
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "app/inkledger/web/examples/ledger.csv"
HOSTILE = "<img src=x onerror=alert(1)>"
LEDGER = """School,Account,Amount
Alder,Textbooks,4000
Alder,Bus driver salary,30000
Alder,Zorblat plinth,900000
Birch,Textbooks,5000
Birch,Electricity,12000
Birch,Classroom teacher salary,60000
"""
OFFLINE = "net::ERR_INTERNET_DISCONNECTED"

TRANSFER = """files => {
    const transfer = new DataTransfer();
    for (const [name, type, content] of files) {
        const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
        transfer.items.add(new File([bytes], name, { type }));
    }
    return transfer;
}"""


def button(page, name):
    return page.get_by_role("button", name=name)


def tab(page, name):
    return page.get_by_role("tab", name=name)


def bar(page, name):
    return page.locator(".bar:visible").filter(has=page.get_by_text(name, exact=True))


def transfer_of(page, files):
    def part(name, content):
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        return [name, "image/png" if name.endswith(".png") else "", encoded.decode()]

    return page.evaluate_handle(TRANSFER, [part(*file) for file in files.items()])


def drop(page, files):
    """Drop a mapping of names to contents."""
    page.dispatch_event("body", "drop", {"dataTransfer": transfer_of(page, files)})


def paste(page, files):
    transfer_of(page, files).evaluate(
        "clipboardData => dispatchEvent(new ClipboardEvent('paste', { clipboardData }))"
    )


def choose(page, button_name, paths):
    with page.expect_file_chooser() as chooser:
        button(page, button_name).click()
    chooser.value.set_files(paths)


def answer_questions(page, *answers):
    for answer in answers:
        page.locator("#questions").get_by_label(answer, exact=True).check()
    button(page, "Continue").click()


def expect_total(page, total):
    expect(page.locator("#total")).to_have_text(total)
    expect(page.locator("#summary")).to_have_attribute("aria-busy", "false")


def relabel(page, name):
    """Give the line in the open form a class of Function, and save it."""
    page.get_by_role("dialog").get_by_label("Any class of Function").select_option(name)
    button(page, "Save").click()


def download(page, button_name):
    with page.expect_download() as started:
        button(page, button_name).click()
    return started.value.path().read_bytes()


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def workbook_rows(content):
    header, *rows = openpyxl.load_workbook(io.BytesIO(content))["Lines"].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def answer_zorblat(page):
    """Say that LEDGER's largest and least known line is for insurance."""
    tab(page, "Review").click()
    expect(page.locator(".cells")).to_contain_text("Zorblat plinth")
    page.get_by_label("Any class of Function").select_option("Insurance")
    button(page, "Accept").click()
    expect(page.locator("#review-count")).to_contain_text("1 line answered")


def answers_in(page):
    rows = csv_rows(download(page, "Download as CSV"))
    return {row["Account"]: row["Function (answer)"] for row in rows if row["Function (answer)"]}


def dollars(element):
    return float(
        element.inner_text().replace("$", "").replace(",", "").replace("\N{MINUS SIGN}", "-")
    )


def amount_of(page, name):
    return dollars(bar(page, name).locator(".bar-amount"))
