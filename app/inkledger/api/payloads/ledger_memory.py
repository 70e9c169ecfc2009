"""Ledgers that were read lately, kept in memory so that the next question about them is quick."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from threading import Lock, Timer
from typing import TYPE_CHECKING

from inkledger.errors import InputError, excerpt
from inkledger.limits import Limits
from inkledger.tables.source import Source

if TYPE_CHECKING:
    from inkledger.ledger.core import Books

MOST_KEPT = 16


class NotKeptError(InputError):
    """A request named by its digest a ledger that this process does not hold."""


@dataclass(frozen=True)
class Entry:
    books: Books
    digests: Sequence[str]  # Of its sources.
    size: int
    expiry: Timer


class LedgerMemory:
    """A key holds the digest of every file, so only someone who has the files can form it."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, Entry] = {}  # The least lately used comes first.
        self._lock = Lock()  # Entries expire on their timers' threads.

    def source(self, digest: str, name: str) -> Source:
        with self._lock:
            for entry in self._entries.values():
                if digest in entry.digests:
                    return Source(name, entry.books.sources[entry.digests.index(digest)].content)
        raise NotKeptError(f"{excerpt(name)} is not kept here. Send the file itself.", field="kept")

    def take(self, key: Hashable) -> Books | None:
        with self._lock:
            entry = self._entries.pop(key, None)
        if entry:
            entry.expiry.cancel()
        return entry.books if entry else None

    def keep(self, key: Hashable, books: Books, digests: Sequence[str], limits: Limits) -> None:
        size, most = books.size(), limits.max_kept_ledger_bytes
        if size > most:
            return
        expiry = Timer(limits.keep_ledger_seconds, self.take, [key])
        expiry.daemon = True
        with self._lock:
            entries = self._entries
            entries[key] = Entry(books, digests, size, expiry)
            while len(entries) > MOST_KEPT or sum(one.size for one in entries.values()) > most:
                entries.pop(next(iter(entries))).expiry.cancel()
        expiry.start()
