import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from inkledger.budget.taxonomy import STANDARD
from inkledger.datasets.prediction import as_rows, fields_to_predict
from inkledger.datasets.request_body import rows_in_csv
from inkledger.errors import InputError
from inkledger.limits import Limits
from inkledger.tables.source import Source
from tests.tables.files import as_csv

LIMITS = Limits(max_batch=3, max_field_characters=12)
CELLS = ["", " ", "1", "1.234", "-7.5", " 007 ", "(5)", "1,5", "a;b", "é", '="1"', ",", "a\nb"]


def outcome(read):
    try:
        return read()
    except InputError as error:
        return str(error)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["id", "text", "Text 1", "Total", "Use"]), min_size=1, unique=True),
    st.lists(st.lists(st.sampled_from(CELLS), min_size=5, max_size=5), max_size=4),
)
def test_a_request_is_read_as_the_same_file_is(header, rows):
    body = as_csv([header, *(row[: len(header)] for row in rows)])
    source = Source("the request", body)
    assert outcome(lambda: rows_in_csv(body, STANDARD, LIMITS)) == outcome(
        lambda: as_rows(fields_to_predict(source, STANDARD, LIMITS, line_limit="max_batch"))
    )


def test_a_regular_request_does_not_load_polars():
    program = """if True:
        import sys
        from inkledger.datasets.request_body import Limits, rows_in_csv
        from inkledger.budget.taxonomy import STANDARD
        rows = rows_in_csv(b',text,Total\\r\\n7,"Books, used",1.5\\r\\n', STANDARD, Limits())
        assert rows == [{"id": "7", "text": "Books, used", "Total": 1.5}], rows
        assert "polars" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True)
