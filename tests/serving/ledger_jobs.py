"""Work for the ledger process, which must be able to import it."""

import os
import signal
import time


def process_id(model):
    return os.getpid()


def hold(megabytes, model):
    held = b"x" * (megabytes << 20)
    time.sleep(0.3)
    return len(held) >> 20


def die_unless_marked(mark, model):
    if not (mark and mark.exists()):
        if mark:
            mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return model.version


def fail(model):
    raise KeyError("a user's words")
