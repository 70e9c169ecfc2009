"""Prints invented ledgers in random styles, and expects to read the same lines back."""

import random
from types import SimpleNamespace

import pytest

from inkledger.errors import InputError
from inkledger.ledger.reading.columns import choose_columns
from inkledger.ledger.reading.reader import read_table
from inkledger.ledger.reading.rows import line_amounts
from tests.ledger.tables import as_csv, as_xlsx

SCHOOLS = ["Alder High", "Birch Elementary", "Cedar Middle", "District Office", "Élm Academy"]
DEPARTMENTS = ["Instruction", "Special Education", "Transportation", "Food Service", "Library"]
ACCOUNTS = [
    *("Teacher salaries", "Health insurance", "Textbooks", "Travel, in state", "Electricity"),
    *("Total Quality Training", "All Day Kindergarten", "Postage", "Summer school", "Substitutes"),
]
LABELS = ["Total", "Subtotal", "Total {}", "{} Total", "{} - Total", "TOTAL FOR {}", "  Total {}:"]
GRAND_LABELS = ["Grand Total", "TOTAL", "Total Expenditures", "Report Total:", ""]
NUMBERS = {
    "plain": lambda x: f"{x:.2f}",
    "dollars": lambda x: f"${x:,.2f}" if x >= 0 else f"(${-x:,.2f})",
    "trailing": lambda x: f"{x:,.2f}" if x >= 0 else f"{-x:,.2f}-",
    "german": lambda x: f"{x:,.2f} €".translate(str.maketrans(",.", ".,")),
}


def invent(rng):
    """The lines of each department of each school: a code, an account and two amounts."""
    step = rng.choice([0.01, 0.01, 1, 50])

    def amount():
        sign = rng.choices([1, -1, 0], [30, 1, 2])[0]
        return round(sign * round(rng.uniform(100, 90_000) / step) * step, 2)

    return {
        school: {
            department: [
                (f"0{110 + 10 * ACCOUNTS.index(account)}", account, amount(), amount())
                for account in rng.sample(ACCOUNTS, rng.randint(1, 6))
            ]
            for department in rng.sample(DEPARTMENTS, rng.randint(2, 4))
        }
        for school in rng.sample(SCHOOLS, rng.randint(2, 4))
    }


def choose_style(rng):
    def coin():
        return rng.random() < 0.5

    style = SimpleNamespace(
        groups=rng.choice(["every row", "first row", "headings", "outline", "captions"]),
        totals=rng.choice([None, "", *LABELS]),
        label_in=rng.choice(["group", "first", "account"]),
        grand=rng.choice([None, *GRAND_LABELS]),
        numbers=rng.choice(list(NUMBERS)),
        workbook=rng.random() < 0.3,
        page=rng.choice([None, None, 9, 20]),
        **{name: coin() for name in ("codes", "titles", "two_rows", "gaps", "footer", "ragged")},
    )
    style.sheets = style.workbook and coin()
    return style


def printed(ledger, style):
    """The rows of each sheet."""
    names = [] if style.groups in ("headings", "captions") else ["School", "Department"]
    width = len(names) + style.codes + 1
    names += ["Code"] * style.codes + ["Description"]
    write = (lambda x: x) if style.workbook else NUMBERS[style.numbers]
    top = [["Riverbend School District"], ["Expenditure report"], []] if style.titles else []
    if style.two_rows:
        top += [[""] * width + ["2024-25", ""], [*names, "Budget", "Actual"]]
    else:
        top += [[*names, "2024-25 Budget", "2024-25 Actual"]]

    def lone(text, position):
        return [text if index == position else "" for index in range(width)]

    def total(label, depth, lines):
        position = {"group": depth * (width > 2), "first": 0, "account": width - 1}[style.label_in]
        sums = [write(round(sum(line[i] for line in lines), 2)) for i in (2, 3)]
        return [lone(label, position) + sums] + [[]] * style.gaps

    def heading(key, name, depth):
        if style.groups in ("every row", "first row"):
            return []
        text = f"{key}: {name}" if style.groups == "captions" else name
        return [lone(text, depth if style.groups == "outline" else 0)]

    sheets, everything = {}, []
    for school, departments in ledger.items():
        rows = sheets.setdefault(school if style.sheets else "Report", [])
        rows += heading("School", school, 0)
        start = len(everything)
        for department, lines in departments.items():
            rows += heading("Department", department, 1)
            for index, (code, account, budget, actual) in enumerate(lines):
                groups = {
                    "every row": [school, department],
                    "first row": [school * (len(everything) == start), department * (index == 0)],
                    "outline": ["", ""],
                }.get(style.groups, [])
                rows.append([*groups, *[code] * style.codes, account, write(budget), write(actual)])
                everything.append(lines[index])
            if style.totals is not None:
                rows += total(style.totals.format(department), 1, lines)
        if style.totals is not None:
            rows += total(style.totals.format(school), 0, everything[start:])
    if style.grand is not None:
        rows += total(style.grand, 0, everything)
    return {name: paged(rows, top, width + 2, style) for name, rows in sheets.items()}


def paged(rows, top, width, style):
    size = style.page or len(rows)
    pages = []
    for number, start in enumerate(range(0, len(rows), size), 1):
        pages += top + rows[start : start + size]
        pages += [[], ["Printed 05/13/2024", "", f"Page {number}"]] * style.footer
    return pages if style.ragged else [row + [""] * (width - len(row)) for row in pages]


def report(seed):
    rng = random.Random(seed)
    ledger, style = invent(rng), choose_style(rng)
    sheets = printed(ledger, style)
    delimiter = rng.choice(";\t" if style.numbers == "german" else ",;\t")
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    content = as_xlsx(sheets) if style.workbook else as_csv(sheets["Report"], delimiter, encoding)
    return ledger, style, content


@pytest.mark.parametrize("seed", range(300))
def test_a_printed_report_gives_back_its_lines(seed):
    ledger, style, content = report(seed)
    lines = [
        ({school, department, account}, budget)
        for school, departments in ledger.items()
        for department, accounts in departments.items()
        for _, account, budget, _ in accounts
    ]
    table = read_table(content)
    columns = choose_columns(table, amount=["2024-25 Budget"])
    said = zip(*(table.columns[header] for header in columns.text), strict=True)
    found = zip(map(set, said), line_amounts(table, columns).tolist(), strict=True)
    assert list(found) == lines, style


@pytest.mark.parametrize("seed", range(150))
def test_a_plain_list_of_round_amounts_loses_no_line(seed):
    rng = random.Random(seed)
    header = rng.choice([["Description"], ["School", "Description", "Position"]])
    choices = {"School": SCHOOLS, "Description": ACCOUNTS, "Position": ["Teacher", "Aide", ""]}
    rows = [
        [*(rng.choice(choices[name]) for name in header), str(rng.randint(1, 12) * 500)]
        for _ in range(rng.randint(2, 40))
    ]
    table = read_table(as_csv([[*header, "Amount"], *rows]))
    assert list(map(list, zip(*table.columns.values(), strict=True))) == rows


def test_most_jumbled_cells_are_read_and_no_row_goes_uncounted():
    assert sum(map(is_read_whole, range(300))) > 100


def is_read_whole(seed):
    rng = random.Random(seed)
    cells = ["", "", "", "Total", "Amount", "Fund: A", "Books", "1", "2", "3.5", "1,234", "-"]
    cells += ["2024", "Page 1", "=SUM(A1:A2)", "Use (answer)", "(4)", "1e999", "Section", "é"]
    width = rng.randint(1, 5)
    rows = [rng.choices(cells, k=rng.randint(1, width)) for _ in range(rng.randint(1, 12))]
    try:
        table = read_table(as_csv(rows))
        line_amounts(table, choose_columns(table, need_amount=False))
    except InputError:
        return False
    header_rows = sum(map(any, rows)) - len(table) - len(table.set_aside)
    assert 0 <= header_rows <= 4
    return True
