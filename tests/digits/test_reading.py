"""What must not change an answer, and what the model says of its own doubt."""

import base64
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from inkledger.catalog import current_model
from inkledger.digits.model.features import describe
from inkledger.digits.model.neighbours import UNIT, Embedding
from inkledger.digits.reading import read_digits
from inkledger.images.ink import separate_ink
from inkledger.kinds import DIGITS
from inkledger.limits import Limits
from inkledger.settings import Settings
from inkledger.store.version import read_version
from scripts.bench.scenes import NOT_DIGITS, SCENES, encode, not_a_digit, photograph
from tests.samples import number_png, written

digits = st.integers(0, 9)
margins = st.tuples(*[st.tuples(st.integers(0, 300), st.integers(0, 300))] * 2)


@given(digit=digits, side=st.integers(20, 500), margins=margins, invert=st.booleans())
def test_scaling_padding_and_inverting_keep_the_label(read, tiles, digit, side, margins, invert):
    scaled = Image.fromarray(tiles[digit]).resize((side, side), Image.Resampling.BILINEAR)
    padded = np.pad(np.asarray(scaled), margins)
    assert read(1 - padded if invert else padded).labels.tolist() == [digit]


@given(digit=digits, shift=st.tuples(st.integers(-3, 3), st.integers(-3, 3)))
def test_shifting_keeps_the_label(read, tiles, digit, shift):
    assert read(np.roll(tiles[digit], shift, (0, 1))).labels.tolist() == [digit]


@pytest.mark.parametrize("zoom", [1, 8])
@pytest.mark.parametrize("digit", [0, *range(2, 10)])
def test_a_tight_crop_keeps_the_label(read, tiles, digit, zoom):
    ink = np.kron(tiles[digit] > 0.4, np.ones((zoom, zoom)))
    crop = ink[np.ix_(ink.any(axis=1), ink.any(axis=0))]
    assert read(crop, 1 - crop).labels.tolist() == [digit, digit]


@settings(max_examples=15)
@given(st.lists(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=70))))
def test_a_batch_gives_the_answers_of_its_images_alone(read, tiles, others):
    images = [*others[:4], *tiles, *others[4:8]]
    batch = read(*images, neighbors=2)
    assert batch.probabilities.sum(axis=1) == pytest.approx(1)
    for row, image in enumerate(images):
        alone = read(image, neighbors=2)
        assert np.array_equal(alone.probabilities[0], batch.probabilities[row])
        assert alone.neighbors[0] == batch.neighbors[row]


def test_a_stack_gives_the_answers_of_a_list(read, digits_model, tiles):
    stack = np.tile(tiles, (30, 1, 1))
    readings = read_digits(digits_model, stack, limits=Limits())
    assert np.array_equal(readings.probabilities, read(*stack).probabilities)


def test_no_images(read):
    assert read().probabilities.shape == (0, 10)


@pytest.mark.parametrize("scene", SCENES)
def test_photos_of_paper(read, tiles, scene):
    random = np.random.default_rng(1)
    photos = [encode(photograph(tile, SCENES[scene], random)) for tile in tiles]
    # With three hardships at once, up to one photo in twelve is misread.
    assert np.sum(read(*photos).labels == np.arange(10)) >= (7 if len(SCENES[scene]) == 3 else 9)


@pytest.mark.parametrize("scene", ["plain paper", "ruled paper", "squared paper", "row of boxes"])
def test_a_photo_of_unused_paper_is_blank(read, tiles, scene):
    photo = photograph(tiles[0] * 0, SCENES[scene], np.random.default_rng(1))
    assert read(encode(photo)).labels.tolist() == [-1]


@pytest.mark.parametrize("kind", NOT_DIGITS)
def test_what_is_not_one_digit_is_uncertain(read, tiles, kind):
    random = np.random.default_rng(0)
    images = [np.asarray(not_a_digit(kind, tiles, random)) for _ in range(50)]
    assert read(*images).uncertain.mean() >= 0.9


@pytest.mark.parametrize("gap", [-0.15, 0, 2])
@pytest.mark.parametrize("text", ["47", "11", "10", "305"])
def test_a_whole_number_is_never_one_sure_digit(read, text, gap):
    assert read(number_png(text, gap=gap)).reasons == ["several digits"]


@pytest.mark.parametrize(
    ("height", "left", "lighter"), [(60, 260, 0), (150, 200, 110), (150, 300, 0)]
)
def test_a_smaller_lighter_or_cut_off_digit_counts_too(read, height, left, lighter):
    page = Image.new("L", (430, 300), 235)
    page.paste(written("7", height).point(lambda tone: max(tone, lighter)), (left, 150 - height))
    page.paste(written("4", 150).crop((40, 0, 200, 300)))
    assert read(encode(page)).reasons == ["several digits"]


@pytest.mark.parametrize("text", ["42", "43", "45", "47", "48", "49"])
def test_half_a_digit_at_either_side_is_not_dropped_in_silence(read, text):
    right = written(text, 40, gap=0.3).crop((0, 0, 76, 80))
    left = written(text[::-1], 40, gap=0.3).crop((34, 0, 110, 80))
    assert read(encode(right), encode(left)).uncertain.all()


def test_a_crease_is_no_digit(read):
    page = np.full((800, 600), 200.0) - np.linspace(0, 30, 600)
    page[:, 300:303] -= 35
    assert read(page, page[:, ::-1]).uncertain.all()


def test_neighbours_are_the_evidence(read, tiles):
    (found,) = read(tiles[5], neighbors=4).neighbors
    assert [each.label for each in found] == [5] * 4
    assert sorted(found, key=lambda each: each.distance) == found
    assert Image.open(BytesIO(base64.b64decode(found[0].picture.partition(",")[2]))).size == (
        32,
        32,
    )
    assert read(found[0].picture).labels.tolist() == [5]


def test_the_search_matches_plain_numpy(tiles):
    model = current_model(DIGITS, Settings())
    state, inks = read_version(model.folder)[1], separate_ink(tiles)
    features = describe(inks)
    axes, offset, first, bias, second, plain = state["metric"]
    components = features @ axes.T + offset
    learned = np.maximum(components @ first.T + bias, 0) @ second.T
    learned /= np.linalg.norm(learned, axis=1, keepdims=True)
    expected = np.hstack([learned, components[:, : len(plain)] * plain])
    places = Embedding(state["metric"])(features)
    assert places / UNIT == pytest.approx(expected, abs=0.6 / UNIT)

    squared = np.square(places[:, :, None].astype(int) - state["points"]).sum(axis=1)
    nearest = [np.sort(squared[:, state["labels"] == c])[:, : state["k"]] for c in range(11)]
    means = np.mean(nearest, axis=2).T / UNIT**2
    assert model.predictor.class_distances(features) == pytest.approx(means)
    order = np.argsort(squared[:, state["labels"] < 10], kind="stable")
    assert np.array_equal(model.predictor.nearest(inks, 20)[0], order[:, :20])
