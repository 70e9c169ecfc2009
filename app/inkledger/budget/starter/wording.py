"""Writes each line's cells as ledgers do: in full, abbreviated, run together or cut short."""

import re
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkledger.budget.abbreviations import short_forms
from inkledger.budget.starter.composing import NAMED_JOB, NONE, Book, Indices, Lines
from inkledger.budget.starter.vocabulary import BORROWED, PLACEHOLDER, Vocabulary
from inkledger.budget.taxonomy import TEXT_FIELDS

# The fields that each part fills, how often the second repeats the first in other words, and how
# often a district keeps the part in a field meant for something else.
FIELDS = {
    "activity": ("Function_Description", "Facility_or_Department", 0.35, 0.35),
    "job": ("Job_Title_Description", "Position_Extra", 0.3, 0.1),
    "pay": ("Object_Description", "Sub_Object_Description", 0.25, 0.1),
    "purchase": ("Object_Description", "Sub_Object_Description", 0.25, 0.1),
    "program": ("Program_Description", "Text_1", 0.15, 0.25),
    "fund": ("Fund_Description", "SubFund_Description", 0.3, 0.15),
    "place": ("Location_Description", "Text_3", 0.05, 0.1),
    "heading": ("Text_2", "Program_Description", 0.15, 0.4),
    "category": ("Position_Extra", "Text_3", 0.1, 0.3),
    "series": ("Sub_Object_Description", "Text_3", 0.05, 0.2),
}
_ELSEWHERE = [
    at
    for at, field in enumerate(TEXT_FIELDS)
    for _ in range({"vendor": 0, "Program_Description": 4, "Function_Description": 2}.get(field, 1))
    if "Object" not in field and field != "Job_Title_Description"
]
# The share of lines that come as one piece of text, in the last field.
WITHOUT_ROLES = 0.2
# How often a field holds words that say nothing about the labels.
FILLER = {"text": 0.3, "Text_1": 0.3, "Text_3": 0.2}
# Of a register's lines: those with a vendor, those of them whose name shows a trade, and those
# that say what was bought.
NAMES_ITS_VENDOR = 0.85
TELLING_VENDOR = 0.65
DESCRIBED = 0.55

ABBREVIATED = 0.35
CUT_SHORT = 0.15
RUN_TOGETHER = 0.03
COLUMN_WIDTHS = (15, 20, 24, 25, 28, 30, 30, 30, 35, 40, 50)
# One character holds the place of borrowed wording, so that shortening cannot damage it. The job
# comes first, because a job's title may borrow the activity in turn.
_MARKS = {part: chr(index + 1) for index, part in enumerate(BORROWED)}
_SEPARATORS = re.compile(r"[ ,/]+")
_INNER_VOWELS = re.compile(r"(?<=\w)[aeiou]")


def write_cells(
    vocabulary: Vocabulary, lines: Lines, shown: Lines, books: Indices, random: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """For each text field, every line's cell or None."""
    writer, count = _Writer(vocabulary, random), len(books)
    cells = np.full((len(TEXT_FIELDS), count), "", object)
    has_roles = random.random(count) >= WITHOUT_ROLES

    def sometimes(share: float | NDArray[np.float64]) -> NDArray[np.bool_]:
        return random.random(count) < share

    def put(field: str, texts: NDArray[Any], misfiled: float = 0.0) -> None:
        fields = np.where(has_roles | (field == "vendor"), TEXT_FIELDS.index(field), -1)
        fields = np.where(sometimes(misfiled) & has_roles, random.choice(_ELSEWHERE, count), fields)
        at = fields[texts != ""], np.flatnonzero(texts != "")
        cells[at] = np.where(cells[at] != "", cells[at] + " | ", "") + texts[at[1]]

    for part, (first, second, repeats, misfiled) in FIELDS.items():
        repeated = sometimes(np.where(books == Book.ACCOUNTS, repeats, repeats / 3))
        again = np.where(repeated, shown[part], NONE)
        written = writer.write_part(part, np.concatenate([shown[part], again])).reshape(2, count)
        put(first, written[0], misfiled)
        put(second, written[1], 2 * misfiled)
    for field, share in FILLER.items():
        usual = np.where(books == Book.ACCOUNTS, share, share / 2)
        put(field, writer.write_where("filler", sometimes(usual)), 0.3)

    register, journal = books == Book.REGISTER, books == Book.JOURNAL
    named = register & sometimes(NAMES_ITS_VENDOR)
    telling = named & (sometimes(TELLING_VENDOR) | (lines["pay"] != NONE))
    vendors = writer.write_where("any vendor", named & ~telling)
    vendors += writer.write_where("payee of pay", journal & sometimes(0.25))
    described = register & (sometimes(DESCRIBED) | ~named)
    for part in ("pay", "purchase"):
        vendors += writer.write_vendors(part, np.where(telling, lines[part], NONE))
        put("text", writer.write_part(part, np.where(described, lines[part], NONE), " items"))
    put("vendor", vendors)
    put("text", writer.write_where("invoice memo", register & sometimes(0.4)))
    put("text", writer.write_where("payroll memo", journal & sometimes(0.8)))

    for part, mark in _MARKS.items():
        borrowed = writer.write_part(part, lines[NAMED_JOB if part == "job" else part])
        for column in cells:
            for line, cell in enumerate(column.tolist()):
                if mark in cell:
                    column[line] = cell.replace(mark, borrowed[line]).strip()
    return dict(zip(TEXT_FIELDS, np.where(cells != "", cells, np.array(None)), strict=True))


class _Writer:
    """Writes cells for the groups of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary, random: np.random.Generator) -> None:
        self._parts = vocabulary.parts
        self._phrases = vocabulary.phrases
        self._short_forms = short_forms()
        self._arrays = random
        # Python's generator is several times quicker than NumPy's for one value at a time.
        self._random = Random(int(random.integers(2**63)))

    def write_part(self, part: str, which: Indices, suffix: str = "") -> NDArray[Any]:
        """A cell for each line's group of a part, or an empty one where it has no phrases."""
        cells = np.full(len(which), "", object)
        for index, group in enumerate(self._parts[part]):
            if group.name + suffix in self._phrases:
                at = np.flatnonzero(which == index)
                cells[at] = self.write(group.name + suffix, len(at))
        return cells

    def write_vendors(self, part: str, which: Indices) -> NDArray[Any]:
        """A well-known firm, or a name, a trade and an ending."""
        firms, trades = (self.write_part(part, which, key) for key in (" firms", " trades"))
        local = (trades != "") & ((firms == "") | (self._arrays.random(len(which)) < 0.55))
        names = np.where(local, self.write_where("firm name", local) + " " + trades, firms)
        ended = (names != "") & (self._arrays.random(len(which)) < 0.5)
        return np.where(ended, names + " " + self.write_where("firm ending", ended), names)

    def write_where(self, group: str, wanted: NDArray[np.bool_]) -> NDArray[Any]:
        cells = np.full(len(wanted), "", object)
        cells[wanted] = self.write(group, int(wanted.sum()))
        return cells

    def write(self, group: str, count: int) -> NDArray[Any]:
        """Cells for a group. Every phrase has its turn, then the earlier ones come up most."""
        phrases = self._phrases[group]
        # Ledgers repeat their wording, so the cells are drawn from a smaller set.
        distinct = min(count, 3 * len(phrases) + count // 4)
        templates = [
            *phrases[:distinct],
            *(self._pick(group) for _ in range(len(phrases), distinct)),
        ]
        cells = np.array([self._shorten(self._fill(each)) for each in templates], object)
        return cells[self._arrays.permutation(count) % max(distinct, 1)]

    def _pick(self, group: str) -> str:
        phrases = self._phrases[group]
        return phrases[int(len(phrases) * self._random.random() ** 1.7)]

    def _fill(self, phrase: str) -> str:
        return PLACEHOLDER.sub(
            lambda match: _MARKS.get(match[1]) or self._fill(self._pick(match[1])), phrase
        )

    def _shorten(self, phrase: str) -> str:
        if self._random.random() < ABBREVIATED:
            phrase = self._abbreviate(_SEPARATORS.split(phrase))
        if self._random.random() < RUN_TOGETHER:
            phrase = phrase.replace(" ", "", 1)
        if self._random.random() < CUT_SHORT:
            phrase = phrase[: self._random.choice(COLUMN_WIDTHS)].rstrip()
        return phrase

    def _abbreviate(self, words: list[str]) -> str:
        written = []
        while words:
            length = next((n for n in (4, 3, 2) if " ".join(words[:n]) in self._short_forms), 1)
            written.append(self._short_form(" ".join(words[:length])))
            words = words[length:]
        return " ".join(written)

    def _short_form(self, term: str) -> str:
        chance = self._random.random()
        if term in self._short_forms and chance < 0.7:
            return self._random.choice(self._short_forms[term])
        if len(term) > 5 and term.isalpha():
            if chance > 0.9:
                return _INNER_VOWELS.sub("", term)
            if chance > 0.78:
                return term[: self._random.randint(4, 7)]
        return term
