"""Gives each line the groups that a report prints only once: in a heading, or on a first row."""

import re
from collections import defaultdict
from itertools import compress, groupby, pairwise

import numpy as np

from inkledger.ledger.reading.kinds import DATE, WORD, ColumnType, header_words
from inkledger.ledger.reading.layout.body import Body, Mask, Role, rows_of
from inkledger.ledger.reading.layout.headers import PAGE_FURNITURE, captions_in, names_group
from inkledger.ledger.reading.layout.total_labels import group_name
from inkledger.tables import terms
from inkledger.text import name_key

SECTION = "Section"
DEEPEST_SECTION = 8
MOST_CAPTIONS = 8
CONTINUED = re.compile(r"\W*\bcont(?:inued|'?d|\.)\W*$", re.IGNORECASE)

# The rows on which a column takes a new value, and those values.
Changes = dict[int, str]


def fill_groups(body: Body, summing_headings: list[int]) -> dict[str, list[str]]:
    """Fill blank group cells in place. Returns the columns that headings and captions make."""
    headings = body.roles == Role.HEADING
    headings[summing_headings] = True
    outline = _outline_columns(body, headings)
    _fill_down(body, headings, outline)
    headings &= body.count(outline) == 0
    made = {}
    changes, headed = _sections(body, headings)
    known = {name_key(str(name)) for name in (*changes, *body.stack.columns)}
    changes.update((k, v) for k, v in _closing_captions(body).items() if name_key(k) not in known)
    for name in changes:
        cells = _carried(changes[name], len(body.stack))
        # A title that stands over every line tells none from another.
        if name in headed or len(set(compress(cells, body.lines.tobytes()))) > 1:
            made[name] = cells
    sections = [name for name in made if isinstance(name, int)]
    return {
        name if isinstance(name, str) else _section_name(sections.index(name)): cells
        for name, cells in made.items()
    }


def _section_name(depth: int) -> str:
    return f"{SECTION} {depth + 1}" if depth else SECTION


def _outline_columns(body: Body, headings: Mask) -> list[str]:
    """Named columns that only headings fill."""
    lines = body.lines
    return [
        name
        for name in body.wording
        if name not in body.stack.unnamed
        and (body.filled[name] & headings).any()
        and not (body.filled[name] & lines).any()
    ]


def _fill_down(body: Body, headings: Mask, outline: list[str]) -> None:
    lines = body.lines
    totals = rows_of(body.roles == Role.TOTAL)
    totalled = {group_name(cell) for row in totals for cell in body.stack.filled_cells(row)}
    restarts = np.zeros_like(lines)
    leading = True
    for name in body.wording:
        cells, filled = body.stack.columns[name], body.filled[name]
        if name in outline:
            starts = filled & headings
        elif (restarts.any() and (filled == restarts)[lines].all()) or _is_group(
            body, name, totalled, restarts, leading=leading
        ):
            starts = filled & lines
        else:
            describes = body.kinds[name] is ColumnType.TEXT and len(set(cells[:2000])) > 3
            leading &= not describes or bool(terms.GROUPS.intersection(header_words(name)))
            leading &= not filled[lines].any() or filled[lines].mean() > 0.9
            continue
        changes = dict.fromkeys(rows_of(restarts), "") | {r: cells[r] for r in rows_of(starts)}
        carried = _carried(changes, len(cells))
        for row in rows_of(lines & ~filled):
            cells[row] = carried[row]
        # The same value, printed again on a new page, opens no new group.
        restarts[[row for row in rows_of(starts) if carried[row] != carried[row - 1]]] = True


def _is_group(body: Body, name: str, totalled: set[str], restarts: Mask, *, leading: bool) -> bool:
    """Whether a column's blanks mean "as above", and not "does not apply"."""
    lines = body.priced if body.priced.any() else body.lines
    filled = body.filled[name][lines]
    opens_filled = body.filled[name][body.lines][0]
    if filled.all() or not opens_filled or len(body.wording) == 1:
        return False
    cells = body.stack.columns[name]
    rows = rows_of(body.filled[name] & lines)
    # A report prints a group's name again only on a new page, or inside a new outer group.
    breaks = np.cumsum(body.after_gaps() | ~body.lines | restarts)
    repeats = sum(cells[a] == cells[b] and breaks[a] == breaks[b] for a, b in pairwise(rows))
    if repeats > 0.02 * len(rows):
        return False
    nested = restarts.any()
    values = [cells[row] for row in rows]
    named = set(header_words(name))
    if body.kinds[name] is ColumnType.TEXT and 2 * sum(
        group_name(v) in totalled for v in values
    ) > len(rows):
        return True
    if named & terms.OPTIONAL and not named & terms.GROUPS:
        return False
    # Where blanks are scattered over the table, they seldom mean that.
    patterns = (body.filled[other][lines] for other in body.wording)
    if not named & terms.PLACES and sum(p.any() and not p[0] for p in patterns) > 2:
        return False
    # The lines must still be told apart by some other column.
    others = [other for other in body.usual(lines, 0.9) if other != name]
    if not others or (filled.mean() > 0.75 and not (nested and named & terms.GROUPS)):
        return False
    if leading and body.wording.index(name) < body.wording.index(others[-1]):
        return True
    return bool(named & terms.PLACES) and 1 < len(set(values)) == len(values) <= len(filled) / 2


def _sections(body: Body, headings: Mask) -> tuple[dict[str | int, Changes], set[str | int]]:
    """The changes of each caption, by its name, and of each level of heading, by its depth.

    Also which of those a heading set, and not just the titles of a page.
    """
    found: dict[str | int, Changes] = defaultdict(dict)
    headed: set[str | int] = set()
    spellings: dict[str, str] = {}
    # The open headings, outermost first, each with its row.
    path: list[tuple[str, int]] = []
    lines_before = np.cumsum(body.lines)
    closing = (body.roles == Role.TOTAL) & ~headings & headings.any()
    rows = rows_of(headings | closing | (body.roles == Role.TITLE))
    for _, run in groupby(rows, lambda row: lines_before[row]):
        texts: dict[str, int] = {}
        for row in run:
            text, captions = _heading_at(body, row)
            if closing[row]:
                names = [group_name(heading) for heading, _ in path]
                if group_name(text) in names:
                    for depth in range(names.index(group_name(text)), len(path)):
                        found[depth][row] = ""
                continue
            if text:
                texts[text] = row
            for key, value in captions.items():
                if name_key(key) in spellings or len(spellings) < MOST_CAPTIONS:
                    name = spellings.setdefault(name_key(key), key)
                    found[name][row] = value
                    headed.update([name] if headings[row] else [])
        if texts:
            path = _moved_on(path, texts, headings)
            for depth, (text, start) in enumerate(path):
                found[depth][row] = text
                headed.update([depth] if headings[start] else [])
    return found, headed


def _closing_captions(body: Body) -> dict[str, Changes]:
    """The groups that only their totals name, as `Function: Transport` does under its lines."""
    found: dict[str, Changes] = {}
    for row in rows_of(body.roles == Role.TOTAL):
        for key, value in _heading_at(body, row)[1].items():
            is_group = terms.TOTALS.isdisjoint(header_words(key))
            if is_group and (key in found or len(found) < MOST_CAPTIONS):
                changes = found.setdefault(key, {0: ""})
                changes[next(reversed(changes))] = value
                changes[row] = ""
    return found


def _moved_on(
    path: list[tuple[str, int]], run: dict[str, int], headings: Mask
) -> list[tuple[str, int]]:
    """A run of headings replaces as many of the innermost ones. A new page repeats the outer."""
    open_texts = [text for text, _ in path]
    new = [
        (text, row)
        for text, row in run.items()
        if text not in (open_texts[:-1] if headings[row] else open_texts)
    ]
    kept = max(len(path) - len(new), 0)
    if all(headings[row] for _, row in new):
        kept = max(kept, next((depth for depth, (_, row) in enumerate(path) if headings[row]), 0))
    return [*path[:kept], *new][-DEEPEST_SECTION:]


def _heading_at(body: Body, row: int) -> tuple[str, dict[str, str]]:
    """A row's words as a heading, or else the groups that it names, as `Fund: 100` does."""
    names = body.wording if body.roles[row] == Role.TOTAL else body.stack.columns
    cells = [CONTINUED.sub("", body.stack.columns[name][row][:300]) for name in names]
    cells = [c for c in cells if c and not (PAGE_FURNITURE.search(c) or DATE.fullmatch(c))]
    text = " ".join(cells)
    captions = captions_in(cells)
    groups = {key: value for key, value in captions.items() if names_group(key)}
    is_heading = WORD.search(text) and not (groups if body.roles[row] != Role.TITLE else captions)
    return text.rstrip(":") if is_heading else "", groups


def _carried(changes: Changes, length: int) -> list[str]:
    rows = sorted(changes)
    values = np.array(["", *(changes[row] for row in rows)], object)
    carried: list[str] = np.repeat(values, np.diff([0, *rows, length])).tolist()
    return carried
