"""A running server, pinned to one core and suspended whenever it is not its turn."""

import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.servers import free_port

START_SECONDS = 300
HEADERS = {"Content-Type": "application/json", "Connection": "close"}
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


class BenchmarkError(Exception):
    pass


class NoAnswerError(BenchmarkError):
    pass


def pinned(core):
    """`core` counts among the cores that this process may use."""
    return ["taskset", "--cpu-list", str(sorted(os.sched_getaffinity(0))[core])]


class Server:
    def __init__(self, contender, python, variables, bodies, log):
        self.contender, self.bodies, self.log = contender, bodies, log
        self.warmed = set()
        self.sent = 0
        self.http = httpx.Client(timeout=120, trust_env=False, headers=HEADERS)
        self.port = free_port()
        arguments = contender.arguments.format(port=self.port).split()
        with log.open("w") as output:
            self.process = psutil.Popen(
                [*pinned(0), python, "-m", *arguments],
                env=os.environ | ONE_THREAD | variables | {"PEER_PORT": str(self.port)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def measure(self, workload, seconds):
        """Milliseconds at the median for one client, otherwise requests a second."""
        self._each(psutil.Process.resume)
        if workload not in self.warmed:
            self._await_answer(workload)
            self._load(workload, 1)
            self.warmed.add(workload)
        outcome = self._load(workload, seconds)
        self._each(psutil.Process.suspend)
        if not outcome["answered"]:
            raise NoAnswerError(f"{self.contender.name} gave no answer in {seconds} s.")
        if workload.is_latency:
            return outcome["median_ms"]
        return outcome["answered"] / outcome["seconds"]

    def worker_megabytes(self):
        """Resident, and that less what is mapped from files, which workers share.

        The largest process alone: a peer's supervisor and queues are not counted.
        """
        sizes = max((each.memory_info() for each in self._processes()), key=lambda size: size.rss)
        return sizes.rss / 2**20, (sizes.rss - sizes.shared) / 2**20

    def stop(self):
        self._each(psutil.Process.kill)
        self.process.wait()
        self.http.close()

    def _load(self, workload, seconds):
        options = f"-t1 -c{workload.clients} -d{seconds}s --timeout 60s".split()
        script = Path(__file__).with_name("rotate.lua")
        rotation = [self.bodies.file(self.contender, workload), str(self.sent)]
        command = [*pinned(1), "wrk", *options, "-s", script, self._url(workload), "--", *rotation]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        outcome = json.loads(printed.splitlines()[-1])
        if outcome["failed"]:
            raise self._error(f"failed {outcome['failed']} requests of '{workload.title}'")
        self.sent += outcome["answered"]
        # This queues behind whatever wrk left in flight, so the server ends its turn idle.
        self._ask(workload)
        return outcome

    def _ask(self, workload):
        with self.bodies.file(self.contender, workload).open("rb") as file:
            body = file.readline()
        response = self.http.post(self._url(workload), content=body)
        if self.contender.count_answers(response.raise_for_status().json()) != workload.size:
            raise self._error(f"gave the wrong number of answers to '{workload.title}'")

    def _await_answer(self, workload):
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                return self._ask(workload)
            time.sleep(0.1)
        raise self._error("did not start")

    def _url(self, workload):
        return f"http://127.0.0.1:{self.port}{self.contender.paths[workload.kind]}"

    def _error(self, what):
        return BenchmarkError(f"{self.contender.name} {what}. See {self.log}.")

    def _processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def _each(self, action):
        with suppress(psutil.NoSuchProcess):
            for process in self._processes():
                with suppress(psutil.NoSuchProcess):
                    action(process)
