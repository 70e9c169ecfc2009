import hashlib
import io
import json

import openpyxl
import pytest

from inkledger.budget.taxonomy import CLASSES
from tests.ledger.ledgers import BOOKS, LEDGER, PUPILS, rows_in

CONTENT = LEDGER.read_bytes()
FILES = {"files": ("ledger.csv", CONTENT)}
YEARS = b"""Year,School,Account,Amount
2025,Alder,Textbooks,40
2025,Birch,Dues,7
2026,Alder,Textbooks,55
2026,Birch,Dues,9
"""


def post(http, route, files=FILES, data=None, **params):
    response = http.post(f"/budget/{route}", files=files, data=data, params=params)
    assert response.status_code == 200, response.text
    return response


def answers(line, **labels):
    return {"answers": json.dumps([{"file": "ledger.csv", "line": line, "labels": labels}])}


def test_classify_gives_the_commands_file_for_either_kind_of_body(http, cli, tmp_path):
    cli("classify", LEDGER, "--review", 7, "-o", tmp_path / "out.csv")
    response = post(http, "classify", review=7)
    assert response.content == (tmp_path / "out.csv").read_bytes()
    assert response.headers["content-disposition"].endswith("ledger-classified.csv")
    assert response.headers["x-lines-read"] == "131"
    assert http.post("/budget/classify?review=7", content=CONTENT).content == response.content
    assert post(http, "classify", data={"review": 7, "amount": ""}).content == response.content


def test_compare_gives_the_commands_results(http, cli):
    options = ("compare", LEDGER, "--by", "School", "--matching", "textbook", "--pupils", PUPILS)
    files = FILES | {"pupils": ("pupils.csv", PUPILS.read_bytes())}
    form = {"by": "School", "matching": "textbook"}
    assert post(http, "compare", files, form).json() == json.loads(
        cli(*options, "--format", "json").stdout
    )
    as_csv = http.post("/budget/compare", files=files, params=form, headers={"Accept": "text/csv"})
    assert as_csv.text == cli(*options, "--format", "csv").stdout


def test_the_overview_has_columns_totals_and_lines_to_review(http):
    overview = post(http, "classify", format="json", review=5).json()
    assert overview["file"]["columns"]["amount"] == ["Amount"]
    assert "School" in overview["file"]["columns"]["group_candidates"]
    assert list(overview["totals"]) == list(overview["classes"]) == list(CLASSES)
    for entries in overview["totals"].values():
        assert round(sum(entry["amount"] for entry in entries), 2) == 14_695_236.76
    written = rows_in(post(http, "classify", review=5).text)
    for rank, line in enumerate(overview["review"], 1):
        row = written[line["line"] - 1]
        assert (row["Review order"], row["Account"]) == (str(rank), line["text"][3])
        assert row["Function (predicted)"] == line["labels"]["Function"]["class"]
    assert rank == 5


def test_a_classs_lines_come_in_pages_with_their_reasons(http):
    page = post(http, "lines", **{"class": "utilities"}, limit=3).json()
    first = page["lines"][0]
    assert first["text"][:4] == ["Alder High", "General Fund", "Building Operations", "Electricity"]
    assert "electricity" in first["labels"]["Function"]["why"]
    assert first["expected"] == first["amount"]
    later = post(http, "lines", **{"class": "Utilities"}, limit=1, offset=2).json()
    assert (later["count"], later["lines"]) == (page["count"], page["lines"][2:])
    assert post(http, "lines").json()["class"] == "Teacher Compensation"
    assert post(http, "lines", matching="zeppelin").json()["lines"] == []
    narrowed = {"class": BOOKS, "by": "School", "group": "Cedar Middle", "matching": "textbook"}
    assert [line["amount"] for line in post(http, "lines", **narrowed).json()["lines"]] == [23150]


def test_answers_beside_the_file_reach_the_totals_the_workbook_and_next_year(http):
    given = answers(1, Function="Legal")
    overview = post(http, "classify", data=given, format="json").json()
    legal = next(entry for entry in overview["totals"]["Function"] if entry["class"] == "Legal")
    assert legal["low"] >= 1_983_982 - 1316  # The ledger has one credit.
    assert 1 not in [line["line"] for line in overview["review"]]

    workbook = post(http, "classify", data=given, format="xlsx").content
    header, first, *_ = openpyxl.load_workbook(io.BytesIO(workbook))["Lines"].values
    assert first[header.index("Function (answer)")] == "Legal"
    resumed = post(http, "classify", {"files": ("w.xlsx", workbook)}, format="json").json()
    assert (resumed["file"]["classified"], resumed["file"]["answered"]) == (True, 1)
    assert resumed["totals"] == overview["totals"]

    both = FILES | {"answers_from": ("w.xlsx", workbook)}
    assert post(http, "classify", both, format="json").json()["file"]["carried"] == 1
    assert post(http, "classify", format="json").json()["file"]["answered"] == 0


def test_a_files_text_stays_text_in_the_report_and_the_headers(http):
    ledger = b"School,Account,Amount\n<b>A$x$,<script>Textbooks,5\nB,Textbooks,7\n"
    response = http.post(
        "/budget/compare",
        content=ledger,
        params={"by": "School", "matching": "textbook", "format": "html", "name": 'a"\r\nb.csv'},
    )
    assert "&lt;script&gt;Textbooks" in response.text
    assert "<b>" not in response.text
    assert response.headers["content-disposition"] == (
        "attachment; filename=\"a___b-compared.html\"; filename*=UTF-8''a%22%0D%0Ab-compared.html"
    )


def test_changes_gives_the_commands_results_in_the_form_that_is_accepted(http, cli, tmp_path):
    (tmp_path / "years.csv").write_bytes(YEARS)
    printed = cli("changes", tmp_path / "years.csv", "--by", "School", "--format", "csv").stdout
    assert printed.splitlines()[1].startswith(f"Alder,{BOOKS},40.00,55.00,15.00")

    def accepted(route, kind, **params):
        headers, params = {"Accept": kind}, {"by": "School", **params}
        return http.post(f"/budget/{route}", content=YEARS, params=params, headers=headers).text

    assert accepted("changes", "text/csv") == printed
    assert "How did spending change from 2025 to 2026?" in accepted("changes", "text/html")
    assert "Who spends more in all: Alder or Birch?" in accepted("compare", "text/html", year=2026)


def test_a_file_is_previewed_with_its_questions_and_each_file_has_its_own_options(http):
    files = [("files", ("years.csv", YEARS)), ("files", ("ledger.csv", CONTENT))]
    unsettled, settled = post(http, "plan", files).json()["files"]
    assert [(one["option"], one["file"]) for one in unsettled["questions"]] == [
        ("--year", "years.csv")
    ]
    assert (unsettled["reconciliation"], unsettled["periods"]) == (None, ["2025", "2026"])
    assert unsettled["rows"][1]["cells"] == ["2025", "Alder", "Textbooks", "40"]
    assert (settled["questions"], settled["reconciliation"]["spending"]) == ([], 14_695_236.76)
    refusal = http.post("/budget/compare", files=files).json()["error"]
    assert refusal["questions"] == unsettled["questions"]

    own = {"years.csv": {"year": "2026"}, "ledger.csv": {"where": ["Account=TXTBKS"]}}
    options = {"options": json.dumps(own)}
    groups = post(http, "compare", files, options).json()["groups"]
    spelt = sum(
        float(row["Amount"]) for row in rows_in(CONTENT.decode()) if row["Account"] == "TXTBKS"
    )
    assert [group["total"] for group in groups] == [64, spelt]
    overview = post(http, "classify", files, options, format="json", file="ledger.csv").json()
    assert sum(bar["amount"] for bar in overview["totals"]["Use"]) == spelt
    written = post(http, "classify", files, options, file="ledger.csv")
    assert [float(row["Amount"]) for row in rows_in(written.text)] == [spelt]
    assert written.headers["content-disposition"].endswith("ledger-classified.csv")
    left = post(http, "left-out", files, options, file="years.csv", limit=1).json()
    assert (left["count"], left["total"], left["rows"][0]["row"]) == (2, 47, 2)


def test_a_kept_ledger_is_reached_by_its_digest_and_an_unknown_one_is_asked_for(http):
    first = post(http, "compare", by="School")
    digest = hashlib.sha256(CONTENT).hexdigest()
    assert first.headers["x-ledger-digests"] == digest
    post(http, "compare", data=answers(1, Function="Legal"))
    again = post(http, "compare", None, by="School", kept=f"{digest}:ledger.csv")
    assert again.content == first.content
    missed = http.post("/budget/compare", params={"kept": f"{digest[::-1]}:ledger.csv"})
    assert (missed.status_code, missed.json()["error"]["field"]) == (409, "kept")


def test_an_ambiguous_amount_lists_the_choices(http):
    response = http.post("/budget/compare", content=b"Account,Budget,Actual\nDues,5.50,7.25\n")
    error = response.json()["error"]
    assert (response.status_code, error["choices"]) == (422, ["Budget", "Actual"])


@pytest.mark.parametrize(
    ("route", "request_", "message"),
    [
        ("classify", {}, "Send a ledger"),
        ("classify", {"files": {"file": ("a.csv", CONTENT)}}, "Did you mean files"),
        ("classify", {"files": [*FILES.items()] * 2}, "one ledger at a time"),
        ("changes", {"files": FILES}, "a change needs two"),
        ("plan", {"files": FILES, "data": {"options": '{"b.csv": {}}'}}, "'b.csv', which was not"),
        ("plan", {"files": FILES, "data": {"options": '{"ledger.csv": {"yaer": 1}}'}}, "'yaer'"),
        ("plan", {"files": FILES, "data": {"options": '{"ledger.csv": {"fill": 1}}'}}, "fill"),
        ("left-out?file=b.csv", {"files": FILES}, "No file named 'b.csv'"),
        ("compare", {"files": [*FILES.items()] * 2}, "Two files are named"),
        ("classify?review=-1", {"files": FILES}, "review"),
        ("classify?review=1001&format=json", {"files": FILES}, "at most 1,000"),
        ("classify?amout=x", {"files": FILES}, "amout"),
        ("classify", {"files": FILES, "data": {"format": "pdf"}}, "format"),
        ("classify", {"files": FILES, "data": {"answers": "[{"}}, "answers cannot be read"),
        ("classify", {"files": FILES, "data": answers(1, Use="Instrution")}, "'Instruction'"),
        ("lines?class=Utility", {"files": FILES}, "closest is 'Utilities'"),
    ],
)
def test_a_faulty_request_is_refused_with_its_cause(http, route, request_, message):
    response = http.post(f"/budget/{route}", **request_)
    assert response.status_code == 422
    assert message in response.json()["error"]["message"]
