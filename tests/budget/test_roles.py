import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.budget.places import place_kind
from inkledger.budget.roles import row_of
from inkledger.budget.taxonomy import STANDARD, Schema

KINDS = {
    "Christian Fenger Academy High School": "school",
    "National Teachers Academy": "school",
    "Lane Tech": "school",
    "Grant": "school",
    "M692": "school",
    "Health Services Academy": "school",
    "High School for Finance": "school",
    "Aviation Maintenance Technology HS": "school",
    "Maple Early Childhood Center": "preschool",
    "Transportation": "transportation",
    "Smith Street Bus Garage": "bus garage",
    "School Nutrition": "school nutrition",
    "Office of High Schools": "office of high schools",
    "Summer School": "summer school",
    "Lincoln School District 12": "school district",
    "001": "",
}


@pytest.mark.parametrize(("name", "kind"), KINDS.items())
def test_a_place_is_reduced_to_its_kind(name, kind):
    assert place_kind(name) == kind
    assert place_kind(kind) == kind


@given(st.lists(st.sampled_from(["Saint", "Bond", "Nurse", "Finance", "Bus", "of", "9", "Early"])))
def test_no_name_changes_a_schools_row(name):
    row = row_of(STANDARD, {"job": "Teacher", "place": " ".join([*name, "High School"])})
    assert row == {"Job_Title_Description": "Teacher", "Location_Description": "school"}


def test_a_users_own_fields_take_the_roles_that_their_names_suggest():
    schema = Schema(("Account", "Notes", "Position"), (), {"Team": ("a", "b")})
    line = {"object": "Salaries", "job": "Nurse", "fund": "Title I", "description": "May"}
    assert row_of(schema, line | {"vendor": "Coach Inc", "program": None}) == {
        "Account": "Salaries",
        "Position": "Nurse",
        "Notes": "May|Title I",
    }
    assert row_of(schema, {"vendor": "Coach Inc"}) == {"Notes": "Coach Inc"}
    assert row_of(Schema((), ("Total",), {}), line) == {}
