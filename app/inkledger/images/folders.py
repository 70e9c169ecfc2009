"""Read the images in a folder, a zip or a single file."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar
from zipfile import BadZipFile, ZipFile

from inkledger.errors import InputError
from inkledger.images.inputs import Measured, measure
from inkledger.limits import Limits

T = TypeVar("T")

LABELS = "labels.csv"
# Files that travel with pictures and are none of them.
PAPERWORK = re.compile(
    r"(readme|licen[cs]e)\b.*|labels\.csv|.*\.(md|json|pdf|html|py|xlsx?|docx?|xm[lp]|aae)", re.I
)
# What operating systems leave in folders, besides hidden files.
LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
# What zipfile raises for damage, for a password, and for a compression that it lacks.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    # As the user would name it.
    name: str
    # Its folders and its own name, below the path that was given.
    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @property
    def is_paperwork(self) -> bool:
        return bool(PAPERWORK.fullmatch(self.parts[-1]))

    def content(self, limits: Limits) -> bytes:
        limits.check("max_unpacked_bytes", self.size, f"bytes in {self.name}")
        try:
            return self.read()
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror or error}.") from None
        except ZIP_ERRORS:
            raise InputError(f"Cannot unpack {self.name}: it is damaged or encrypted.") from None

    def measured(self, limits: Limits) -> Measured:
        return measure([self.content(limits)], limits, [self.name])[0]


def loaded_from(
    paths: Sequence[Path],
    limits: Limits,
    load: Callable[[File], T],
    on_error: Callable[[InputError], None],
    note: Callable[[str], None],
) -> Iterator[tuple[str, T]]:
    """Each image with its name, carrying on past those that cannot be read."""
    for path in paths:
        try:
            with files_in(path, limits) as found:
                files = [file for file in found if not file.is_paperwork] or found
                # A scanner may have saved some of the pictures so.
                if pdfs := [each.name for each in found if each.name.lower().endswith(".pdf")]:
                    note(f"PDFs are not read, such as {pdfs[0]}. Save any scans as pictures.")
                for file in files:
                    try:
                        yield file.name, load(file)
                    except InputError as error:
                        on_error(error)
        except InputError as error:
            on_error(error)


@contextmanager
def files_in(path: Path, limits: Limits) -> Iterator[list[File]]:
    """In order of name, through every subfolder."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    if path.is_dir():
        found = _walk(path, set())
        yield _tidy([_on_disk(each, each.parts[len(path.parts) :]) for each in found], path)
    elif path.suffix.lower() == ".zip":
        with open_zip(path, limits) as archive:
            yield _tidy(_members(archive, path), path)
    else:
        yield [_on_disk(path, (path.name,))]


@contextmanager
def open_zip(path: Path, limits: Limits) -> Iterator[ZipFile]:
    try:
        archive = ZipFile(path)
    except ZIP_ERRORS:
        raise InputError(f"{path} is damaged, or is not a {path.suffix} file.") from None
    with archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check("max_unpacked_bytes", unpacked, f"bytes in {path} once unpacked")
        yield archive


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""
    visited.add(folder.resolve())
    for each in sorted(folder.iterdir(), key=lambda each: (each.is_symlink(), each)):
        if each.is_file():
            yield each
        elif each.is_dir() and not each.name.startswith(".") and each.resolve() not in visited:
            yield from _walk(each, visited)


def _on_disk(path: Path, parts: tuple[str, ...]) -> File:
    return File(str(path), parts, path.stat().st_size, path.read_bytes)


def _members(archive: ZipFile, path: Path) -> list[File]:
    files = []
    for member in archive.infolist():
        # Older Windows tools write backslashes.
        name = member.filename.replace("\\", "/")
        if not name.endswith("/"):
            read = partial(archive.read, member)
            files.append(File(f"{path}/{name}", PurePosixPath(name).parts, member.file_size, read))
    return files


def _tidy(files: list[File], path: Path) -> list[File]:
    kept = [
        file
        for file in files
        if not any(part.startswith(".") or part.lower() in LITTER for part in file.parts)
    ]
    if not kept:
        raise InputError(f"{path} holds no files.")
    return sorted(kept, key=lambda file: file.parts)
