"""A user who can write neither at home nor where the package is installed."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import inkledger
from inkledger.caches import cache_folder

NOBODY = 65534


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    (tmp_path / "home").touch()  # Not even root can make a folder in a file.
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.mark.usefixtures("homeless")
def test_the_cache_falls_back_on_a_private_folder_and_never_on_an_open_one(tmp_path):
    folder = cache_folder()
    assert (folder.parent, cache_folder()) == (tmp_path, folder)
    folder.chmod(0o777)
    assert cache_folder() != folder


@pytest.mark.skipif(os.getuid() != 0, reason="only root can become another user")
def test_kernels_compile_for_a_user_with_nowhere_of_their_own():
    # The user changes once Python and its libraries are loaded, which may be private to root.
    program = (
        f"import os, numba, platformdirs, tempfile; numba.njit(lambda: 1)(); os.setuid({NOBODY})\n"
        "from inkledger.images.pixel_lists import read_stack\n"
        "print(read_stack(b'{\"images\": [[0, 1, 1, 0]]}').shape)"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o1777)
        ignored = shutil.ignore_patterns("__pycache__", "web")
        shutil.copytree(Path(inkledger.__file__).parent, Path(folder, "inkledger"), ignore=ignored)
        variables = {"HOME": "/nonexistent", "TMPDIR": folder, "PYTHONPATH": folder}
        command = [sys.executable, "-c", program]
        run = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    assert run.stdout == "(1, 2, 2)\n", run.stderr
