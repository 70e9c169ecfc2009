"""One ledger, printed in many ways, is read right or asked about, and never read wrong."""

import random

from inkledger.errors import InputError
from tests.ledger.reading.helpers import amounts, opened, read
from tests.ledger.reading.layouts import ACCOUNTS, SCHOOLS, report
from tests.tables.files import as_csv

LAYOUTS = 100


def outcome(seed):
    ledger, style, content = report(seed)
    lines = [
        (school, budget)
        for school, departments in ledger.items()
        for accounts in departments.values()
        for _, _, budget, _ in accounts
    ]
    try:
        found = read(content, amount="2024-25 Budget")
    except InputError as error:
        return "asked" if error.questions else f"seed {seed}: {error}"
    if (found.lines["cents"] / 100).round(2).to_list() != [budget for _, budget in lines]:
        return f"seed {seed}: wrong lines in {style}"
    # A line may be left with no school, but never with another's.
    for (school, _), cells in zip(lines, found.cells.rows(), strict=True):
        if set(cells) & set(SCHOOLS) - {school}:
            return f"seed {seed}: wrong school in {style}"
    return "right"


def test_a_printed_report_gives_back_its_lines_or_asks():
    outcomes = list(map(outcome, [*range(LAYOUTS - 1), 2015]))
    assert set(outcomes) <= {"right", "asked"}
    assert outcomes.count("asked") < LAYOUTS / 10


def plain_list(seed):
    rng = random.Random(seed)
    header = rng.choice([["Description"], ["School", "Description", "Position"]])
    choices = {"School": SCHOOLS, "Description": ACCOUNTS, "Position": ["Teacher", "Aide", ""]}
    rows = [
        [*(rng.choice(choices[name]) for name in header), rng.randint(1, 12) * 500]
        for _ in range(rng.randint(2, 40))
    ]
    try:
        is_whole = amounts(as_csv([[*header, "Amount"], *rows])) == [row[-1] for row in rows]
    except InputError as error:
        return "asked" if error.questions else f"seed {seed}: {error}"
    return "right" if is_whole else f"seed {seed}: lost a line"


def test_a_plain_list_of_round_amounts_loses_no_line():
    outcomes = list(map(plain_list, range(50)))
    assert set(outcomes) <= {"right", "asked"}
    assert outcomes.count("asked") < 5


def jumbled(seed):
    rng = random.Random(seed)
    cells = ["", "", "", "Total", "Amount", "Fund: A", "Books", "1", "2", "3.5", "1,234", "-"]
    cells += ["2024", "Page 1", "=SUM(A1:A2)", "Use (answer)", "(4)", "1e999", "Section", "é"]
    cells += ["Revenue", "^a.*$", "*", "Debit", "Credit", "Year"]
    width = rng.randint(1, 5)
    rows = [rng.choices(cells, k=rng.randint(1, width)) for _ in range(rng.randint(1, 12))]
    try:
        file = opened(as_csv(rows))
        ledger = file.read_all()
        file.periods()
    except InputError:
        return False
    read_rows = {*ledger.lines["row"], *ledger.left_out["row"], *ledger.plan.sheets[0].header}
    assert ledger.plan.wide or len(read_rows) == sum(map(any, rows))
    return True


def test_jumbled_cells_are_read_or_refused_and_no_row_goes_uncounted():
    assert sum(map(jumbled, range(100))) > 10
