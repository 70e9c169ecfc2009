"""The automaton against Python's matcher, and the search against trying every path."""

import re
from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.errors import InputError
from inkledger.numbers.model.decoding import candidates
from inkledger.numbers.model.expected import NUMBER, Expected
from inkledger.numbers.model.layers import SIGNS
from inkledger.numbers.model.patterns import automaton

patterns = st.recursive(
    st.sampled_from(["1", "2", r"\d", r"\.", ".", "[.,]", "[^1]", "[0-1-]", r"\D", r"[^\d,]"]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds(
            "(?:{}){}".format, inner, st.sampled_from(["?", "*", "+", "{2}", "{0,2}", "{2,}?"])
        ),
    ),
    max_leaves=5,
)
TEXTS = ["".join(signs) for length in range(5) for signs in product("12.-", repeat=length)]


@given(patterns)
def test_the_automaton_matches_what_python_does(pattern):
    found = automaton(f"^{pattern}$")
    assert list(filter(found.matches, TEXTS)) == list(filter(re.compile(pattern).fullmatch, TEXTS))


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(", "not a regular expression"),
        (r"\d{99999999999}", "not a regular expression"),
        (r"(\d)\1", "may hold only"),
        (r"(?=1)\d", "may hold only"),
        ("abc", "matches no text"),
        ("(?a)(?u)1", "not a regular expression"),
        (r"\d ", "%2B"),
        ("1" * 201, "longer than"),
        (r"((\d{999}){999}){999}", "too intricate"),
        ("(((){999}){999}){999}", "too intricate"),
        (r"\d*1\d{30}", "too intricate"),
    ],
    ids=range(11),
)
def test_a_bad_or_costly_pattern_is_refused(pattern, cause):
    with pytest.raises(InputError, match=cause):
        Expected(pattern)


def test_a_pattern_that_makes_python_backtrack_is_harmless():
    assert not automaton(r"(\d*)*(\d*)*-").matches("1" * 100)


@pytest.mark.parametrize(
    ("text", "least", "most", "inside"),
    [
        ("12.5", 12.5, 12.5, True),
        ("12.5", 13, None, False),
        ("125", None, 100, False),
        ("7.500", 7, 8, True),
        ("7.500", 7000, 8000, True),
        ("0.500", 100, None, False),
        ("1.234.50", 1234, 1235, True),
        ("1.2.3", 0, None, False),
        ("-5", 0, None, False),
        ("-5", -9, -1, True),
        ("007", 7, 7, True),
        (".5", 0, 1, True),
    ],
)
def test_a_range_holds_a_number_and_all_its_beginnings(text, least, most, inside):
    expected = Expected(None, least, most)
    assert expected.in_range(text, whole=True) == inside
    assert not inside or all(expected.in_range(text[:n], whole=False) for n in range(len(text)))


@pytest.mark.parametrize("known", [(), (r"\d\.\d",), (r"\d{3}",), (None, 15, 30)])
@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_likeliest_text_that_fits(seed, known):
    used, expected = " 12.", Expected(*known)
    shares = np.random.default_rng(seed).dirichlet([0.4] * 4, 5)
    chances = np.zeros((5, len(SIGNS)), np.float32)
    chances[:, list(map(SIGNS.index, used))] = shares
    totals = Counter()
    for path in product(range(4), repeat=5):
        text = "".join(used[sign] for sign, _ in groupby(path)).replace(" ", "")
        fits = re.fullmatch(NUMBER, text) and re.fullmatch(expected.pattern or ".*", text)
        if fits and expected.in_range(text, whole=True):
            totals[text] += shares[range(5), path].prod()
    best = candidates(chances, expected)[0]
    assert best.text == totals.most_common(1)[0][0]
    # A beam loses some paths, and invents none.
    assert 0.75 <= best.chance / totals[best.text] <= 1.0001
