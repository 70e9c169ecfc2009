"""Every form of one digit reads the same, and bad input is named."""

import base64
import json
import math
import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from inkledger.errors import InputError, LimitError
from inkledger.images.held import plain
from inkledger.images.inputs import memory_needed
from inkledger.limits import Limits
from scripts.bench.scenes import as_text, encode

SEVEN = [(0.25, 0.2), (0.75, 0.2), (0.45, 0.85)]


def seven(mode="L", paper="white", ink="black", side=200, pen=12):
    picture = Image.new(mode, (side, side), paper)
    ImageDraw.Draw(picture).line([(x * side, y * side) for x, y in SEVEN], ink, pen)
    return picture


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text + "\n",
        lambda text: text.replace("\n", "\r\n") + "\r\n",
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", " \n\n"),
        lambda text: text.replace("\n", ""),
        lambda text: " ".join(text),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.translate(str.maketrans("01", "10")),
        lambda text: "data:text/plain;base64," + base64.b64encode(text.encode()).decode(),
    ],
)
def test_a_text_bitmap_reads_the_same_however_it_was_saved(read, tiles, retype):
    readings = read(as_text(tiles[4]), retype(as_text(tiles[4])))
    assert readings.labels.tolist() == [4, 4]
    assert np.array_equal(*readings.probabilities)


@pytest.mark.parametrize("side", [16, 28, 64, 1200])
@pytest.mark.parametrize(
    "scale",
    [
        lambda ink: ink > 0.4,
        lambda ink: (ink > 0.4).astype(np.uint8),
        lambda ink: np.rint(ink * 16).astype(np.int64),
        lambda ink: (255 - ink * 255).astype(np.uint8),
        lambda ink: ink.astype(np.float16),
        lambda ink: ink.astype(np.float64) * 2 - 1,
        lambda ink: ink.ravel(),
    ],
)
def test_numbers_of_any_size_and_range(read, side, scale):
    ink = np.asarray(seven(paper=0, ink=255, pen=20).resize((side, side))) / 255
    assert read(scale(ink)).labels.tolist() == [7]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("PNG", mode) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
        *(("JPEG", mode) for mode in ("L", "RGB", "CMYK")),
        *((kind, "RGB") for kind in ("WEBP", "BMP", "TIFF", "GIF", "AVIF")),
        ("TIFF", "F"),
    ],
)
def test_picture_formats(read, kind, mode):
    content = encode(seven("RGB", "ivory", "navy").convert(mode, dither=Image.Dither.NONE), kind)
    url = "data:image/x;base64," + base64.encodebytes(content).decode()
    assert read(content, url).labels.tolist() == [7, 7]


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_not_clipped_to_eight(read, kind):
    deep = Image.fromarray(np.asarray(seven()).astype(np.uint16) * 200 + 5000)
    assert read(encode(deep, kind)).labels.tolist() == [7]


def test_heic_stored_sideways_and_with_damaged_metadata(read, request):
    content = (request.path.parent / "seven.heic").read_bytes()
    assert read(content).labels.tolist() == [7]
    with pytest.raises(InputError, match="picture"):
        read(content.replace(b"Exif", b"\xffxif", 1)[:-100])


@pytest.mark.parametrize("ink", ["black", "white", "red", (0, 0, 0, 90)])
@pytest.mark.parametrize("hidden", [(0, 0, 0, 0), (255, 255, 255, 0)])
def test_strokes_on_a_transparent_canvas(read, ink, hidden):
    assert read(encode(seven("RGBA", hidden, ink), "PNG")).labels.tolist() == [7]


def test_a_box_and_its_caption_are_left_out_but_the_bar_of_a_seven_is_not(read):
    form = Image.new("L", (600, 500), "white")
    form.paste(seven(side=300, pen=4), (150, 130))
    ImageDraw.Draw(form).rectangle((210, 160, 390, 400), outline="black", width=3)
    ImageDraw.Draw(form).text((210, 120), "Number of pupils", "black", font_size=26)
    assert read(encode(form, "PNG")).labels.tolist() == [7]


@pytest.mark.parametrize(
    ("digit", "corners"),
    [
        (0, [(0, 0), (1, 0), (1, 2), (0, 2), (0, 0)]),
        (2, [(0, 0), (1, 0), (1, 1), (0, 1), (0, 2), (1, 2)]),
    ],
)
def test_straight_strokes_are_not_taken_for_printed_lines(read, digit, corners):
    canvas = Image.new("L", (280, 280), "white")
    ImageDraw.Draw(canvas).line([(80 + 120 * x, 40 + 100 * y) for x, y in corners], "black", 3)
    assert read(encode(canvas, "PNG")).labels.tolist() == [digit]


@pytest.mark.parametrize("name", ["odd_exif.jpg", "big_xmp.png", "thumbnail.tif", "dithered.tif"])
def test_sound_pictures_with_odd_insides(read, request, name):
    readings = read((request.path.parent / "cases" / f"seven_{name}").read_bytes())
    assert (readings.labels.tolist(), readings.reasons) == ([7], [None])


def test_a_canvas_is_read_as_rows_and_refused_flat(read, request):
    (opaque,) = json.loads((request.path.parent / "cases/seven_flat_rgba.json").read_text())[
        "images"
    ]
    clear = np.asarray(seven("RGBA", (0, 0, 0, 0), "navy"))
    for flat in (np.array(opaque), clear.ravel()):
        with pytest.raises(InputError, match="RGBA pixels of a canvas"):
            read(flat)
        side = math.isqrt(flat.size // 4)
        assert read(flat.reshape(side, side, 4)).labels.tolist() == [7]


def test_memory_is_foretold_from_headers():
    def needed(*sides):
        pictures = [encode(Image.new("L", (side, side)), "PNG")[:-20] for side in sides]
        return memory_needed(pictures, Limits(max_picture_pixels=10**7))

    assert needed(2000, 100, 2000) == needed(2000) > needed(100) + 5 * 2000**2
    assert needed(100, 4000) == 0


def test_a_palette_with_a_transparent_colour(read):
    picture = seven("P", 0, 1)
    picture.putpalette([0] * 6)
    assert read(encode(picture, "PNG", transparency=0)).labels.tolist() == [7]


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("black", "white")])
def test_a_card_with_transparent_corners(read, paper, ink):
    card, shape = seven("RGBA", paper, ink), Image.new("L", (200, 200))
    ImageDraw.Draw(shape).rounded_rectangle((5, 5, 195, 195), 30, 255)
    card.putalpha(shape)
    assert read(encode(card, "PNG")).labels.tolist() == [7]


@pytest.mark.parametrize(("side", "pen"), [(400, 2), (400, 1), (4000, 1), (400, 60)])
def test_fine_and_bold_strokes(read, side, pen):
    assert read(encode(seven(side=side, pen=pen), "PNG")).labels.tolist() == [7]


@pytest.mark.parametrize("corner", [(0, 0), (2960, 1960)])
def test_a_small_digit_in_the_corner_of_a_large_canvas(read, corner):
    canvas = Image.new("L", (3000, 2000), "white")
    canvas.paste(seven(side=40, pen=3), corner)
    assert read(encode(canvas, "PNG")).labels.tolist() == [7]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_a_photo_stored_sideways_is_read_upright(read, kind, orientation, turn):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert read(encode(seven().rotate(turn), kind, exif=exif)).labels.tolist() == [7]


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("JPEG", "CMYK"), ("TIFF", "CMYK")])
def test_a_pillow_picture_keeps_its_orientation(read, kind, mode):
    exif = Image.Exif()
    exif[0x0112] = 3
    opened = Image.open(BytesIO(encode(seven().rotate(180).convert(mode), kind, exif=exif)))
    assert read(plain(opened)).labels.tolist() == [7]


@pytest.mark.parametrize(
    "blank",
    [
        "0000\n0000",
        np.full((28, 28), 255),
        np.zeros(1),
        np.random.default_rng(0).normal(200, 2, (300, 300)),
        encode(Image.new("RGBA", (300, 300)), "PNG"),
        encode(Image.new("L", (5000, 1)), "PNG"),
        encode(Image.linear_gradient("L").point(lambda tone: 130 + tone // 3)),
    ],
    ids=range(7),
)
def test_a_blank_has_no_label(read, blank):
    readings = read(blank, neighbors=2)
    assert readings.labels.tolist() == [-1]
    assert readings.confidence.tolist() == [0]
    assert readings.probabilities.sum() == pytest.approx(1)
    assert readings.neighbors == [[]]


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ("", "is empty"),
        (b"", "is empty"),
        ("010\n\n01\n010", "line 3 has 2 pixels, but the first has 3"),
        ("010\n0é0", "line 2 holds 'é'"),
        ("\ud800", "line 1 holds"),
        ("01010", "not a square number"),
        ("0101\n0101".encode("utf-16"), "neither a whole picture"),
        (np.zeros(10), "not a square number"),
        (np.zeros((0, 3)), "is empty"),
        (np.zeros((4, 4, 5)), "1, 3 or 4 numbers for each pixel"),
        (np.full((4, 4), np.nan), "not finite"),
        (np.full((4, 4), 1e300), "not finite"),
        (np.array(["a"]), "numbers only"),
        ("data:image/png,abc", "without ';base64,'"),
        ("data:image/png;base64,@@", "base64 is damaged"),
        (b"%PDF-1.7", "neither a whole picture"),
        (encode(seven(), "EPS"), "neither a whole picture"),
        (encode(seven(), "TIFF", save_all=True, append_images=[seven()]), "several pages"),
        (encode(Image.new("F", (4, 4), np.inf), "TIFF"), "not finite"),
        *((encode(seven(), kind)[:-200], "picture") for kind in ("PNG", "JPEG", "BMP", "WEBP")),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_bad_input_names_its_row_and_cause(read, tiles, image, cause):
    with pytest.raises(InputError, match=f"^bad.png .*{cause}") as error:
        read(tiles[0], image, names=["good.png", "bad.png"])
    assert error.value.row == 1


@pytest.mark.parametrize(
    "limit", [{"max_batch": 1}, {"max_picture_pixels": 39_999}, {"max_request_pixels": 79_999}]
)
def test_limits_refuse_before_any_picture_is_decoded(read, limit):
    truncated = encode(seven(), "PNG")[:-200]
    with pytest.raises(LimitError, match=next(iter(limit)).upper()):
        read(truncated, truncated, limits=Limits(**limit))


def test_reading_loads_no_training_library(digits_model, tmp_path):
    seven().save(tmp_path / "7.png")
    program = (
        "import sys; from inkledger.cli.main import command_line;"
        "command_line()(['predict', 'digits', sys.argv[1]], standalone_mode=False);"
        "assert not {'sklearn', 'pandas', 'matplotlib', 'mlxtend'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True, capture_output=True)
