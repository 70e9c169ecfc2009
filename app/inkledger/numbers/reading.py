"""Read whole numbers with a trained model. The route and the commands both come here."""

from collections.abc import Sequence
from itertools import islice, pairwise, product

import numpy as np
from PIL import Image

from inkledger.images.arrays import SURE, Box, Floats
from inkledger.images.inputs import Images, measure
from inkledger.images.writing import FIRM, Writing, find_writing
from inkledger.limits import Limits
from inkledger.numbers.model.decoding import COMMA, POINT, Candidate, candidates
from inkledger.numbers.model.expected import ANY_NUMBER, Expected
from inkledger.numbers.model.layers import SIGNS
from inkledger.numbers.model.patterns import automaton
from inkledger.numbers.model.reader import Reader
from inkledger.numbers.model.strips import VIEWS, Strip, cut_strip
from inkledger.responses import Character, Number

# How often a writer is taken to break the caller's pattern or range. It keeps a reading that was
# forced to fit from being sure.
UNEXPECTED = 0.03
DECIMALS = 6


def read_numbers(
    model: Reader,
    images: Images,
    *,
    limits: Limits,
    names: Sequence[str] | None = None,
    expected: Expected = ANY_NUMBER,
) -> list[Number]:
    """`names` stand for the images in error messages."""
    limits.check("max_batch", len(images), "images in one request")
    return [read_number(model, each.open(), expected) for each in measure(images, limits, names)]


def read_number(model: Reader, picture: Image.Image, expected: Expected = ANY_NUMBER) -> Number:
    writing = find_writing(picture)
    strips = views_of(picture, writing)
    chances = model.chances([strip.values for strip in strips])
    free = candidates(chances)
    if not free or not free[0].text:
        return _blank(free[0].chance if free else 0, chances, writing, expected)

    fitting = candidates(chances, expected) if expected.pattern or expected.bounded else free
    best = (fitting or free)[0]
    fits = sum(each.chance for each in fitting)
    confidence = best.chance if fitting else 0
    if fitting is not free:
        confidence /= fits + UNEXPECTED * (1 - fits)
    places = list(map(strips[0].place, best.steps))
    # The reader takes any lone streak for a 1, a crease as well.
    if writing is None or (writing.firmness < FIRM and free[0].text == "1"):
        reason, confidence = "faint", confidence / 2
    elif writing.has_unread_mark(places):
        reason, confidence = "unread mark", confidence / 2
    elif fits < 0.5 * sum(each.chance for each in free):
        reason = "does not fit the pattern or range"
    else:
        reason = "not a number" if _is_unreadable(chances) else "could be another number"
    text = _with_marks(best, chances, expected.pattern)
    uncertain = confidence < SURE
    boxes = _boxes(places, writing, picture) if places else []
    characters = [
        Character(sign, box, _chance_of(sign, chances[step : step + 2]))
        for sign, step, box in zip(text, best.steps, boxes, strict=True)
    ]
    return Number(
        text, round(confidence, DECIMALS), uncertain, reason if uncertain else None, characters
    )


def line_of(picture: Image.Image, writing: Writing | None) -> tuple[Box, bool]:
    """Where to read, and whether the ink is dark. With no writing found, it is a second opinion."""
    return (writing.line(picture), writing.dark_ink) if writing else ((0, 0, *picture.size), True)


def views_of(picture: Image.Image, writing: Writing | None) -> list[Strip]:
    box, dark = line_of(picture, writing)
    return [cut_strip(picture, box, size, dark_ink=dark) for size in VIEWS]


def _blank(chance: float, chances: Floats, writing: Writing | None, expected: Expected) -> Number:
    """No pattern conjures digits out of empty paper."""
    if writing or _is_unreadable(chances):
        return Number("", round(chance / 2, DECIMALS), True, "not a number", [])
    allowed = expected.shapes[1].matches("") and not expected.bounded
    confidence = chance if allowed else chance / 2
    uncertain = confidence < SURE
    return Number("", round(confidence, DECIMALS), uncertain, "blank" if uncertain else None, [])


def _is_unreadable(chances: Floats) -> bool:
    return bool(chances[:, SIGNS.index("?")].max() > 0.5)


def _with_marks(best: Candidate, chances: Floats, pattern: str | None) -> str:
    """Each mark as the point or comma that it looks like, unless the pattern wants the other."""
    options = [
        sign if sign != "." else ".," if chances[step, POINT] >= chances[step, COMMA] else ",."
        for sign, step in zip(best.text, best.steps, strict=True)
    ]
    spellings = list(map("".join, islice(product(*options), 256)))
    return next(filter(automaton(pattern or ".*").matches, spellings), spellings[0])


def _chance_of(sign: str, chances: Floats) -> float:
    signs = (POINT, COMMA) if sign in ".," else (SIGNS.index(sign),)
    chance: float = max(sum(row[each] for each in signs) for row in chances.tolist())
    return round(min(chance, 1), DECIMALS)


def _boxes(places: list[float], writing: Writing | None, picture: Image.Image) -> list[list[int]]:
    """Each sign gets the ink that is nearer to its place than to another's, or else that room."""
    left, top, right, bottom = writing.box if writing else (0, 0, *picture.size)
    inked = writing.ink > 0.3 if writing else np.zeros((1, 1), np.bool_)
    across, down = (right - left) / inked.shape[1], (bottom - top) / len(inked)
    reach = 0.7 * (bottom - top)
    cuts = [places[0] - reach, *(sum(two) / 2 for two in pairwise(places)), places[-1] + reach]
    # A JPEG may have been decoded at a fraction of its size.
    zoom = picture.info.get("zoom", 1)
    boxes = []
    for start, stop in pairwise(min(max(cut, 0), picture.width) for cut in cuts):
        box = start, top, stop - start, bottom - top
        first, end = (max(round((x - left) / across), 0) for x in (start, stop))
        ys, xs = (each.tolist() for each in inked[:, first:end].nonzero())
        if xs:
            x, y = left + (first + min(xs)) * across, top + ys[0] * down
            box = x, y, (max(xs) + 1 - min(xs)) * across, (ys[-1] + 1 - ys[0]) * down
        boxes.append([round(each * zoom) for each in box])
    return boxes
