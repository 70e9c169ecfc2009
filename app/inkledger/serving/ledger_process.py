"""The helper process in which ledgers are worked on, and the worker's hold on it.

A file's size says little of the memory that it will take, so the process is measured as it runs.
"""

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

import psutil
from threadpoolctl import threadpool_limits

from inkledger.caches import load_numba_without_blas
from inkledger.catalog import Model
from inkledger.errors import BusyError, InkledgerError
from inkledger.limits import MEGABYTE
from inkledger.serving.log import log, trace
from inkledger.serving.memory import Claim, Memory, release_freed_memory

P = TypeVar("P")
T = TypeVar("T")

# The first guess at a job's need: the process with its libraries, and so much a byte uploaded.
LEAST_NEED = 400 * MEGABYTE
NEED_A_BYTE = 8
MEASURE_SECONDS = 0.04


class LedgerWorkError(Exception):
    """A fault in the helper's code. Its one argument says where it arose."""


class _EndedError(Exception):
    """The helper was killed, for outgrowing its claim or by someone else."""


class LedgerProcess:
    """Takes one job at a time. Between jobs it keeps its memory only until work needs it."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._claim = Claim(memory)
        self._helper: _Helper | None = None

    async def run(self, model: Model[P], work: Callable[[Model[P]], T], uploaded: int) -> T:
        most = self._memory.room_for_job
        self._memory.spare.pop(self._claim, None)
        guess = min(max(self._claim.size, LEAST_NEED) + NEED_A_BYTE * uploaded, most)
        try:
            for need in (guess, most):
                if not self._claim.grow_to(need):
                    self.stop()  # Two that wait while holding memory could wait for each other.
                    await self._claim.wait_for(need)
                with suppress(_EndedError):
                    result: T = await self._attempt(model, work)
                    return result
                log("ledger_process_ended")
                self.stop()
            raise BusyError
        finally:
            self._rest()

    def stop(self) -> None:
        if self._helper:
            self._helper.kill()
        self._helper = None
        self._claim.set(0)

    async def _attempt(self, model: Model[Any], work: Callable[[Model[Any]], Any]) -> Any:
        if not (self._helper and self._helper.process.poll() is None):
            self._helper = _Helper()
        helper = self._helper
        reply = asyncio.get_running_loop().run_in_executor(None, helper.exchange, model, work)
        try:
            while not (await asyncio.wait([reply], timeout=MEASURE_SECONDS))[0]:
                if (size := helper.size()) > self._memory.room_for_job:
                    raise self._memory.too_large()
                if not self._claim.grow_to(size):
                    raise _EndedError
        except BaseException:
            reply.cancel()
            self.stop()
            raise
        result, error = reply.result()
        if error:
            raise error
        return result

    def _rest(self) -> None:
        size = self._helper.own_size() if self._helper else 0
        if size > self._memory.room // 4:
            self.stop()
        elif size:
            self._claim.set(size)
            self._memory.spare[self._claim] = 0, self.stop
        else:
            self._claim.set(0)


class _Helper:
    def __init__(self) -> None:
        self.process = psutil.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve_jobs; serve_jobs()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._model: Model[Any] | None = None
        self._arriving = 0

    def exchange(self, model: Model[Any], work: object) -> tuple[Any, Exception | None]:
        try:
            # The model itself is sent, since its folder may be gone by now.
            _send((None if model is self._model else model, work), self.process.stdin)
            self._model = model
            self._arriving = pickle.load(self.process.stdout)
            return pickle.load(self.process.stdout)  # type: ignore[no-any-return]
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return None, _EndedError()
        finally:
            self._arriving = 0

    def own_size(self) -> int:
        return _resident(self.process)

    def size(self) -> int:
        """With the process that opens a workbook, and the worker's copy of the result."""
        return self.own_size() + sum(map(_resident, self._children())) + self._arriving

    def kill(self) -> None:
        with suppress(BrokenPipeError), self.process:
            for process in (*self._children(), self.process):
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def _children(self) -> list[psutil.Process]:
        try:
            return list(self.process.children())
        except psutil.NoSuchProcess:
            return []


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def serve_jobs() -> None:
    """The helper's whole life, which ends when its worker's does."""
    # A signal to the whole group must not end a job that the worker is draining.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that a library prints may pass for a reply.
    model = None
    gc.disable()  # Until the libraries have loaded, of which it would be a third.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            newer, work = pickle.load(sys.stdin.buffer)
            if newer:
                model = newer
                load_numba_without_blas()
                threadpool_limits(1)
            outcome = _outcome(work, model)
            del work
            _send(_pickled_size(outcome), replies)
            _send(outcome, replies)
            del outcome
            gc.enable()
            release_freed_memory()


def _outcome(work: Callable[[Any], object], model: object) -> tuple[object, Exception | None]:
    try:
        return work(model), None
    except InkledgerError as error:
        return None, error
    except BaseException as error:  # A panic in a Rust library is no `Exception`.
        return None, LedgerWorkError(trace(error))


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)  # Streams a large file with no copy.
    pipe.flush()


def _pickled_size(message: object) -> int:
    sizes: list[int] = []

    class Tally:
        def write(self, part: Any) -> None:
            sizes.append(memoryview(part).nbytes)

    pickle.dump(message, Tally(), pickle.HIGHEST_PROTOCOL)
    return sum(sizes)
