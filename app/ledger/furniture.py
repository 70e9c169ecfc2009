"""Finds the rows of a printed report that are not figures: page headers, headings and footers."""

from collections import defaultdict

import numpy as np

from app.ledger.body import Body, Mask, Role, among, rows_of
from app.ledger.headers import CAPTION, PAGE_FURNITURE, RULE
from app.ledger.kinds import DATE
from app.ledger.totals import group_name

LONGEST_HEADING = 120


def mark_repeated_headers(body: Body) -> None:
    """A row repeats the header if it has the header's words, or all of them but a first one."""
    columns = body.stack.columns
    patterns = {
        tuple((name, cells[row]) for name, cells in columns.items() if cells[row])
        for row in rows_of(body.roles == Role.HEADER)
    }
    by_last: dict[str, list[tuple[tuple[str, str], ...]]] = defaultdict(list)
    for pattern in patterns:
        by_last[pattern[-1][0]].append(pattern)
    for last, group in by_last.items():
        spellings = {spell(p[-1][1]) for p in group for spell in (str, str.upper, str.lower)}
        for row in rows_of(among(columns[last], spellings) & body.lines):
            for pattern in group:
                same = [columns[name][row].lower() == cell.lower() for name, cell in pattern]
                extra = len(body.stack.filled_cells(row)) - len(pattern)
                if extra <= 0 and all(same[len(same) > 2 :]):
                    body.roles[row] = Role.REPEATED_HEADER


def mark_footers(body: Body) -> None:
    """Mark rules, page numbers, dates of printing and titles that come again."""
    titles = {tuple(body.stack.filled_cells(row)) for row in rows_of(body.roles == Role.TITLE)}
    for row in rows_of(_unlike_lines(body)):
        cells = body.stack.filled_cells(row)
        if tuple(cells) in titles:
            body.roles[row] = Role.TITLE
        elif all(map(RULE.fullmatch, cells)):
            body.roles[row] = Role.BLANK
        elif all(map(DATE.fullmatch, cells)) or any(map(_is_furniture, cells)):
            body.roles[row] = Role.FOOTER


def mark_headings(body: Body) -> None:
    """Of the rows with words and no figures, tell headings and notes from lines left blank."""
    stack = body.stack
    full = body.lines & (body.has_figures if body.figures else body.count(stack.columns) > 1)
    if not full.any():
        return
    usual = body.usual(full, 0.6)
    counts = body.count(stack.columns)
    bare = body.lines & ~full & (counts <= 2) & (body.count(body.figures) == 0)
    if not bare.any():
        return
    short = (counts == 1) & (body.count(usual) < len(usual))
    totals = rows_of(body.roles == Role.TOTAL)
    totalled = {group_name(cell) for row in totals for cell in stack.filled_cells(row)} - {""}
    after_break = body.after_gaps()
    after_break[1:] |= ~full[:-1]
    tails = _tails(body, full)
    opening = bare & ~tails
    first = int(np.argmax(body.lines))
    # In a report with sections, the first line has a heading over it as the others do.
    opens = bare[first] or (first > 1 and body.roles[first - 2] == Role.TITLE and bool(totals))
    at_breaks = bool(after_break[opening].all()) and (bool(totals) or opening.sum() > 1)
    texts = {row: " ".join(stack.filled_cells(row)) for row in rows_of(bare)}
    styled = _stand_out([texts[row] for row in rows_of(opening)], body, full)
    pages = np.flatnonzero(body.roles == Role.REPEATED_HEADER)
    for row, text in texts.items():
        is_caption = bool(CAPTION.fullmatch(text))
        if tails[row]:
            is_note = short[row] or after_break[row] or is_caption or len(text) > LONGEST_HEADING
            if is_note and (counts[row] == 1 or is_caption or after_break[row] > (len(usual) < 3)):
                body.roles[row] = Role.FOOTER
        elif len(text) > LONGEST_HEADING and short[row]:
            body.roles[row] = Role.FOOTER
        elif (
            group_name(text) in totalled
            or (opens and (short[row] or at_breaks or styled))
            or (is_caption and (short[row] or after_break[row]))
            or _leads_to(row, pages, full)
        ):
            body.roles[row] = Role.HEADING


def _unlike_lines(body: Body) -> Mask:
    """Rows with no figures that lack a usual column, or have words where figures go."""
    counts = body.count(body.stack.columns)
    if not body.figures:
        return body.lines & (counts == 1) & (len(body.usual(body.lines, 0.6)) > 1)
    usual = body.usual(body.lines & body.has_figures, 0.6)
    odd = (body.count(usual) < len(usual)) | (counts <= 2) | (body.count(body.figures) > 0)
    unlike: Mask = body.lines & ~body.has_figures & odd
    return unlike


def _is_furniture(cell: str) -> bool:
    return bool(PAGE_FURNITURE.search(cell[:LONGEST_HEADING]))


def _tails(body: Body, full: Mask) -> Mask:
    """The rows below the last full line of their sheet."""
    tails = np.zeros_like(full)
    for part in body.stack.parts:
        lines = np.flatnonzero(full[part.start : part.stop])
        tails[part.start + (lines[-1] if len(lines) else 0) : part.stop] = True
    return tails


def _stand_out(texts: list[str], body: Body, full: Mask) -> bool:
    """Whether these are all written as headings are, in capitals or with a colon, and lines not."""

    def is_styled(text: str) -> bool:
        return text.isupper() or text.endswith(":")

    lines = [" ".join(body.stack.filled_cells(row)) for row in rows_of(full)[:20]]
    return all(map(is_styled, texts)) and not all(map(is_styled, lines))


def _leads_to(row: int, headers: np.ndarray, full: Mask) -> bool:
    """Whether a row is among the titles of a new page."""
    following = headers[np.searchsorted(headers, row) :][:1]
    return any(header - row < 8 and not full[row:header].any() for header in following)
