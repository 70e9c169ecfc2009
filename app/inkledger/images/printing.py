"""Decide which straight lines were printed on the paper, and which are strokes of the digit."""

from dataclasses import replace

import numpy as np

from inkledger.images.arrays import Floats
from inkledger.images.marks import Writing, find_writing
from inkledger.images.rules import Rule, erase_rules, find_rules


def without_ruling(dark: Floats, grain: float) -> Floats | None:
    """The picture without the lines of ruled or squared paper, or None if it has none."""
    level, upright = _ruling(dark, grain), _ruling(dark.T, grain)
    rules = level + upright
    if not rules:
        return None
    cleaned = dark.copy()
    if len(level) in (2, 3) and not upright:
        _erase_cell_walls(cleaned, level, grain)
    erase_rules(cleaned, level)
    erase_rules(cleaned.T, upright)
    rest = find_writing(cleaned, grain)

    # In a tight crop, the stem of a 1 or the bar of a 7 crosses the picture too.
    if len(rules) <= 2:
        likeness = min(rule.darkness for rule in rules) / rest.darkness if rest else 1
        stem = len(upright) == 1 and 0.15 < upright[0].path.mean() / dark.shape[1] < 0.85
        fills = rest is not None and rest.edges_reached(dark.shape) >= 2
        if (stem and likeness > 0.7) or (fills and likeness > 0.25):
            return None
    return np.zeros_like(dark) if rest and _is_crumbs(rest, rules, dark) else cleaned


def unframed(writing: Writing, dark: Floats, grain: float) -> Writing | None:
    """The writing without its box, or the short lines that it was written on."""
    # A box may have a printed caption beside it, so it is first looked for by itself.
    whole = writing.rows, writing.columns
    for region in [whole] if writing.core == whole else [writing.core, whole]:
        if (rest := _inside_frame(writing, dark[region].copy(), grain)) is not writing:
            return rest
    return writing


def _inside_frame(writing: Writing, inside: Floats, grain: float) -> Writing | None:
    """`writing` itself comes back if this region of it is no frame."""
    height, width = inside.shape
    level = _long_lines(inside, grain)
    upright = _outer(_long_lines(inside.T, grain), width) if len(level) >= 2 else []
    if is_box := bool(upright and _outer(level, height)):
        level = _outer(level, height)
    is_wide = width > 1.5 * height
    if not (is_box or (level and is_wide) or (len(level) >= 3 and width > 0.9 * height)):
        return writing

    erase_rules(inside, level)
    erase_rules(inside.T, upright if is_box else [])
    # The margin keeps a digit that touches the box from counting as cut off.
    rest = find_writing(np.pad(inside, 3), grain)
    if rest is None or len(rest.ink) < 0.2 * height or _is_crumbs(rest, level, inside):
        # With nothing inside, a tall box is a squared-off 0 or 8, and a lone line is a stroke.
        return None if is_box and width > 0.7 * height else writing
    if is_box or (rest.ink.shape[1] < 0.55 * width and (is_wide or len(rest.ink) < 0.9 * height)):
        return replace(rest, rows=writing.rows, columns=writing.columns)
    return writing


def _ruling(dark: Floats, grain: float) -> list[Rule]:
    """No digit has four long straight strokes side by side, so those need not cross the picture."""
    rules = find_rules(dark, grain)
    if len(rules) < 4:
        return [rule for rule in rules if rule.crosses]
    darkness = np.median([rule.darkness for rule in rules])
    cover = np.median([rule.cover for rule in rules])
    return [
        rule
        for rule in rules
        if rule.crosses or (rule.darkness < 1.5 * darkness and rule.cover > 0.75 * cover)
    ]


def _erase_cell_walls(dark: Floats, level: list[Rule], grain: float) -> None:
    """In a row of boxes, the walls run only from one long line to the next."""
    top, *_, bottom = sorted(level, key=lambda rule: rule.path.mean())
    between = dark[max(0, round(top.path.min())) : max(0, round(bottom.path.max()))].T
    width, height = between.shape
    gap = min(float(np.mean(bottom.path - top.path)), height)
    walls = [
        rule
        for rule in find_rules(between, grain)
        if rule.cover * height > 0.9 * gap and abs(rule.path.mean() - width / 2) > 0.15 * gap
    ]
    if len(walls) >= 2:
        erase_rules(between, walls)


def _long_lines(dark: Floats, grain: float) -> list[Rule]:
    boldest = max(6, 0.07 * dark.shape[1])
    return [rule for rule in find_rules(dark, grain) if rule.cover > 0.7 and rule.reach <= boldest]


def _outer(rules: list[Rule], height: int) -> list[Rule]:
    """The top and bottom lines of a box, or none. Any between them are the digit's."""
    if len(rules) < 2:
        return []
    top, *_, bottom = sorted(rules, key=lambda rule: rule.path.mean())
    return [top, bottom] if np.mean(bottom.path - top.path) > 0.65 * height else []


def _is_crumbs(rest: Writing, rules: list[Rule], dark: Floats) -> bool:
    """Whether it is only what erasing these lines left of them."""
    small = max(rest.ink.shape) < 0.03 * max(dark.shape)
    darkness = np.median([rule.darkness for rule in rules])
    return bool(rest.darkness < (1.2 if small else 0.2) * darkness)
