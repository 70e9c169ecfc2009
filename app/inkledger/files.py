"""Writing a file so that it is either whole or absent, and never over an input."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from inkledger.errors import InkledgerError, InputError


def partial_path(path: Path) -> Path:
    """A hidden, unused name beside `path`, from which a rename to `path` is atomic."""
    return path.with_name(f".partial-{os.urandom(6).hex()}{path.suffix}")


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def protect_inputs(output: Path, inputs: Sequence[Path]) -> None:
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise InputError(f"{output} is an input, and is never overwritten. Name another file.")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a path to write, which replaces `path` only if the block ends well."""
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is a folder or a device.")
    # A link stays a link.
    target = path.resolve()
    partial = partial_path(target)
    try:
        partial.touch()
        if path.exists():
            partial.chmod(path.stat().st_mode & 0o777)
        yield partial
        flush_to_disk(partial)
        partial.replace(target)
    except OSError as error:
        raise InkledgerError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        partial.unlink(missing_ok=True)
