"""Ledgers that were read lately, kept in memory so that the next question about them is quick."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from threading import Lock, Timer
from typing import TYPE_CHECKING, NamedTuple

from inkledger.errors import InputError, excerpt
from inkledger.limits import Limits
from inkledger.tables.source import Source

if TYPE_CHECKING:
    from inkledger.ledger.core import Books
    from inkledger.ledger.reading.opening import LedgerFile

MOST_KEPT = 16


class NotKeptError(InputError):
    """A request named by its digest a ledger that this process does not hold."""


class Sent(NamedTuple):
    """What a file is known by."""

    digest: str
    name: str


class Key(NamedTuple):
    """It holds the digest of every file, so only someone who has the files can form it."""

    files: tuple[Sent, ...]
    charts: tuple[Sent, ...]
    rest: Hashable


@dataclass(frozen=True)
class Entry:
    books: Books
    size: int
    expiry: Timer


class LedgerMemory:
    def __init__(self) -> None:
        self._entries: dict[Key, Entry] = {}  # The least lately used comes first.
        self._lock = Lock()  # Entries expire on their timers' threads.

    def source(self, wanted: Sent) -> Source:
        for key, books in self._held():
            for file, source in zip(key.files, books.sources, strict=True):
                if file.digest == wanted.digest:
                    return Source(wanted.name, source.content)
        message = f"{excerpt(wanted.name)} is not kept here. Send the file itself."
        raise NotKeptError(message, field="kept")

    def opened(self, wanted: Key) -> list[LedgerFile]:
        """The key's files that were parsed for other options, or beside other files."""
        return [
            opened
            for key, books in self._held()
            for file, opened in zip(key.files, books.opened, strict=False)
            if file in wanted.files and key.charts == wanted.charts
        ]

    def _held(self) -> list[tuple[Key, Books]]:
        with self._lock:
            return [(key, entry.books) for key, entry in self._entries.items()]

    def take(self, key: Key) -> Books | None:
        with self._lock:
            entry = self._entries.pop(key, None)
        if entry:
            entry.expiry.cancel()
        return entry.books if entry else None

    def keep(self, key: Key, books: Books, limits: Limits) -> None:
        size, most = books.size(), limits.max_kept_ledger_bytes
        if size > most:
            return
        expiry = Timer(limits.keep_ledger_seconds, self.take, [key])
        expiry.daemon = True
        with self._lock:
            entries = self._entries
            entries[key] = Entry(books, size, expiry)
            while len(entries) > MOST_KEPT or sum(one.size for one in entries.values()) > most:
                entries.pop(next(iter(entries))).expiry.cancel()
        expiry.start()
