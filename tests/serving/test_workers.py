"""Model changes, signals and metrics, with two real workers."""

import json
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from inkledger.store.folder import ModelFolder
from tests.samples import bitmap, likeliest
from tests.servers import running_server, wait_until

ROUTE = "/budget/predict_proba"
ROW = {"rows": [{"text": "apple"}]}


@pytest.fixture(scope="module")
def trained(cli, tmp_path_factory):
    """Two saved versions that disagree, and what each says of an apple."""
    folder = tmp_path_factory.mktemp("versions")
    saved, says = ModelFolder(folder, "budget"), {}
    for apple, brick in ("food", 'a "thing"'), ("gift", "tool"):
        path = folder / "rows.csv"
        path.write_text("text,Kind\n" + f"apple,{apple}\nbrick,{brick}\n" * 10)
        cli("train", "budget", path, "--labels", "Kind", "--text", "text", "--models", folder)
        (version,) = set(saved.versions()) - set(says)
        says[version] = apple
    return folder, says


@pytest.fixture
def saved(trained, tmp_path):
    return ModelFolder(shutil.copytree(trained[0], tmp_path / "models"), "budget")


@pytest.fixture
def pair(saved, tmp_path):
    with running_server(tmp_path, models=saved.folder.parent, workers=2) as server:
        wait_until(lambda: workers_on(server, saved.current()) == 2)
        yield server


def metric(server, name, **labels):
    with server.client() as http:
        families = text_string_to_metric_families(http.get("/metrics").text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"inkledger_{name}" and labels.items() <= sample.labels.items()
    )


def workers_on(server, version):
    return metric(server, "model_workers", version=version)


def workers(server):
    found = []
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):  # It has just ended.
            if "--multiprocessing-fork" in child.cmdline():
                found.append(child)
    return found


@contextmanager
def steady_load(server):
    """Yields the responses, and any error, of clients that call until the server is gone."""
    outcomes, stop = [], threading.Event()

    def call():
        with server.client() as http:
            while not stop.wait(0.005):
                try:
                    outcomes.append(http.post(ROUTE, json=ROW))
                except httpx.TransportError as error:
                    outcomes.append(error)
                    return

    threads = [threading.Thread(target=call) for _ in range(4)]
    for thread in threads:
        thread.start()
    try:
        yield outcomes
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def test_every_worker_swaps_under_load_and_each_answer_is_from_the_version_it_names(
    pair, saved, trained
):
    says = trained[1]
    first, second = says
    with steady_load(pair) as responses:
        for version in (second, first, second):
            saved.use(version)
            wait_until(lambda version=version: workers_on(pair, version) == 2)
    answers = [response.json() for response in responses]
    heard = {(a["model"]["version"], likeliest(a["predictions"][0]["Kind"])) for a in answers}
    assert heard == set(says.items())


def test_damaged_version_is_counted_and_the_old_one_outlives_a_killed_worker(pair, saved, trained):
    good, bad = trained[1]
    (saved.folder / bad / "model.joblib").write_bytes(b"damaged")
    saved.use(bad)
    wait_until(lambda: metric(pair, "model_load_failures_total") == 2)
    assert f"{bad}/model.joblib is damaged" in pair.log.read_text()

    victim = workers(pair)[0]
    victim.kill()
    wait_until(lambda: metric(pair, "model_load_failures_total") == 3)
    assert workers_on(pair, good) == 2
    assert len({worker.pid for worker in workers(pair)} - {victim.pid}) == 2


def test_workers_that_were_replaced_or_retired_are_not_counted(pair, saved):
    pair.process.send_signal(signal.SIGTTOU)
    wait_until(lambda: len(workers(pair)) == 1)
    (old,) = workers(pair)
    pair.process.send_signal(signal.SIGHUP)
    wait_until(lambda: not old.is_running())
    assert workers_on(pair, saved.current()) == 1


def test_vanished_folder_does_not_bring_back_the_built_in_model(pair, saved):
    version = saved.current()
    saved.folder.rename(saved.folder.with_name("unmounted"))
    wait_until(lambda: metric(pair, "model_load_failures_total") == 2)
    assert workers_on(pair, version) == 2
    with pair.client() as http:
        labelled = http.post("/budget/classify", content="Account,Amount\napple,12.50\n")
    assert labelled.raise_for_status().headers["X-Model-Version"] == version


def test_metrics_add_up_over_workers(pair):
    rows = {"rows": [{"text": "apple"}, {"text": "zzqx"}, {"text": "zzqx"}]}
    for paused in workers(pair):
        paused.suspend()  # So that the other worker must take the connection.
        with pair.client() as http:
            http.post(ROUTE, json=rows)
            http.post("/digits/predict", json={"images": [bitmap(7)]})
            http.post(ROUTE, json={})
            http.get("/health/live")
        paused.resume()
    assert metric(pair, "requests_total", route=ROUTE, status="200") == 2
    assert metric(pair, "request_seconds_count", route=ROUTE) == 4
    assert metric(pair, "refusals_total", reason="invalid") == 2
    assert metric(pair, "batch_size_sum", model="budget") == 6
    assert metric(pair, "confidence_count", model="digits") == 2
    assert metric(pair, "unknown_word_share_bucket", le="0.0") == 2
    assert metric(pair, "unknown_word_share_sum") == 4


@pytest.mark.parametrize("count", [1, 2])
def test_sigterm_finishes_every_accepted_request(tmp_path, count):
    body = json.dumps(ROW).encode()
    with (
        running_server(tmp_path, workers=count) as server,
        closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as unfinished,
        steady_load(server) as outcomes,
    ):
        unfinished.putrequest("POST", ROUTE)
        unfinished.putheader("Content-Length", len(body))
        unfinished.endheaders(body[:5])
        wait_until(lambda: len(outcomes) > 20)
        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: sum(isinstance(outcome, Exception) for outcome in outcomes) == 4)
        unfinished.send(body[5:])
        assert unfinished.getresponse().status == 200
        assert server.process.wait(30) == 0
    answered = [outcome for outcome in outcomes if isinstance(outcome, httpx.Response)]
    assert {response.status_code for response in answered} == {200}
    assert server.log.read_text().count(f'"route":"{ROUTE}"') == len(answered) + 1


def test_damaged_model_stops_the_start_in_one_sentence(cli, saved):
    path = saved.folder / saved.current() / "model.joblib"
    path.write_bytes(path.read_bytes()[:-1])
    result = cli("serve", "--port", "0", "--models", saved.folder.parent, fails=True)
    assert result.stderr.splitlines()[-1].startswith(f"{path} is damaged")


def test_port_in_use_is_one_sentence(cli, server):
    assert "Cannot listen" in cli("serve", "--port", server.port, fails=True).stderr


def test_serving_loads_no_heavy_library(tmp_path):
    with running_server(tmp_path) as server, server.client() as http:
        http.post(ROUTE, json=ROW).raise_for_status()
        http.post("/digits/predict", json={"images": [bitmap(7)]}).raise_for_status()
        mapped = " ".join(part.path for part in psutil.Process(server.process.pid).memory_maps())
    assert "/numpy/" in mapped
    assert not [name for name in ("sklearn", "pandas", "matplotlib", "calamine") if name in mapped]


def test_a_worker_loads_no_code_for_training_or_for_ledgers(digits_model, budget_model):
    program = (
        "import sys; from inkledger.main import create_app; from starlette.testclient import *\n"
        "with TestClient(create_app()): print(*sys.modules, file=sys.stderr)"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    # The plain shapes of ledgers' options and results are needed, for the routes' parameters.
    stages = "reading|review|analysis|export|core"
    heavy = (
        rf"sklearn|polars|torch|inkledger\.(\w+\.(training|learning|starter)|ledger\.({stages})).*"
    )
    assert "inkledger.budget.model.network" in run.stderr.split()
    assert [name for name in run.stderr.split() if re.fullmatch(heavy, name)] == []
