"""Rows with words and no figure: headings, wrapped text, notes, and lines left unfunded."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from inkledger.ledger.distinct import Ints, Mask
from inkledger.ledger.plan import Kind
from inkledger.ledger.reading.headers import UNNAMED
from inkledger.ledger.reading.rows.kinds import kind_named
from inkledger.ledger.reading.rows.marks import indents_of
from inkledger.ledger.reading.rows.totals import Run
from inkledger.ledger.reading.rows.verdicts import Verdicts
from inkledger.ledger.reading.stack import Stack, joined
from inkledger.ledger.reading.vocabulary import (
    CODES,
    IDS,
    SPENT_ON,
    SUMMARY,
    YEAR,
    YEARS,
    header_words,
)

SECTION = "Section"
LEVELS = 4
_CAPTION = re.compile(r"(?:totals? (?:for )?)?([^\W\d][\w ]{1,24}?)\s*:\s*(\S.*)", re.IGNORECASE)
_GROUPS = (CODES | YEARS | {"fiscal", "cost", "name"}) - IDS - {"date", "page", "period"}


class Heading(NamedTuple):
    text: str
    # Outer headings have lower ranks.
    rank: tuple[int, int]
    # The column that it fills. With none, it goes to a Section column.
    home: str | None = None


@dataclass(frozen=True)
class Layout:
    """What is known of the rows when their headings are looked for."""

    stack: Stack
    # The columns that are not figures, and the bits of those that each row fills.
    columns: list[str]
    pattern: Ints
    lines: Mask
    runs: Mapping[int, Run]


def sort_bare_rows(
    layout: Layout, bare: Mask, words: list[str], labels: Iterable[str], verdicts: Verdicts
) -> dict[int, Heading]:
    """Mark the headings, notes and wrapped text among the `bare` rows. The rest stay lines."""
    stack, pattern, lines = layout.stack, layout.pattern, layout.lines
    if not bare.any() or not lines.any():
        return {}
    like_lines = np.isin(pattern, np.unique(pattern[lines]))
    worded = sum(1 << layout.columns.index(name) for name in words[:56] if name in layout.columns)
    several = (pattern & worded) & ((pattern & worded) - 1) > 0
    index = np.flatnonzero(bare & ~(like_lines & several))
    texts = joined(stack.cells[index], " ").to_list()
    indent, last_line = indents_of(stack), np.flatnonzero(lines)[-1]
    follows = np.r_[False, (lines | (bare & like_lines))[:-1] & (np.diff(stack.row) == 1)]
    totalled = {" ".join(header_words(re.sub(r"(?i)(sub)?totals?( for)?", "", t))) for t in labels}

    def is_marked(row: int, text: str) -> bool:
        named = " ".join(header_words(text)) in totalled or kind_named(text) or caption_of(text)
        deeper = row < last_line and indent[row + 1] > indent[row]
        return bool(named or deeper or re.search(f"{SUMMARY}|:$", text) or re.match(YEAR, text))

    rows = [(row, text) for row, text in zip(index.tolist(), texts, strict=True) if text]
    marked = {row for row, text in rows if is_marked(row, text)}
    alike = [row for row, _ in rows if like_lines[row] and row not in marked]
    # A row that looks like a line is a heading only in a file that is laid out that way.
    if len(alike) > 1 and alike[-1] < last_line:
        above = dict(rows).get(alike[0] - 1, "")
        marked.update(alike if kind_named(above) or not lines[: alike[0]].any() else ())
    # Revenue ends somewhere, though no heading may say that spending begins.
    if {kind_named(text) for _, text in rows} - {None} == {Kind.REVENUE}:
        marked.update(row for row, text in rows if re.search(SPENT_ON, text) and row in alike)
    opening = {pattern[row] for row, _ in rows if not follows[row] and row < last_line}
    used = np.bitwise_or.reduce(pattern[lines])
    headings = {}
    for row, text in rows:
        fits = follows[row] and pattern[row] & worded & pattern[row - 1] == pattern[row]
        if row in marked or (not like_lines[row] and (pattern[row] in opening or not fits)):
            if row > last_line:
                verdicts.mark([row], Kind.NOTE, "note")
                continue
            first = max(int(pattern[row] & -pattern[row]).bit_length() - 1, 0)
            is_own = pattern[row] == 1 << first and not pattern[row] & used
            home = layout.columns[first] if is_own else UNNAMED
            rank = (first, int(indent[row]))
            headings[row] = Heading(text, rank, None if home.startswith(UNNAMED) else home)
        elif fits and (text[0].islower() or not like_lines[row]):
            is_sentence = row > last_line and text.endswith(".")
            verdicts.mark([row], Kind.NOTE, "note" if is_sentence else WRAPPED)
    verdicts.mark(list(headings), Kind.HEADING, "heading")
    return headings


WRAPPED = "continues the line above"


def caption_of(text: str) -> tuple[str, str] | None:
    """The column and the value of a heading such as `Fund: 100 - General`."""
    match = _CAPTION.fullmatch(text) or re.fullmatch(r"(\w+) (\d+ \D.*)", text)
    named = header_words(match[1]) if match else []
    return (match[1].title(), match[2]) if match and named and _GROUPS.issuperset(named) else None


def heading_columns(
    layout: Layout, headings: Mapping[int, Heading], labels: Mapping[int, str]
) -> dict[str, pl.Series]:
    """What stands over each line, by the name of the column that it goes in."""
    changes: dict[str, dict[int, str | None]] = {}
    captions = {row: found for row, h in headings.items() if (found := caption_of(h.text))}
    for row, run in layout.runs.items():
        if run.exact and (found := caption_of(labels.get(row, ""))):
            changes.setdefault(found[0], {}).setdefault(run.stop, None)
            changes[found[0]][run.start] = found[1]
    for row, (name, value) in captions.items():
        changes.setdefault(name, {})[row] = value
    plain = {row: heading for row, heading in headings.items() if row not in captions}
    shown: dict[str, str] = {}
    for row, above in _open_headings(layout, plain):
        homed = {heading.home: heading for heading in above if heading.home}
        rest = [heading for heading in above if heading not in homed.values()][-LEVELS:]
        now = {f"{SECTION} {n}".removesuffix(" 1"): h.text for n, h in enumerate(rest, 1)}
        now |= {home: heading.text for home, heading in homed.items()}
        for name in {**shown, **now}:
            changes.setdefault(name, {})[row] = now.get(name)
        shown = now
    columns = {}
    for name, values in changes.items():
        starts = sorted(values)
        which = np.searchsorted(starts, np.arange(len(layout.lines)), side="right")
        column = pl.Series(name, [None, *map(values.get, starts)], pl.String).gather(which)
        said = column.filter(layout.lines)
        if said.n_unique() > 1 or (name in layout.columns and said.null_count() == 0):
            columns[name] = column
    return columns


def _open_headings(
    layout: Layout, headings: Mapping[int, Heading]
) -> Iterable[tuple[int, list[Heading]]]:
    """The headings in force from each row where they change, outermost first.

    Headings in a row nest, and replace as many of their rank. A total closes the one that it adds.
    """
    if not headings:
        return
    lines_before = np.cumsum(np.r_[0, layout.lines])
    closing = {row: run for row, run in layout.runs.items() if run.exact and run.stop <= row}
    sheets = layout.stack.starts[:-1][[bool(rows) for rows in layout.stack.headers]].tolist()
    above: list[tuple[int, Heading]] = []
    events = sorted({*headings, *closing, *sheets})
    for lines, group in groupby(events, key=lambda row: lines_before[row]):
        rows, closed = list(group), 0
        for position, row in enumerate(rows):
            if row in sheets:
                above = []
            if row in closing:
                start = lines_before[closing[row].start]
                depth = len(above)
                above = [entry for entry in above if entry[0] <= start]
                above = above[:-1] if above and above[-1][0] == start else above
                closed += depth - len(above)
            if heading := headings.get(row):
                peers = sum(
                    r in headings and headings[r].rank == heading.rank for r in rows[position:]
                )
                above = [e for e in above if e[0] == lines or e[1].rank <= heading.rank]
                while above and above[-1][0] < lines and above[-1][1].rank == heading.rank:
                    if peers <= closed:
                        break
                    above.pop()
                    closed += 1
                above.append((lines, heading))
        yield rows[-1], [heading for _, heading in above]
