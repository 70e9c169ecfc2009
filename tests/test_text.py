import pytest

from inkledger.text import name_key


@pytest.mark.parametrize(
    ("one", "other"),
    [("St. Mary", "ST MARY"), ("001", "1"), ("Sub_Fund", "subfund"), ("P.S. 046", "PS46")],
)
def test_spellings_of_a_name_are_equal(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(("one", "other"), [("1-11", "11-1"), ("1.05", "1.5"), ("10", "100")])
def test_different_codes_stay_apart(one, other):
    assert name_key(one) != name_key(other)
