import io
import os
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from inkledger.catalog import current_model
from inkledger.cli.main import main
from inkledger.digits.reading import read_digits
from inkledger.images.tiles import as_tile
from inkledger.kinds import BUDGET, DIGITS
from inkledger.limits import Limits
from inkledger.settings import Settings
from tests.samples import pixels
from tests.servers import running_server

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of evaluation data."""
    if not os.environ.get("INKLEDGER_DATA"):
        pytest.skip("INKLEDGER_DATA does not name a folder of evaluation data")
    return Path(os.environ["INKLEDGER_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def models(tmp_path_factory):
    """An empty models folder, so that no test sees the developer's own models or settings."""
    folder = Path(os.environ.get("INKLEDGER_TEST_MODELS") or tmp_path_factory.mktemp("models"))
    with pytest.MonkeyPatch.context() as patch:
        for name in Settings.model_fields.keys() - {"cache"}:
            patch.delenv(f"INKLEDGER_{name.upper()}", raising=False)
        patch.setenv("INKLEDGER_MODELS", str(folder))
        yield folder


@pytest.fixture(scope="session")
def digits_model(models):
    return current_model(DIGITS, Settings()).predictor


@pytest.fixture(scope="session")
def read(digits_model):
    def read(*images, limits=None, **options):
        return read_digits(digits_model, images, limits=limits or Limits(), **options)

    return read


@pytest.fixture(scope="session")
def budget_model(models):
    return current_model(BUDGET, Settings()).predictor


@pytest.fixture(scope="session")
def cli(models):
    """Run `inkledger`. It must succeed, or with `fails=True` fail, and never with a traceback.

    It runs in this process, which saves the imports, unless it is to run `apart`.
    """

    def run(*arguments, fails=False, env=None, apart=False):
        with mock.patch.dict(os.environ, env or {}):
            result = (run_apart if apart else run_here)([*map(str, arguments)])
        assert "Traceback" not in result.stderr, result.stderr
        assert bool(result.returncode) == fails, result.stderr
        return result

    return run


def run_apart(arguments):
    command = [sys.executable, "-m", "inkledger", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def run_here(arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
    on_stop = signal.getsignal(signal.SIGTERM)
    try:
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main(arguments)
    finally:
        signal.signal(signal.SIGTERM, on_stop)
    out.seek(0)
    err.seek(0)
    return subprocess.CompletedProcess(arguments, ended.value.code or 0, out.read(), err.read())


@pytest.fixture(scope="session")
def server(models, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def http(server):
    with server.client() as client:
        yield client


@pytest.fixture(scope="session")
def tiles():
    """A plain tile of each digit, so that `tiles[7]` is a 7. No model or generator has a say."""
    return np.stack([as_tile(pixels(digit).astype(np.float32)) for digit in range(10)])
