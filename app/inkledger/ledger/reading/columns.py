"""Chooses the columns that describe a line, and those of its amount and FTE."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from inkledger.budget.rows import COMPETITION_KEYS, is_competition_file
from inkledger.budget.taxonomy import CLASSES
from inkledger.errors import InputError, excerpt
from inkledger.ledger.reading.amounts import parse_number
from inkledger.ledger.reading.answers import added_headers, label_headers, own_columns
from inkledger.ledger.reading.kinds import ColumnType, header_words, kind_of
from inkledger.tables.table import Table
from inkledger.tables.terms import SHEET
from inkledger.text import name_key, words

LISTED_CHOICES = 12


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]
    amounts: tuple[str, ...]
    fte: str | None
    ignored: dict[str, str] = field(default_factory=dict)
    standard: bool = False
    decimal: str | None = None
    amount_candidates: tuple[str, ...] = ()

    def describe(self) -> str:
        lines = [
            f"Text: {_listed(self.text)}",
            f"Amount: {_listed(self.amounts, ' + ') or 'none found'}",
            f"FTE: {_listed([self.fte]) if self.fte else 'none found'}",
        ]
        by_reason: dict[str, list[str]] = {}
        for header, reason in self.ignored.items():
            by_reason.setdefault(reason, []).append(header)
        unused = [f"{_listed(headers)} ({reason})" for reason, headers in by_reason.items()]
        return "\n".join(lines + ([f"Not used: {'; '.join(unused)}"] if unused else []))


def choose_columns(
    table: Table,
    *,
    amount: Sequence[str] = (),
    text: Sequence[str] = (),
    decimal: str | None = None,
    need_amount: bool = True,
    labels: Iterable[str] = CLASSES,
) -> Columns:
    """`amount` and `text` are the user's own choice. The columns of `labels` are never evidence."""
    truths = {*label_headers(table, labels).values(), *label_headers(table).values()}
    own = {header: cells for header, cells in own_columns(table).items() if header not in truths}
    standard = is_competition_file(own)
    kinds = {h: _standard_kind(h) if standard else kind_of(h, own[h]) for h in own}

    def of_kind(kind: ColumnType) -> list[str]:
        return [header for header in kinds if kinds[header] is kind]

    candidates = of_kind(ColumnType.MONEY)
    # Figures under a header that says nothing could be the amount, unless another says it is.
    if not any(name_key(header) in ("amount", "total") for header in candidates):
        rivals = [
            h for h in of_kind(ColumnType.NUMBER) if not candidates or _reaches_thousands(own[h])
        ]
        candidates = list(filter({*candidates, *rivals}.__contains__, own))
    amounts = _named(table, amount, "--amount", truths) or candidates
    if not amount and len(amounts) > 1:
        if need_amount:
            raise _which_amount(table, candidates)
        amounts = []
    described = _named(table, text, "--text", truths) or [
        header
        for header in of_kind(ColumnType.TEXT)
        if header not in amounts and not (header == SHEET and _says_nothing_new(table))
    ]
    described = described or [h for h in of_kind(ColumnType.PERSON) if header_words(h) == ["name"]]
    if not described:
        raise InputError(
            f"No column of {table.name} describes its lines in words; name one with --text.",
            option="--text",
            choices=own,
        )
    fte = _fte_for(amounts, [h for h in of_kind(ColumnType.FTE) if h not in amounts], list(own))
    unused = "not a budget field" if standard else "not chosen"
    used = {*described, *amounts, fte}
    ignored = {
        header: unused if kind in (None, ColumnType.TEXT) else str(kind)
        for header, kind in kinds.items()
        if header not in used
    }
    return Columns(
        tuple(described), tuple(amounts), fte, ignored, standard, decimal, tuple(candidates)
    )


def _standard_kind(header: str) -> ColumnType | None:
    name = name_key(header)
    if name in COMPETITION_KEYS or name == "text":
        return ColumnType.TEXT
    return {"total": ColumnType.MONEY, "fte": ColumnType.FTE}.get(name)


def _reaches_thousands(cells: Sequence[str]) -> bool:
    return any(abs(parse_number(cell) or 0) >= 1000 for cell in cells[:1000])


def _named(table: Table, names: Sequence[str], option: str, truths: set[str]) -> list[str]:
    headers = list(dict.fromkeys(table.require(name, option) for name in names))
    for header in truths.union(added_headers(table.columns)).intersection(headers):
        raise InputError(
            f"{excerpt(header)} holds predictions or answers; leave it out of {option}.",
            field=header,
        )
    return headers


def _which_amount(table: Table, candidates: list[str]) -> InputError:
    listed = ", ".join(map(excerpt, candidates[:LISTED_CHOICES]))
    more = len(candidates) - LISTED_CHOICES
    return InputError(
        f"Several columns of {table.name} could be the amount: {listed}"
        f"{f' and {more} more' if more > 0 else ''}; choose with --amount.",
        option="--amount",
        choices=candidates,
    )


def _says_nothing_new(table: Table) -> bool:
    """Whether the names of the sheets only number them, or repeat what their lines say."""
    names = table.columns[SHEET]
    first_lines = {name: line for line, name in reversed(list(enumerate(names)))}
    new: set[frozenset[str]] = set()
    for name, line in first_lines.items():
        cells = [cells[line] for header, cells in table.columns.items() if header != SHEET]
        said = set(words(" ".join(cells))) | {"sheet", "page", "part", "table", "continued"}
        new.add(frozenset(word for word in header_words(name) if not word.isdigit()) - said)
    return len(new) < max(2, len(first_lines) / 2)


def _fte_for(amounts: list[str], candidates: list[str], headers: list[str]) -> str | None:
    """The FTE of the amount's year and stage. One of another year would mislead."""
    if not amounts:
        return candidates[0] if len(candidates) == 1 else None

    def years(header: str) -> list[str]:
        return [year[-2:] for year in re.findall(r"\d{2,4}", header)]

    def closeness(header: str) -> tuple[int, int]:
        shared = set(header_words(header)) & set(header_words(amounts[0]))
        return len(shared), -abs(headers.index(header) - headers.index(amounts[0]))

    wanted = years(amounts[0])[-1:]
    possible = [h for h in candidates if not wanted or years(h)[-1:] in ([], wanted)]
    return max(possible, key=closeness, default=None)


def _listed(headers: Iterable[str], separator: str = ", ") -> str:
    return separator.join(h if h and h.isprintable() else excerpt(h) for h in headers)
