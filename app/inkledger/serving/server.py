"""Runs the application under uvicorn, in one process or several."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

import uvicorn
from uvicorn.supervisors import Multiprocess

from inkledger.catalog import builtin_folder, why_built_in
from inkledger.errors import InkledgerError
from inkledger.kinds import KINDS
from inkledger.serving.connections import Connection
from inkledger.settings import Settings
from inkledger.store.folder import BUILT_IN, ModelFolder
from inkledger.store.version import read_version

BACKLOG = 2048
# Sent to each worker, so it must pickle.
AppFactory = Callable[[Settings], object]


def run_server(settings: Settings, build_app: AppFactory) -> None:
    with listen(settings) as listener:
        check_models(settings)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        print(f"Serving {url} (API reference: {url}/docs)", file=sys.stderr, flush=True)
        if settings.workers == 1:
            run_alone(configure(settings, build_app), listener)
        else:
            run_supervised(configure(settings, build_app), listener)


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=family, backlog=BACKLOG
        )
    except OSError as error:
        raise InkledgerError(
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}."
        ) from None
    # Connections inherit this. Without it, a response can wait 40 ms for the client's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def check_models(settings: Settings) -> None:
    """Stop at a damaged model, and build a missing one, before any worker starts."""
    for kind in KINDS.values():
        saved = ModelFolder(settings.models, kind.name)
        if reason := why_built_in(kind, settings):
            print(reason, file=sys.stderr)
        if (version := saved.current()) != BUILT_IN:
            read_version(saved.folder_of(version))
        # In a process of its own, which takes the memory of compiling away with it.
        elif not builtin_folder(kind, settings).exists() and subprocess.call(
            [sys.executable, "-P", "-m", "inkledger", "prepare"]
        ):
            sys.exit(1)


def run_alone(config: uvicorn.Config, listener: socket.socket) -> None:
    # Uvicorn raises the signal again once it has drained, and a clean stop should exit with 0.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    server = uvicorn.Server(config)
    server.run([listener])
    if not server.started:
        sys.exit(1)


def run_supervised(config: uvicorn.Config, listener: socket.socket) -> None:
    with tempfile.TemporaryDirectory(prefix="inkledger-") as shared:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        supervisor = Supervisor(config, [listener])
        supervisor.run()
    if any(worker.exitcode == uvicorn.config.STARTUP_FAILURE for worker in supervisor.processes):
        sys.exit(1)


class Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        super().terminate_all()
        # With this copy open, new clients would wait on workers that have stopped accepting.
        self.sockets[0].close()


def configure(settings: Settings, build_app: AppFactory) -> uvicorn.Config:
    return uvicorn.Config(
        partial(build_app, settings),
        factory=True,
        workers=settings.workers,
        backlog=BACKLOG,
        lifespan="on",
        http=Connection,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,  # Every link is relative, so the outside address is never needed.
        timeout_keep_alive=75,  # Longer than proxies keep idle connections.
        timeout_lame_duck=1,  # Keep-alive clients are told to leave, not cut off.
        timeout_graceful_shutdown=settings.drain_seconds,
        timeout_worker_healthcheck=60,
    )
