import json
import multiprocessing
import resource
import signal
import time
from dataclasses import replace

import numpy as np
import pytest

from inkledger.errors import ModelError
from inkledger.store.folder import BUILT_IN, ModelFolder
from inkledger.store.trained import Trained, TrainingData
from inkledger.store.version import read_version, write_version
from tests.servers import wait_until

TRAINED = Trained(
    recipe="classic",
    parameters={"k": 3},
    state={"weights": np.arange(100_000.0), "words": ["a", "b"]},
    training_data=TrainingData("test rows", 2, "abc"),
    scores={"accuracy": np.float32(0.5), "of no rows": float("nan")},
)
# A forked copy of the test process could inherit a lock that one of its threads holds.
PROCESSES = multiprocessing.get_context("spawn")


@pytest.fixture
def saved(tmp_path):
    return ModelFolder(tmp_path, "digits")


def assert_whole(saved):
    assert saved.current() in saved.versions()
    for version in saved.versions():
        assert read_version(saved.folder_of(version))[1]["weights"][-1] == 99_999


def test_manifest_describes_the_version(saved):
    version = saved.save(TRAINED).version
    manifest = json.loads((saved.folder / version / "manifest.json").read_text())
    assert manifest["format"] == 2
    assert manifest["parameters"] == {"k": 3}
    assert manifest["training_data"] == {
        "description": "test rows",
        "size": 2,
        "fingerprint": "abc",
    }
    assert manifest["scores"] == {"accuracy": 0.5}
    assert manifest["libraries"]["numpy"] == np.__version__


def test_only_the_first_version_becomes_current_by_itself(saved):
    assert saved.current() == BUILT_IN
    first, *later = (saved.save(TRAINED).version for _ in range(6))
    assert saved.current() == first
    saved.use(later[0])
    saved.save(TRAINED)
    assert saved.current() == later[0]


def test_a_version_is_never_overwritten(saved):
    folder = saved.folder / saved.save(TRAINED).version
    with pytest.raises(ModelError):
        write_version(folder, "digits", replace(TRAINED, state={}))
    assert_whole(saved)


@pytest.mark.parametrize("value", [TRAINED.training_data, np.array([None]), [{"n": np.int64(1)}]])
def test_state_holds_only_arrays_and_built_in_types(saved, value):
    with pytest.raises(TypeError):
        saved.save(replace(TRAINED, state={"value": value}))


@pytest.mark.parametrize(
    ("name", "change", "remedy"),
    [
        ("model.joblib", lambda content: content[:-9] + b"x" + content[-8:], "train again"),
        ("manifest.json", lambda content: content[:50], "train again"),
        ("manifest.json", lambda content: b'{"format": 99}', "Upgrade"),
    ],
)
def test_unreadable_version_names_the_file_and_the_remedy(saved, name, change, remedy):
    path = saved.folder / saved.save(TRAINED).version / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ModelError, match=f"{path}.*{remedy}"):
        read_version(path.parent)


def test_models_load_only_from_the_models_folder(saved, tmp_path):
    write_version(tmp_path / "outside", "digits", TRAINED)
    saved.use("../outside")
    with pytest.raises(ModelError, match="has no version"):
        saved.folder_of(saved.current())


def test_full_disk_leaves_earlier_versions_whole(saved):
    first = saved.save(TRAINED).version
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, before[1]))
    try:
        with pytest.raises(ModelError, match="Cannot save"):
            saved.save(TRAINED)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert {path.name for path in saved.folder.iterdir()} == {first, "current"}
    assert_whole(saved)


def test_rival_saves_killed_at_any_moment_leave_the_store_whole(saved):
    forever = "while True: saved.use(saved.save(trained).version)"
    names = {"saved": saved, "trained": TRAINED}
    savers = [PROCESSES.Process(target=exec, args=(forever, names)) for _ in range(4)]
    for saver in savers:
        saver.start()
    wait_until(lambda: len(saved.versions()) > 10)
    for saver in savers:
        time.sleep(0.013)
        saver.kill()
        saver.join()
    assert {saver.exitcode for saver in savers} == {-signal.SIGKILL}
    assert_whole(saved)
