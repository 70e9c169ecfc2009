import csv
import io
import json

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inkledger.budget.export import json_form, probabilities_csv
from inkledger.budget.taxonomy import Schema

SCHEMA = Schema(("text",), (), {"Kind": ('say "a, b"', "书\\")})


@given(st.floats(0, 1, width=32))
@example(0.0)
@example(1.0)
def test_any_probability_is_written_closely_and_above_zero(probability):
    row = np.array([[probability, 1 - probability]], np.float32)
    header, line = csv.reader(io.StringIO(probabilities_csv(SCHEMA, ["a,b"], row).decode()))
    classes = json.loads(b"{%b}" % json_form(SCHEMA).fill(row)[0])["Kind"]
    assert (header, line[0]) == (["id", *SCHEMA.columns], "a,b")
    assert classes == dict(zip(SCHEMA.classes["Kind"], map(float, line[1:]), strict=True))
    assert list(classes.values()) == pytest.approx(row[0].tolist(), abs=1.1e-9)
    assert min(classes.values()) > 0
