import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from app.catalog import current_model
from app.settings import Settings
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
    return current_model("digits", Settings()).predictor


@pytest.fixture(scope="session")
def budget_model(models):
    return current_model("budget", Settings()).predictor


@pytest.fixture(scope="session")
def cli(models):
    """Run `inkledger`. It must succeed, or with `fails=True` fail, and never with a traceback."""

    def run(*arguments, fails=False, env=None):
        result = subprocess.run(
            [sys.executable, "-m", "app", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            check=False,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert bool(result.returncode) == fails, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def server(models, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def http(server):
    with server.client() as client:
        yield client
