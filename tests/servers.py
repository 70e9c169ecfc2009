"""Real `inkledger serve` processes, for tests and benchmarks."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

# A first start builds the built-in models, perhaps on a busy machine.
PATIENCE_SECONDS = 600


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def client(self, **options):
        return httpx.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False, **options)

    def sockets(self):
        return [each for each in psutil.net_connections("tcp") if each.pid == self.process.pid]

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with self.client() as http, contextlib.suppress(httpx.TransportError):
            return http.get("/health/ready").is_success


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def running_server(folder, **settings):
    """Serve with `settings` as INKLEDGER_* variables, and log to a file in `folder`."""
    port = free_port()
    log = Path(folder) / f"server-{port}.log"
    variables = {f"INKLEDGER_{name.upper()}": str(value) for name, value in settings.items()}
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "inkledger", "serve", "--port", str(port)],
            env=os.environ | variables,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    server = Server(process, port, log)
    try:
        wait_until(server.is_ready, PATIENCE_SECONDS)
        yield server
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(20)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
