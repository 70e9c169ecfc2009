"""Finds the rows of a printed report that are not figures: page headers, headings and footers."""

from collections import defaultdict

import numpy as np

from inkledger.ledger.reading.kinds import DATE
from inkledger.ledger.reading.layout.body import Body, Mask, Role, among, rows_of
from inkledger.ledger.reading.layout.headers import (
    CAPTION,
    PAGE_FURNITURE,
    RULE,
    captions_in,
    names_group,
)
from inkledger.ledger.reading.layout.total_labels import group_name

LONGEST_HEADING = 120
PAGE_LABELS = frozenset({"Page:", "PAGE:", "Page No:", "Page No.", "Page #"})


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
    """Mark rules, captions, page numbers, dates of printing and titles that come again."""
    titles = {tuple(body.stack.filled_cells(row)) for row in rows_of(body.roles == Role.TITLE)}
    numbered = _page_numbers(body)
    body.roles[numbered] = Role.FOOTER
    for row in rows_of(_unlike_lines(body) | numbered):
        cells = body.stack.filled_cells(row)
        if tuple(cells) in titles:
            body.roles[row] = Role.TITLE
        elif len(cells) <= 4 and any(map(names_group, captions_in(cells))):
            body.roles[row] = Role.HEADING
        elif all(map(RULE.fullmatch, cells)):
            body.roles[row] = Role.BLANK
        elif all(map(DATE.fullmatch, cells)) or any(
            PAGE_FURNITURE.search(c[:LONGEST_HEADING]) for c in cells
        ):
            body.roles[row] = Role.FOOTER


def mark_headings(body: Body) -> None:
    """Of the rows with words and no figures, tell headings and notes from lines left blank."""
    stack = body.stack
    counts = body.count(stack.columns)
    full = body.priced if body.figures else body.lines & (counts > 1)
    bare = body.lines & ~full & (counts <= 2) & (body.count(body.figures) == 0)
    if not (full.any() and (body.lines & ~full).any()):
        return
    usual = body.usual(full, 0.6)
    lacking = body.count(usual) < len(usual)
    short = (counts == 1) & lacking
    totals = rows_of(body.roles == Role.TOTAL)
    totalled = {group_name(cell) for row in totals for cell in stack.filled_cells(row)} - {""}
    # A heading may fill the columns of codes, as its total does.
    for row in rows_of(body.lines & ~full & ~bare & lacking) if totals else ():
        if group_name(" ".join(stack.filled_cells(row))) in totalled:
            body.roles[row] = Role.HEADING
    after_break = body.after_gaps()
    after_break[1:] |= ~full[:-1]
    tails = _tails(body, full)
    opening = bare & ~tails
    # In a report with sections, the first line has a heading over it as the others do.
    first = int(np.argmax(body.lines | (body.roles == Role.HEADING)))
    opens = (
        bare[first]
        or body.roles[first] == Role.HEADING
        or (first > 1 and body.roles[first - 2] == Role.TITLE and bool(totals))
    )
    at_breaks = after_break[opening].all() and (totals or opening.sum() > 1)
    sectioned = opens and (at_breaks or _stand_out(body, opening, full))
    pages = np.flatnonzero(body.roles == Role.REPEATED_HEADER)
    for row in rows_of(bare):
        text = " ".join(stack.filled_cells(row))
        caption = CAPTION.fullmatch(text)
        is_long = len(text) > LONGEST_HEADING
        if tails[row]:
            is_sentence = text.endswith(".") or text.count(" ") > 5
            is_apart = after_break[row] and (counts[row] == 1 or len(usual) > 2)
            if (
                is_apart
                or (short[row] and is_sentence)
                or (caption and (counts[row] == 1 or lacking[row]))
            ):
                body.roles[row] = Role.FOOTER
        elif is_long and short[row]:
            body.roles[row] = Role.FOOTER
        elif (
            sectioned
            or group_name(text) in totalled
            or (short[row] and (opens or caption))
            or _leads_to(row, pages, full)
        ):
            body.roles[row] = Role.HEADING


def _page_numbers(body: Body) -> Mask:
    """Rows with a page's number in a cell of its own, where it could pass for an amount."""
    found = np.zeros(len(body.stack), bool)
    for name, cells in body.stack.columns.items():
        # Among words, a bare "Page" may be somebody's name or job.
        labels = PAGE_LABELS | {"Page", "PAGE"} if name in body.figures else PAGE_LABELS
        found |= among(cells, labels.intersection(cells))
    found &= body.lines
    return found


def _unlike_lines(body: Body) -> Mask:
    """Rows with no figures that lack a usual column, or have words where figures go."""
    counts = body.count(body.stack.columns)
    if not body.figures:
        lone: Mask = body.lines & (counts == 1) & (len(body.usual(body.lines, 0.6)) > 1)
        return lone
    usual = body.usual(body.lines & body.has_figures, 0.6)
    odd = (body.count(usual) < len(usual)) | (counts <= 2) | (body.count(body.figures) > 0)
    unlike: Mask = body.lines & ~body.has_figures & odd
    return unlike


def _tails(body: Body, full: Mask) -> Mask:
    """The rows below the last full line of their sheet."""
    tails = np.zeros_like(full)
    for part in body.stack.parts:
        lines = np.flatnonzero(full[part.start : part.stop])
        tails[part.start + (lines[-1] if len(lines) else 0) : part.stop] = True
    return tails


def _stand_out(body: Body, rows: Mask, full: Mask) -> bool:
    """Whether some rows are all written as headings are, or each has lines of other words below."""

    def texts(chosen: Mask) -> list[str]:
        columns = [body.stack.columns[name] for name in body.wording]
        return [" ".join(filter(None, (c[row] for c in columns))) for row in rows_of(chosen)[:200]]

    def is_styled(text: str) -> bool:
        return text.isupper() or text.endswith(":")

    headings, lines = texts(rows), texts(full)
    if all(map(is_styled, headings)) and not all(map(is_styled, lines)):
        return True
    runs = (rows[1:] & ~rows[:-1]).sum() + rows[0]
    is_narrow = len(body.usual(full, 0.6)) <= 2
    return is_narrow and 2 <= runs <= full.sum() / 1.5 and set(headings).isdisjoint(lines)


def _leads_to(row: int, headers: np.ndarray, full: Mask) -> bool:
    """Whether a row is among the titles of a new page."""
    following = headers[np.searchsorted(headers, row) :][:1]
    return any(header - row < 8 and not full[row:header].any() for header in following)
