"""What sets a row apart from the lines: its label, its blanks, its indent or its formula."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np
import polars as pl
from numpy.typing import NDArray

from inkledger.ledger.distinct import Ints, Mask, mask_of, says
from inkledger.ledger.plan import Holds
from inkledger.ledger.reading.rows.totals import OUTLINE_LINES, Rows
from inkledger.ledger.reading.stack import Stack
from inkledger.ledger.reading.vocabulary import CODES, DATE, MONEY, TOTALS, header_words, terms
from inkledger.tables.places import column_index

OPENING = r"(?i)^\W*(?:(?:beginning|opening) balance|balance forward)\W*$"
_CLOSING = r"(?i)^\W*(?:ending|closing) balance\W*$"
# Figures that are worked out from others, and are not the sum of the lines beside them.
RESULT = "(?i)" + (
    r"^\W*(?:(?:balance )?(?:carried|brought) (?:forward|fwd)|gross profit|(?:of which|memo:).*"
    r"|net (?:operating |other )?(?:income|loss|revenues?|change|increase|decrease|surplus|of)\b.*"
    r"|(?:excess|deficiency)\b.*\b(?:revenues?|receipts)\b.*|revenues? (?:over|less|minus)\b.*"
    r"|(?:operating )?surplus\W*(?:or)?\W*deficit|(?:operating )?(?:surplus|deficit)|page:"
    r"|square feet"
    r"|(?:(?:state|district|national|county|peer) )?(?:average|median)"
    r"|record count|number of \w+|(?:(?:total|student|projected) )*(?:enrol+ment|adm|ada|ftes?)"
    r"|(?:cost|spending|expend\w+) per \w+|per.(?:pupil|student) (?:cost|spend|expend)\w*)\W*$"
    f"|{OPENING}|{_CLOSING}".replace("(?i)", "")
)
TOTAL = (
    r"(?i)\b(?:sub-?)?totals?\b|\b(?:fund|district|operating|school) budget$"
    r"|^(?:all(?: \w+s)?|(?:gross|net) budget|sum|summe|gesamt|overall|combined)\W*$"
)
_TOTAL_WORDS = TOTALS | terms("sum summe gesamt")
_WHOLE = terms("""
    grand sub overall report all of for the and general operating fund funds budget expenditure
    expenditures expense expenses revenue revenues income requirements resources appropriations
""")
# What a report prints in place of a code that a total spans.
_MASKED = r"^[-*xX_. ]+$"
LOOSE, NAMED, PLAIN = 1, 2, 3


@dataclass(frozen=True)
class Marks:
    """The rows that have figures, and where they are in the stack."""

    index: Ints
    rows: Rows
    # Each labelled row's label, by its place in the stack.
    labels: dict[int, str]


def blanks_pattern(cells: pl.DataFrame) -> Ints:
    """For each row, a bit for each column that it fills."""
    pattern = np.zeros(cells.height, np.int64)
    for bit, column in enumerate(cells.get_columns()[:56]):
        is_filled, top = column.is_not_null(), column.head(5000)
        if (is_mask := says(top, _MASKED)).any():
            is_filled &= ~column.is_in(top.filter(is_mask).implode())
        pattern |= mask_of(is_filled) * np.int64(1 << bit)
    return pattern


def indents_of(stack: Stack) -> NDArray[np.int32]:
    indents = np.zeros(len(stack), np.int32)
    for sheet, grid in enumerate(stack.grids):
        inside = {row: n for row, n in grid.indents.items() if row <= grid.rows[-1]}
        indents[stack.index(sheet, inside)] = list(inside.values())
    for name in (name for name in stack.cells.columns if header_words(name) == ["level"]):
        indents += stack.cells[name].cast(pl.UInt8, strict=False).fill_null(0).to_numpy()
    return indents


def marks_of(
    stack: Stack,
    figures: dict[str, Ints],
    holds: Mapping[str, Holds],
    pattern: Ints,
    rows: Mask,
    bare: Mask,
) -> Marks:
    """`rows` have figures, and `bare` rows have words alone."""
    index = np.flatnonzero(rows)
    words = [name for name in holds if holds[name] in (Holds.WORDS, Holds.PEOPLE)]
    headings = {_key(c) for name in words for c in stack.cells[name].filter(bare).drop_nulls()}
    labels, strength = _labels(stack, holds, rows, headings)
    strength, pattern, indent = strength[index], pattern[index], indents_of(stack)[index]
    opens = np.r_[True, (np.diff(index) > 1) | (np.diff(stack.row[index]) != 1)]

    plain = pattern[strength == 0][:: len(index) // 5000 + 1]
    filled = [(bit, ((plain >> bit) & 1).mean()) for bit in range(56 if len(plain) else 0)]
    often, mostly = (sum(1 << bit for bit, n in filled if n >= least) for least in (0.25, 0.6))
    thin = (pattern & mostly) != mostly
    is_parent = np.r_[(np.diff(indent) > 0) & ~opens[1:], False]
    matrix = np.column_stack([cents[index] for cents in figures.values()])
    stems, adding = _stems(stack, holds, index, matrix.sum(axis=1))
    is_parent |= stems
    set_in = np.where(is_parent, 1, np.r_[False, np.diff(indent) != 0] * ~opens * (2 + indent))
    echoes = _echoes(stack.cells.select(words), headings)[index] if words else False
    look = np.minimum(set_in, 15) * (strength == 0) << 2 | echoes * np.int8(2) | (strength > 0)
    shape, odd = np.zeros_like(pattern), (look > 0) | ((pattern & often) != often)
    shape[odd] = pattern[odd] << 7 | look[odd] << 1 | 1

    alone = (pattern & (pattern - 1)) == 0
    seen, counts = np.unique(plain, return_counts=True)
    is_odd = thin.copy()
    is_odd[thin] = ~np.isin(pattern[thin], seen[counts > 2])
    # What may be the grand total is no part of the group beside it.
    is_apart = pattern == 0
    is_apart[[0, -1]] |= thin[[0, -1]]
    opens |= is_apart | np.r_[False, is_apart[:-1]]
    thin[thin] = (strength[thin] == 0) | ~np.isin(pattern[thin], seen)
    sure = (strength == PLAIN) | ((strength == NAMED) & (is_odd | alone))
    sure |= _summed(stack, list(figures))[index] | adding
    return Marks(index, Rows(matrix, opens, shape, sure, strength > 0, thin), labels)


def _labels(
    stack: Stack, holds: Mapping[str, Holds], rows: Mask, headings: set[str]
) -> tuple[dict[int, str], NDArray[np.int8]]:
    """The rows that are labelled like totals, and how plainly."""
    labels: dict[int, str] = {}
    strength = np.zeros(len(stack), np.int8)
    words = [name for name in holds if holds[name] is Holds.WORDS]
    for name in (name for name in holds if holds[name] is not Holds.LABELS):
        column, is_money = stack.cells[name], holds[name] is Holds.MONEY
        cells = column.filter(stack.numbers(name).is_text) if is_money else None
        values = stack.distinct(name).values if cells is None else cells
        found = values.filter(says(values, TOTAL) | says(values, RESULT))
        if not len(found):
            continue
        groups = found.str.replace(r"(?i)^total ", "")
        groups = groups.filter((groups != found) & groups.is_in(values.implode()))
        known = headings.union(map(_key, groups))
        of_label = {label: _strength(label, known, name in words[-1:]) for label in found}
        index = np.flatnonzero(mask_of(column.is_in(found.implode())) & rows)
        # `Total Office Supply` is a name where a later column says what was bought.
        later = stack.cells[words[-1]].gather(index) if name in words[:-1] else [None] * len(index)
        for row, label, bought in zip(index.tolist(), column.gather(index), later, strict=True):
            if of_label[label] > max(strength[row], LOOSE if bought else 0):
                labels[row], strength[row] = label, of_label[label]
    # A row with a date is an entry, whatever its memo says, unless it adds up.
    for name in (name for name in holds if holds[name] is Holds.DATES):
        index = np.array([row for row, text in labels.items() if not re.match(_CLOSING, text)], int)
        strength[index[mask_of(stack.cells[name].gather(index).str.contains(DATE))]] = LOOSE
        # What an account brings forward is money that no other row holds.
        strength[[row for row, text in labels.items() if re.match(OPENING, text)]] = 0
    return labels, strength


def _stems(stack: Stack, holds: Mapping[str, Holds], index: Ints, cents: Ints) -> tuple[Mask, Mask]:
    """Rows whose code starts others', as `A 21` or `10 E ---` does, and those that add them up."""
    stems, adding = np.zeros(len(index), bool), np.zeros(len(index), bool)
    names = [name for name in holds if holds[name] is Holds.CODES]
    for name in names[:1] if len(index) <= OUTLINE_LINES else ():
        cells = stack.cells[name].gather(index)
        codes = cells.str.replace(r"\W*(?:--|\*\*|XX|xx).*", "").replace("", None).fill_null("~")
        order = codes.arg_sort().to_numpy()
        ranked = codes.sort()
        first, stop = ranked.search_sorted(codes, "right"), ranked.search_sorted(codes + "~")
        stems = mask_of((stop > first) & ((codes.str.len_chars() > 1) | (codes != cells)))
        before = np.cumsum(np.r_[0, (cents * ~stems)[order]])
        adding = stems & (before[stop.to_numpy()] - before[first.to_numpy()] == cents)
    is_proved = 2 * adding.sum() > stems.sum() and len(set(cents[adding]) - {0}) > 1
    return stems, adding & is_proved


def is_plain(label: str) -> bool:
    return _strength(label, set(), True) == PLAIN


def _strength(label: str, headings: set[str], is_last: bool) -> int:
    said = header_words(label)
    rest = [word for word in said if word not in _TOTAL_WORDS]
    if re.match(RESULT, label):
        # In an earlier column, `Enrollment` is a department.
        return PLAIN if is_last or said[1:] in (["average"], ["median"]) else NAMED
    if said[:1] in (["subtotal"], ["subtotals"]) or said in (
        ["gross", "budget"],
        ["net", "budget"],
    ):
        return PLAIN
    if rest == said:
        return LOOSE
    if rest and _WHOLE.issuperset(rest):
        return PLAIN
    is_named = said[-1] in _TOTAL_WORDS or rest[0] in ("for", "of") or ":" in label
    is_known = " ".join(rest) in headings or (MONEY | CODES | _WHOLE).issuperset(rest)
    return NAMED if is_named or is_known else LOOSE


def _key(text: str) -> str:
    return " ".join(header_words(text))


def _echoes(words: pl.DataFrame, headings: set[str]) -> Mask:
    """Rows whose last words repeat their group's name."""
    last = words.to_series(words.width - 1)
    echoes = [last == column for column in words.get_columns()[:-1]]
    if headings:
        named = [value for value in last.drop_nulls().unique() if _key(value) in headings]
        echoes.append(last.is_in(named))
    return reduce(or_, map(mask_of, echoes), np.zeros(words.height, bool))


def _summed(stack: Stack, money: list[str]) -> Mask:
    """Rows with a formula that adds up other rows of its own column."""
    summed = np.zeros(len(stack), bool)
    for sheet, grid in enumerate(stack.grids):
        columns = {column_index(key) for key, name in stack.names[sheet].items() if name in money}
        rows = [
            row
            for (row, column), areas in grid.sums.items()
            if column in columns
            and all(area.left == area.right == column for area in areas)
            and sum(area.bottom - area.top + 1 for area in areas) > 1
        ]
        summed[stack.index(sheet, rows)] = True
    return summed
