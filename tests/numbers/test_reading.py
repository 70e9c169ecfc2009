import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from inkledger.limits import Limits
from inkledger.numbers.model.reader import builtin_reader
from inkledger.numbers.training.evaluation import evaluate
from scripts.bench.numbers_accuracy import halves
from scripts.bench.scenes import encode, not_a_digit
from tests.samples import number_png, written


@pytest.mark.parametrize("height", [16, 48, 400])
@pytest.mark.parametrize("text", ["7", "11", "12.5", "3,75", "-40", "9086", "2024061538"])
def test_a_number_of_any_size(number, text, height):
    assert number(number_png(text, height=height)).text == text


def test_place_frame_and_tone_change_nothing(number):
    page = Image.new("L", (2400, 1800), 235)
    page.paste(written("305", 90), (1900, 200))
    cell = ImageOps.expand(written("305"), 2, 0)
    for picture in (page, cell, ImageOps.invert(cell)):
        found = number(encode(picture))
        assert (found.text, found.uncertain, found.reason) == ("305", False, None)


@pytest.mark.parametrize("height", [48, 900])
def test_each_box_is_round_its_character(number, height):
    characters = number(encode(written("2.85", height))).characters
    assert [each.text for each in characters] == list("2.85")
    for place, each in enumerate(characters):
        x, y, width, tall = np.array(each.box) / height
        assert x + width / 2 == pytest.approx(0.85 + 0.75 * place, abs=0.15)
        assert y + tall == pytest.approx(1.42, abs=0.1)
        assert each.text == "." or tall == pytest.approx(0.85, abs=0.12)


def test_an_empty_cell_is_a_sure_blank_unless_a_number_is_due(number):
    grain = np.random.default_rng(0).normal(190, 2, (40, 90)).astype(np.uint8)
    cell = encode(ImageOps.expand(Image.fromarray(grain), 1, 60))
    assert (number(cell).text, number(cell).uncertain, number(cell).characters) == ("", False, [])
    for known in [(r"\d+",), (None, 1, 9)]:
        assert (number(cell, *known).text, number(cell, *known).reason) == ("", "blank")


def test_bare_parts_of_real_photos_hold_no_sure_number(data, number, read):
    for path in sorted((data / "digits" / "photos").glob("[17]_*")):
        photo = Image.open(path).convert("L")
        bare = encode(photo.crop((photo.width * 3 // 4, photo.height // 3, *photo.size)))
        assert number(bare).uncertain or not number(bare).text
        assert read(bare).uncertain.all()


def test_scribbles_are_uncertain(number, tiles):
    random = np.random.default_rng(0)
    scribbles = [np.asarray(not_a_digit("scribble", tiles, random)) for _ in range(30)]
    assert np.mean([number(each).uncertain for each in scribbles]) >= 0.9


def test_two_lines_of_writing_are_not_one_sure_number(number):
    for texts in [("12", "85"), ("305", "7"), ("4", "4")]:
        page = Image.new("L", (200, 170), 235)
        for line, text in enumerate(texts):
            page.paste(written(text), (0, 75 * line))
        assert number(encode(page)).uncertain


def test_half_a_digit_at_the_side_is_not_dropped_in_silence(number):
    for digit in "2357":
        found = number(encode(written(f"40{digit}", 40, gap=0.3).crop((0, 0, 117, 80))))
        assert found.uncertain or found.text == f"40{digit}"
    page = Image.new("L", (430, 300), 235)
    page.paste(written("7", 150), (300, 0))
    page.paste(written("4", 150).crop((40, 0, 200, 300)))
    assert (number(encode(page)).text, number(encode(page)).reason) == ("4", "unread mark")


@pytest.mark.parametrize("text", ["128", "10", "31"])
def test_a_one_at_the_side_of_a_tight_crop_is_no_border(number, text):
    picture = written(text, 60)
    found = number(encode(picture.crop(picture.point(lambda tone: tone < 200).getbbox())))
    assert found.text == text or found.uncertain


@pytest.mark.parametrize("text", ["12/05", "15/20", "7/8", "30-45", "2024-06"])
def test_a_date_or_a_score_is_no_sure_number(number, text):
    assert number(number_png(text)).uncertain


def test_a_pattern_chooses_the_mark(number):
    found = number(number_png("3,75"), r"\d\.\d\d")
    assert (found.text, found.uncertain) == ("3.75", False)


def test_a_range_settles_a_doubtful_digit(number):
    one, seven = (np.asarray(written(text), float) for text in ("15", "75"))
    blends = [share * one + (1 - share) * seven for share in np.linspace(0.2, 0.8, 25)]
    doubtful = min(blends, key=lambda blend: number(blend).confidence)
    low, high = number(doubtful, None, 10, 20), number(doubtful, None, 70, 80)
    assert (low.text, high.text) == ("15", "75")
    assert max(low.confidence, high.confidence) > number(doubtful).confidence


@pytest.mark.parametrize("known", [(r"\d\d",), (r"\d{5}",), (None, 0, 100), (r"\d{90}",)])
def test_a_reading_forced_to_fit_is_uncertain(number, known):
    assert number(number_png("305"), *known).reason == "does not fit the pattern or range"


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 1), (20_000, 12), (12, 20_000)])
def test_odd_shapes(number, size):
    picture = Image.new("L", size, 255)
    ImageDraw.Draw(picture).line((0, 0, *size), 0)
    found = number(encode(picture, "PNG"))
    assert found.uncertain or found.text in ("", "1")


def test_real_cells(data):
    development, _ = halves(data, Limits())
    result = evaluate(builtin_reader(), development)
    assert result.accuracy >= 0.86
    assert result.uncertain.mean() <= 0.4
    assert result.mistaken[~result.uncertain].mean() <= 0.02
    assert result.confidence.mean() == pytest.approx(result.accuracy, abs=0.06)
