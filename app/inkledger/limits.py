"""How much input one request or file may hold."""

from pydantic import BaseModel, NonNegativeInt, PositiveFloat, PositiveInt

from inkledger.errors import LimitError

MEGABYTE = 1024 * 1024


class Limits(BaseModel):
    max_body_bytes: PositiveInt = 32 * MEGABYTE
    max_batch: PositiveInt = 10_000
    max_picture_pixels: PositiveInt = 120_000_000
    max_request_pixels: PositiveInt = 500_000_000
    max_field_characters: PositiveInt = 32_767
    max_ledger_bytes: PositiveInt = 256 * MEGABYTE
    max_unpacked_bytes: PositiveInt = 2048 * MEGABYTE
    max_ledger_lines: PositiveInt = 2_000_000
    max_kept_ledger_bytes: NonNegativeInt = 384 * MEGABYTE
    keep_ledger_seconds: PositiveFloat = 300

    def check(self, limit: str, amount: int, what: str) -> None:
        """Refuse an `amount` past the named limit. `what` is as in "pixels in scan.png"."""
        allowed = getattr(self, limit)
        if amount > allowed:
            raise LimitError(
                f"Too many {what}: the limit is {allowed:,} (INKLEDGER_{limit.upper()})."
            )
