"""The image that scripts/container has built, run through its own entry point."""

import contextlib
import json
import subprocess

import psutil
import pytest

from tests.deploy.serving import (
    SEVEN,
    assert_serves_everything,
    label_a_bus_driver,
    read_a_seven,
    started,
)
from tests.servers import free_port

IMAGE = "localhost/inkledger"


def buildah(*arguments):
    return subprocess.check_output(["buildah", *arguments], text=True).strip()


@pytest.fixture(scope="module")
def config():
    return json.loads(buildah("inspect", "--type", "image", IMAGE))["Docker"]["config"]


@pytest.fixture(scope="module")
def container():
    name = buildah("from", "--pull-never", IMAGE)
    yield name
    buildah("rm", name)


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def in_container(container, port):
    # Without an engine the container shares this machine's network, so it keeps to loopback.
    address = ["--env", "INKLEDGER_HOST=127.0.0.1", "--env", f"INKLEDGER_PORT={port}"]
    return lambda command, *options: ["buildah", "run", *address, *options, container, *command]


@pytest.fixture
def serving(config, in_container, port, tmp_path):
    @contextlib.contextmanager
    def serve(*options):
        command = in_container(config["Entrypoint"] + config["Cmd"], *options)
        with started(command, port, tmp_path) as server:
            yield server

    return serve


def server_process(server):
    family = psutil.Process(server.process.pid).children(recursive=True)
    return next(process for process in family if process.name() == "inkledger")


def test_it_serves_without_root_reports_health_and_stops_cleanly(config, serving, in_container):
    health_check = in_container(config["Healthcheck"]["Test"][1:])
    with serving() as server:
        assert_serves_everything(server)
        assert subprocess.call(health_check) == 0
        process = server_process(server)
        assert process.uids().effective == 10001
        process.terminate()
        assert server.process.wait(10) == 0
    assert subprocess.call(health_check) == 1


def test_it_starts_with_no_writable_folder_under_any_user_and_compiles_nothing(serving, tmp_path):
    empty = tmp_path / "empty"
    empty.mkdir()
    mounts = [f"--volume={empty}:{folder}:ro" for folder in ("/tmp", "/var/tmp", "/models")]
    with serving(
        "--user=54321:54321", "--env=NUMBA_DEBUG_CACHE=1", "--env=PYTHONUNBUFFERED=1", *mounts
    ) as server:
        assert_serves_everything(server)
    assert "data loaded from" in server.log.read_text()
    assert "data saved to" not in server.log.read_text()


@pytest.fixture
def own_digits(tmp_path):
    folder = tmp_path / "digits"
    folder.mkdir()
    for number in range(10):
        (folder / f"7_{number}.txt").write_text(SEVEN)
        (folder / f"1_{number}.txt").write_text("000001100000\n" * 9)
    return folder


def test_it_serves_a_mounted_model_that_was_trained_outside(serving, cli, own_digits, tmp_path):
    models = tmp_path / "models"
    cli("train", "digits", own_digits, "--recipe", "classic", "--models", models)
    version = (models / "digits" / "current").read_text().strip()
    with serving(f"--volume={models}:/models:ro") as server, server.client() as http:
        assert read_a_seven(http) == {"name": "classic", "version": version}
        assert label_a_bus_driver(http)["name"] == "starter"


def test_it_trains_into_its_own_models_folder(config, in_container, own_digits):
    def run(*arguments):
        command = in_container(
            [*config["Entrypoint"], *arguments], f"--volume={own_digits}:/data:ro"
        )
        return subprocess.check_output(command, text=True)

    run("train", "digits", "/data", "--recipe", "classic")
    assert "classic" in run("models", "list")
