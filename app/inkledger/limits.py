"""How much input one request or file may hold."""

from typing import Self

from pydantic import BaseModel, NonNegativeInt, PositiveFloat, PositiveInt

from inkledger.errors import LimitError

MEGABYTE = 1024 * 1024
# What `classify` may add to a line: its bytes in a CSV file, and in a workbook once unpacked.
ADDED_BYTES, ADDED_UNPACKED_BYTES = 400, 1000
# How a file that it wrote is known by its start.
CLASSIFIED_MARK, PEEKED_BYTES = b"(predicted)", 65_536


class Limits(BaseModel):
    max_body_bytes: PositiveInt = 32 * MEGABYTE
    max_batch: PositiveInt = 10_000
    max_picture_pixels: PositiveInt = 120_000_000
    max_request_pixels: PositiveInt = 500_000_000
    max_field_characters: PositiveInt = 32_767
    max_ledger_bytes: PositiveInt = 256 * MEGABYTE
    max_unpacked_bytes: PositiveInt = 2048 * MEGABYTE
    max_ledger_lines: PositiveInt = 2_000_000
    max_workbook_cells: PositiveInt = 20_000_000
    max_kept_ledger_bytes: NonNegativeInt = 384 * MEGABYTE
    keep_ledger_seconds: PositiveFloat = 300

    def for_file(self, start: bytes) -> Self:
        """The limits for a file that starts so. What `classify` wrote must fit when it returns."""
        if CLASSIFIED_MARK not in start[:PEEKED_BYTES]:
            return self
        lines = self.max_ledger_lines
        more = {
            "max_ledger_bytes": self.max_ledger_bytes + ADDED_BYTES * lines,
            "max_unpacked_bytes": self.max_unpacked_bytes + ADDED_UNPACKED_BYTES * lines,
        }
        return self.model_copy(update=more)

    def check(self, limit: str, amount: int, what: str) -> None:
        """Refuse an `amount` past the named limit. `what` is as in "pixels in scan.png"."""
        allowed = getattr(self, limit)
        if amount > allowed:
            raise LimitError(
                f"Too many {what}: the limit is {allowed:,} (INKLEDGER_{limit.upper()})."
            )


# The limits on a request guard a server. A Python caller's data is already in memory.
UNLIMITED = Limits(max_batch=2**62, max_request_pixels=2**62)
