from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.budget.model.features import (
    BYTES_READ,
    PAIRED_PHRASES,
    TYPE_MASK,
    TYPES,
    FeatureType,
    Lines,
)
from inkledger.budget.taxonomy import Schema
from inkledger.text import words

SCHEMA = Schema(("a", "b"), ("n",), {"Label": ("x", "y")})


def keys(**row):
    return Lines(SCHEMA, [row]).features.keys.tolist()


def plain_features(row):
    """What the compiled extractor should find, without its hashing."""
    found, phrases = set(), []
    for field in SCHEMA.text:
        for phrase in filter(None, (tuple(words(part)) for part in row[field].split("|"))):
            phrases.append(phrase)
            found |= {(FeatureType.PHRASE, phrase), (FeatureType.FIELD, field)}
            found |= {(FeatureType.WORD_PAIR, pair) for pair in pairwise(phrase)}
            for word in map(str.encode, phrase):
                found |= {(FeatureType.WORD, word), (FeatureType.WORD_IN_FIELD, (word, field))}
                later = [b for a, b in pairwise(word) if b != a and b not in b"aeiou"]
                found |= {(FeatureType.CONSONANTS, (word[0], *later))}
                found |= {
                    (FeatureType.PREFIX, word[:size]) for size in range(3, min(len(word), 7) + 1)
                }
                found |= {(FeatureType.LETTERS, word[at : at + 4]) for at in range(len(word) - 3)}
    pairs = combinations(phrases[:PAIRED_PHRASES], 2)
    return found | {(FeatureType.PHRASE_PAIR, frozenset(pair)) for pair in pairs}


CELLS = st.text("abcdé学 1|,\x1f\x1e\0\n", max_size=60) | st.text(max_size=20)


@given(st.lists(st.fixed_dictionaries({"a": CELLS, "b": CELLS}), min_size=1, max_size=5))
def test_the_extractor_agrees_with_a_plain_one(rows):
    extracted = Lines(SCHEMA, rows).features
    starts, found = extracted.starts, extracted.keys
    expected = [plain_features(row) for row in rows]
    for at, features in enumerate(expected):
        kinds = (found[starts[at] : starts[at + 1]] & TYPE_MASK).tolist()
        assert Counter(kinds) == Counter(kind for kind, _ in features)
        assert extracted.counts[at].tolist() == [kinds.count(kind) for kind in range(TYPES)]
        assert extracted.sizes[at].sum() == len(features)
    assert len(set(found.tolist())) == len(set().union(*expected))


def test_only_the_first_bytes_of_a_row_are_read():
    filler = "ab " * (BYTES_READ // 3)
    assert keys(a=filler + "cut short", b="unread") == keys(a=filler + "cd")


def test_keys_stay_as_saved_models_hold_them():
    assert sum(keys(a="bus driver|pay", n=2.0)) == -10799055357501327595


@pytest.mark.parametrize(
    ("one", "other"), [("Title I", "Title V"), ("Grade 1", "Grade 9"), ("007", "7"), ("NA", "")]
)
def test_short_words_count(one, other):
    assert keys(a=one) != keys(a=other)


def test_case_punctuation_and_width_do_not():
    assert keys(a="TEACHER,MATH") == keys(a=" teacher  math. ") == keys(a="\uff34eacher/Math")


def test_a_fields_name_gives_its_words_a_role():
    def found(field, by_role=True):
        schema = Schema((field,), (), SCHEMA.classes, by_role)
        return set(Lines(schema, [{field: "principal"}]).features.keys.tolist())

    assert found("Job Title") == found("Position") != found("Account")
    assert found("Notes") < found("Job Title")
    assert found("Vendor", by_role=False) == found("Notes")
    assert not found("Notes") & found("Vendor") - set(keys(a="other"))


def test_scripts_without_spaces_are_split():
    assert words("数学book") == ["数", "学", "book"]


def test_numbers_share_bins_as_far_as_they_are_close():
    shared = [len({*keys(n=1100.0)} & {*keys(n=n)}) for n in (1100.0, 1101.0, 1900.0, 3.0, -1100.0)]
    assert shared == sorted(set(shared), reverse=True)
    assert shared[-1] == 0
