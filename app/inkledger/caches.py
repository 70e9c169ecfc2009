"""Where caches go, for a user who may have no folder of their own."""

import os
import stat
import sys
import tempfile
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The user's cache folder or, failing that, a private one among the temporary files."""
    usual = platformdirs.user_cache_path("inkledger")
    return usual if _can_write(usual) else _private_folder()


def move_kernel_cache() -> None:
    """Have Numba keep its compiled kernels in a cache folder that can be written to."""
    chosen = os.environ.get("INKLEDGER_CACHE")
    folder = Path(chosen) if chosen and _can_write(Path(chosen)) else cache_folder()
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels")
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def load_numba_without_blas() -> None:
    """Numba loads 13 MB of SciPy, in 0.1 s, to learn whether `np.correlate` can use it."""
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            import numba.np.arraymath  # noqa: F401
        finally:
            del sys.modules[blas]


def _can_write(folder: Path) -> bool:
    """Whether it can be written to, or made."""
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def _private_folder() -> Path:
    folder = Path(tempfile.gettempdir(), f"inkledger-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    # What is cached is code, so a folder that someone else put there is never used.
    if found.st_uid == os.getuid() and stat.S_ISDIR(found.st_mode) and not found.st_mode & 0o077:
        return folder
    return Path(tempfile.mkdtemp(prefix="inkledger-cache-"))
