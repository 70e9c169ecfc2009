"""Trains the models, and starts each server the first time that it is wanted."""

import subprocess
import sys
from contextlib import ExitStack
from typing import NamedTuple

from inkledger.catalog import current_model
from inkledger.kinds import KINDS
from inkledger.settings import Settings

from . import classic
from .contenders import UNBATCHED, Batching, Contender
from .environments import ROOT, python_for
from .server import Server
from .workloads import Bodies


class Entry(NamedTuple):
    contender: Contender
    batching: Batching = UNBATCHED
    own_estimators: bool = False


def train_defaults(data, models):
    """Inkledger's default recipes, on the files that the classic ones are fitted on."""
    for kind, path in (("digits", classic.DIGITS), ("budget", classic.TRAINING_ROWS)):
        command = [
            sys.executable,
            "-m",
            "inkledger",
            "train",
            kind,
            data / path,
            "--models",
            models,
        ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class Fleet(ExitStack):
    def __init__(self, data, models, work, scratch):
        super().__init__()
        self.work = work
        self.servers = {}
        self.bodies = Bodies(data, scratch)
        classic.fit(data, scratch)
        self.classic = {name: scratch / f"{name}.joblib" for name in ("digits", "budget")}
        self.own = {
            name: current_model(KINDS[name], Settings(models=models)).folder
            for name in self.classic
        }
        self.variables = {
            "PYTHONPATH": f"{ROOT}:{ROOT / 'app'}",
            "INKLEDGER_MODELS": str(models),
            "BENTOML_HOME": str(scratch / "bentoml"),
            "BENTOML_DO_NOT_TRACK": "True",
            "TMPDIR": str(scratch),
        }

    def __getitem__(self, entry):
        if entry not in self.servers:
            self.servers[entry] = self._start(*entry)
            self.callback(self.servers[entry].stop)
        return self.servers[entry]

    def _start(self, contender, batching, own_estimators):
        python = python_for(contender, self.work) if contender.requirement else sys.executable
        models = self.own if own_estimators else self.classic
        variables = self.variables | {
            "PEER_BATCH_SIZE": str(batching.size),
            "PEER_BATCH_WAIT": str(batching.wait),
            "PEER_DIGITS": str(models["digits"]),
            "PEER_BUDGET": str(models["budget"]),
        }
        log = self.work / f"{len(self.servers):02}-{contender.name.lower()}.log"
        return Server(contender, python, variables, self.bodies, log)
