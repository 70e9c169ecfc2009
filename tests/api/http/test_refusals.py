"""Bad input gets a short 4xx that names its place and cause."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.budget.taxonomy import STANDARD
from tests.samples import png
from tests.servers import running_server

BUDGET, DIGITS = "/budget/predict_proba", "/digits/predict"
JSON = {"Content-Type": "application/json"}
CSV = {"Content-Type": "text/csv"}


def problem(response, status=422):
    assert response.status_code == status, response.text
    assert len(response.content) < 600
    return response.json()["error"]


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity", "1e999", "9" * 400])
def test_number_that_is_not_finite(http, number):
    body = f'{{"rows": [{{}}, {{"text": "a", "Total": {number}}}]}}'
    error = problem(http.post(BUDGET, content=body, headers=JSON))
    assert (error["row"], error["field"]) == (1, "Total")
    assert "finite" in error["message"]

    body = f'{{"images": [[0, 1, 0, {number}]]}}'
    assert "images[0]" in problem(http.post(DIGITS, content=body, headers=JSON))["message"]


@pytest.mark.parametrize("route", [BUDGET, DIGITS])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{}",
        b'{"KEY": 5}',
        b'{"KEY": [',
        b'{"KEY": [{"text": "caf\xe9"}]}',
        b'{"KEY": [{"text": "\\ud800"}]}',
        b'{"KEY": [], "\xff": 1}',
        b'{"KEY": [], "' + b"long" * 1000 + b'": 1}',
        b'{"KEY": ' + b"[" * 100_000,
    ],
    ids=lambda body: repr(body[:24]),
)
def test_malformed_json(http, route, body):
    body = body.replace(b"KEY", b"rows" if route == BUDGET else b"images")
    assert problem(http.post(route, content=body, headers=JSON))["message"]


@pytest.mark.parametrize("text", [r"\ud800", r"\ud800 and more", r"\udc00"])
def test_lone_surrogate_is_named(http, text):
    body = '{"rows": [{}, {"text": "' + text + '"}]}'
    error = problem(http.post(BUDGET, content=body, headers=JSON))
    assert (error["row"], "surrogate" in error["message"]) == (1, True)


def test_list_given_twice(http):
    body = '{"rows": [{}], "rows": [{}]}'
    assert "twice" in problem(http.post(BUDGET, content=body, headers=JSON))["message"]


@pytest.mark.parametrize(
    ("field", "value"),
    [("Total", "12" * 500), ("Total", True), ("FTE", [1]), ("text", 7), ("id", {"a": 1})],
)
def test_one_bad_value_among_ten_thousand_rows(http, field, value):
    rows = [{"text": "Textbooks"}] * 10_000
    rows[9876] = {field: value}
    error = problem(http.post(BUDGET, json={"rows": rows}))
    assert (error["row"], error["field"]) == (9876, field)


def test_unknown_field_names_the_closest(http):
    as_json = http.post(BUDGET, json={"rows": [{"Objet_Description": "x"}]})
    as_csv = http.post(BUDGET, content="Objet_Description,Total\nx,1\n", headers=CSV)
    assert "Object_Description" in problem(as_json)["message"]
    assert "Object_Description" in problem(as_csv)["message"]


def test_other_refusals_have_the_same_shape(http):
    assert problem(http.get("/nowhere"), 404)["message"]
    assert problem(http.get(BUDGET), 405)["message"]
    xml = http.post(BUDGET, content="<a/>", headers={"Content-Type": "application/xml"})
    assert "text/csv" in problem(xml, 415)["message"]
    packed = http.post(BUDGET, content=gzip.compress(b"{}"), headers={"Content-Encoding": "gzip"})
    assert "uncompressed" in problem(packed, 415)["message"]
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    assert "multipart" in problem(http.post(DIGITS, content="nonsense", headers=broken))["message"]


@pytest.mark.parametrize("coding", ["identity", "Identity", "IDENTITY, identity", ""])
def test_a_coding_that_changes_nothing_is_accepted(http, coding):
    assert http.post(BUDGET, json={"rows": []}, headers={"Content-Encoding": coding}).is_success


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4),
)
keys = st.sampled_from([*STANDARD.text[:2], *STANDARD.numeric, "id", "Use"]) | st.text(max_size=4)


@given(rows=st.lists(st.dictionaries(keys, values, max_size=2), max_size=2), images=values)
def test_any_json_is_answered_or_refused(http, rows, images):
    for route, body in (BUDGET, {"rows": rows}), (DIGITS, {"images": [images]}):
        assert http.post(route, content=json.dumps(body), headers=JSON).status_code in (200, 422)


class TestLimits:
    @pytest.fixture(scope="class")
    @staticmethod
    def tight(tmp_path_factory):
        limits = {
            "max_body_bytes": 100_000,
            "max_batch": 3,
            "max_field_characters": 10,
            "max_picture_pixels": 20_000,
            "max_request_pixels": 30_000,
        }
        folder = tmp_path_factory.mktemp("limits")
        with running_server(folder, **limits) as server, server.client() as client:
            yield client

    def test_input_at_the_limits_is_answered(self, tight):
        body = json.dumps({"rows": [{"text": "x" * 10}] * 3}).ljust(100_000)
        assert tight.post(BUDGET, content=body).status_code == 200

    @pytest.mark.parametrize(
        ("route", "request_", "setting"),
        [
            (BUDGET, {"content": b" " * 100_001}, "BODY_BYTES"),
            (BUDGET, {"content": iter([b" " * 60_000] * 2)}, "BODY_BYTES"),
            (DIGITS, {"files": {"files": ("big.png", b"0" * 200_000)}}, "BODY_BYTES"),
            (BUDGET, {"json": {"rows": [{}] * 4}}, "BATCH"),
            (BUDGET, {"content": "text\na\nb\nc\nd\n", "headers": CSV}, "BATCH"),
            (DIGITS, {"json": {"images": [[0] * 4] * 4}}, "BATCH"),
            (DIGITS, {"files": [("files", ("a.png", png(7, 20)))] * 4}, "BATCH"),
            (BUDGET, {"json": {"rows": [{"text": "x" * 11}]}}, "FIELD_CHARACTERS"),
            (BUDGET, {"content": "text\n" + "x" * 11, "headers": CSV}, "FIELD_CHARACTERS"),
            (DIGITS, {"files": {"files": ("a.png", png(7, 150))}}, "PICTURE_PIXELS"),
            (DIGITS, {"files": [("files", ("a.png", png(7, 120)))] * 3}, "REQUEST_PIXELS"),
        ],
    )
    def test_past_a_limit_the_refusal_names_it(self, tight, route, request_, setting):
        error = problem(tight.post(route, **request_), 413)
        assert f"INKLEDGER_MAX_{setting}" in error["message"]
