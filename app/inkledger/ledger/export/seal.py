"""The seal by which an output shows that nobody has saved it since it was written.

In a workbook it is a part of the archive, which spreadsheets drop. In a CSV file it ends the last
cell. Either way it holds a checksum of all the rest.
"""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from inkledger.limits import MEGABYTE

PART = "docProps/seal.xml"
# The checksum, that of the rows set aside, and whether there are answers.
WRITTEN = re.compile(rb" ([0-9a-f]{8})-([0-9a-f]{8})-([01])\n")
LENGTH = 21


@dataclass(frozen=True)
class Seal:
    checksum: int
    set_aside: int
    has_answers: bool

    def __bytes__(self) -> bytes:
        return b" %08x-%08x-%d\n" % (self.checksum, self.set_aside, self.has_answers)


def seal_workbook(file: BinaryIO, has_answers: bool) -> None:
    with zipfile.ZipFile(file, "a") as archive:
        seal = Seal(_of_parts(archive), 0, has_answers)
        archive.writestr(PART, b"<seal>%b</seal>" % bytes(seal))


def seal_csv(file: BinaryIO, set_aside: bytes, has_answers: bool) -> None:
    """The seal takes the place of the last line's end."""
    checksum = _of_start(file, file.seek(-1, io.SEEK_END))
    file.write(bytes(Seal(checksum, zlib.crc32(set_aside), has_answers)))


def unbroken_seal(path: Path) -> Seal | None:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(PART) as part:
            text, checksum = part.read(2 * LENGTH), _of_parts(archive)
    except KeyError:
        return None
    except (zipfile.BadZipFile, zlib.error):
        with path.open("rb") as file:
            checksum = _of_start(file, path.stat().st_size - LENGTH)
            text = file.read()
    found = WRITTEN.search(text)
    if not found or int(found[1], 16) != checksum:
        return None
    return Seal(checksum, int(found[2], 16), found[3] == b"1")


def _of_parts(archive: zipfile.ZipFile) -> int:
    parts = [part.CRC for part in archive.infolist() if part.filename != PART]
    return zlib.crc32(repr(parts).encode())


def _of_start(file: BinaryIO, size: int) -> int:
    checksum = file.seek(0)
    for start in range(0, size, MEGABYTE):
        checksum = zlib.crc32(file.read(min(MEGABYTE, size - start)), checksum)
    return checksum
