"""The application under Ray Serve, on a local cluster of two nodes."""

import json
import os
import re
import socket
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from inkledger.settings import Settings
from tests.deploy.serving import (
    ROOT,
    assert_serves_everything,
    end_family,
    label_a_bus_driver,
    read_a_seven,
    started,
)
from tests.servers import free_port, wait_until

CLIENTS = 8


@pytest.fixture
def private_ray(private_network, tmp_path):
    """Variables under which Ray listens on loopback and contacts nothing outside."""
    # Without this file Ray asks the clouds' metadata services where it is, whatever the settings.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    # Ray's sockets need a short path, and it reports even that reports are off.
    with tempfile.TemporaryDirectory() as short, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield {
            "HOME": str(tmp_path),
            "RAY_TMPDIR": short,
            "RAY_DEDUP_LOGS": "0",
            # Otherwise the one proxy would leave the second node idle.
            "RAY_SERVE_PROXY_PREFER_LOCAL_NODE_ROUTING": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}",
            # On any system, this makes loopback the address of every node.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }


@pytest.fixture
def cluster(private_ray, cli, tmp_path):
    """The server, and the processes of the node that is not the head."""
    cli("prepare")
    port, pids = free_port(), tmp_path / "second-node.json"
    command = [sys.executable, "-m", "tests.deploy.ray_cluster", str(port), pids]
    variables = os.environ | private_ray | {"INKLEDGER_CACHE": str(Settings().cache)}
    with started(command, port, tmp_path, cwd=ROOT, env=variables) as server:
        yield server, json.loads(wait_until(lambda: pids.exists() and pids.read_text()))


def keep_asking(server, outcomes, stop):
    with server.client() as http:
        while not stop.is_set():
            for ask in (read_a_seven, label_a_bus_driver):
                try:
                    ask(http)
                    outcomes.append(200)
                except httpx.HTTPStatusError as error:
                    outcomes.append(error.response.status_code)
                except httpx.RemoteProtocolError:  # The node died between headers and body.
                    outcomes.append(None)


def busy_replicas(server):
    """The living replicas that have logged a prediction."""
    pids = map(
        int, set(re.findall(r"inkledger pid=(\d+).*/digits/predict", server.log.read_text()))
    )
    replicas = map(psutil.Process, filter(psutil.pid_exists, pids))
    return [replica for replica in replicas if replica.status() != psutil.STATUS_ZOMBIE]


def test_the_service_outlives_a_node_that_is_killed_under_load(cluster):
    server, second_node = cluster
    assert_serves_everything(server)
    outcomes, stop = [], threading.Event()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(keep_asking, server, outcomes, stop) for _ in range(CLIENTS)]
        try:
            wait_until(lambda: len(outcomes) > 200 and len(busy_replicas(server)) == 2, 120)
            assert set(outcomes) == {200}
            for pid in second_node:
                end_family(pid)
            killed_at = len(outcomes)
            wait_until(lambda: outcomes[killed_at:][-500:] == [200] * 500, 120)
        finally:
            stop.set()
    for client in clients:
        client.result()
    assert len(busy_replicas(server)) == 1
    lost = len(outcomes) - outcomes.count(200)
    print(f"{lost} of {len(outcomes)} requests from {CLIENTS} clients were lost with the node.")
    assert lost <= CLIENTS, "Only a request that the node held may fail."
