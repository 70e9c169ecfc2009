"""Installed outside the checkout, in an empty home, with the newest packages that fit."""

import os
import subprocess
import zipfile

import pytest

from tests.deploy.serving import ROOT, assert_serves_everything, started
from tests.servers import free_port

OLDEST, NEWEST = "3.11", "3.13"


def uv(*arguments, **options):
    command = ["uv", "--quiet", "--no-python-downloads", *arguments]
    return subprocess.run(command, check=True, text=True, **options)


def interpreter(version):
    # A pyenv shim runs only the version that this variable names.
    found = subprocess.run(
        [f"python{version}", "-c", "import sys; print(sys.executable)"],
        env=os.environ | {"PYENV_VERSION": version},
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    )
    return found.stdout.strip()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    # The wheel is built from the source archive, so this proves both.
    uv("build", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git():
    return f"git+{ROOT.as_uri()}"


def test_the_wheel_holds_every_file_of_the_package(wheel):
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT / "app", text=True).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        assert set(tracked) <= set(archive.namelist())


@pytest.mark.parametrize(("source", "version"), [("wheel", NEWEST), ("git", OLDEST)])
def test_an_installed_copy_serves_everything(source, version, request, tmp_path):
    venv, home, port = tmp_path / "venv", tmp_path / "home", free_port()
    home.mkdir()
    uv("venv", "--python", interpreter(version), venv)
    uv("pip", "install", "--python", venv, request.getfixturevalue(source), cwd=home)
    command = [venv / "bin" / "inkledger", "serve", "--port", str(port)]
    with started(command, port, tmp_path, cwd=home, env={"HOME": str(home)}) as server:
        assert_serves_everything(server)
