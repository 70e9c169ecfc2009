"""Prints invented ledgers in random styles."""

import random
from types import SimpleNamespace

from tests.tables.files import as_csv, as_xlsx

SCHOOLS = ["Alder High", "Birch Elementary", "Cedar Middle", "District Office", "Élm Academy"]
DEPARTMENTS = ["Instruction", "Special Education", "Transportation", "Food Service", "Library"]
ACCOUNTS = [
    *("Teacher salaries", "Health insurance", "Textbooks", "Travel, in state", "Electricity"),
    *("Total Quality Training", "All Day Kindergarten", "Postage", "Summer school", "Substitutes"),
]
REVENUE = [("", "Local levy", 250_100.25, 240_900.5), ("", "Lunch money", 9_100.5, 8_000)]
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
        groups=rng.choice(["every row", "first row", "headings", "outline", "captions", "parents"]),
        totals=rng.choice([None, "", *LABELS]),
        label_in=rng.choice(["group", "first", "account"]),
        grand=rng.choice([None, *GRAND_LABELS]),
        numbers=rng.choice(list(NUMBERS)),
        workbook=rng.random() < 0.3,
        page=rng.choice([None, None, 9, 20]),
        revenue=rng.choice([None, None, "first", "last"]),
        sign=rng.choice([1, 1, 1, -1]),
        **{name: coin() for name in ("codes", "titles", "two_rows", "gaps", "footer", "ragged")},
    )
    style.sheets = style.workbook and coin()
    if style.groups == "parents":
        style.totals = None
    return style


def printed(ledger, style):
    """The rows of each sheet."""
    names = [] if style.groups in ("headings", "captions", "parents") else ["School", "Department"]
    width = len(names) + style.codes + 1
    names += ["Code"] * style.codes + ["Description"]
    top = [["Riverbend School District"], ["Expenditure report"], []] if style.titles else []
    if style.two_rows:
        top += [[""] * width + ["2024-25", ""], [*names, "Budget", "Actual"]]
    else:
        top += [[*names, "2024-25 Budget", "2024-25 Actual"]]

    def write(figure):
        figure = figure * style.sign or 0
        return figure if style.workbook else NUMBERS[style.numbers](figure)

    def lone(text, position):
        return [text if index == position else "" for index in range(width)]

    def total(label, depth, lines):
        position = {"group": depth * (width > 2), "first": 0, "account": width - 1}[style.label_in]
        sums = [write(round(sum(line[i] for line in lines), 2)) for i in (2, 3)]
        return [lone(label, position) + sums] + [[]] * style.gaps

    def heading(key, name, depth, lines):
        if style.groups == "parents":
            return total(name, depth, lines)[:1]
        if style.groups in ("every row", "first row"):
            return []
        text = f"{key}: {name}" if style.groups == "captions" else name
        return [lone(text, depth if style.groups == "outline" else 0)]

    sheets, everything = {}, []
    for school, departments in ledger.items():
        rows = sheets.setdefault(school if style.sheets else "Report", [])
        rows += heading("School", school, 0, [a for each in departments.values() for a in each])
        start = len(everything)
        for department, lines in departments.items():
            rows += heading("Department", department, 1, lines)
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
    if style.revenue:
        blanks = [""] * (width - 1)
        earned = [[*blanks, name, write(a), write(b)] for _, name, a, b in REVENUE]
        earned = [lone("REVENUES", 0), *earned, *total("Total Revenues", 0, REVENUE)]
        if style.sheets:
            sheets["Revenue"] = earned
        elif style.revenue == "first":
            rows[:0] = [*earned, lone("EXPENDITURES", 0)]
        else:
            rows += earned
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
