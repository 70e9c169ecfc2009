"""Which model answers, through the commands that change it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.utils.validation import check_is_fitted

import inkledger
from inkledger.catalog import builtin_folder, current_model
from inkledger.errors import ModelError
from inkledger.kinds import BUDGET, DIGITS
from inkledger.settings import Settings
from inkledger.store.folder import ModelFolder
from tests.samples import bitmap, pixels
from tests.servers import running_server

ROOT = Path(inkledger.__file__).parents[2]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Two versions from the training script, on digits of a writer who swaps 1 and 7."""
    folder = tmp_path_factory.mktemp("catalog")
    (folder / "writer").mkdir()
    for label, shape in (1, 7), (7, 1):
        (folder / "writer" / f"{label}_0.txt").write_text(bitmap(shape))
    script = [sys.executable, ROOT / "scripts/train_digits.py", folder / "writer"]
    options = ["--recipe", "classic", "--k", "1", "--models", folder / "models"]
    runs = [subprocess.run(script + options, check=True, capture_output=True) for _ in range(2)]
    return folder / "models", [Path(run.stdout.split()[-1].decode()).name for run in runs]


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "models")


def served(folder):
    return current_model(DIGITS, Settings(models=folder))


def test_later_version_waits_for_use_and_built_in_comes_back(cli, folder, trained):
    first, second = trained[1]
    assert served(folder).version == first
    cli("models", "use", "digits", second, "--models", folder)
    listing = cli("models", "list", "--models", folder).stdout.splitlines()
    assert [line.split()[1] for line in listing if " yes" in line] == [second, *["built-in"] * 2]
    cli("models", "use", "digits", "built-in", "--models", folder)
    assert served(folder).built_in


def test_a_mistyped_models_folder_is_never_passed_over_in_silence(cli, folder, tmp_path):
    (tmp_path / "seven.txt").write_text(bitmap(7))
    predict = "predict", "digits", tmp_path / "seven.txt"
    assert "exist" in cli(*predict, "--models", tmp_path / "modles", fails=True).stderr
    assert "inside a models" in cli(*predict, "--models", folder / "digits", fails=True).stderr
    assert "has no digits model" in cli(*predict, "--models", tmp_path).stderr


def test_use_refuses_a_version_that_will_not_load(cli, folder, trained):
    first, second = trained[1]
    (folder / "digits" / second / "model.joblib").unlink()
    for version in (second, "nonesuch"):
        assert (
            version
            in cli("models", "use", "digits", version, "--models", folder, fails=True).stderr
        )
    assert ModelFolder(folder, "digits").current() == first


def test_load_model_gives_a_fitted_estimator(folder):
    for path in (served(folder).folder, str(served(folder).folder / "model.joblib")):
        estimator = inkledger.load_model(path)
        check_is_fitted(estimator)
        assert estimator.predict([pixels(7).ravel()]).tolist() == [1]
    with pytest.raises(ModelError, match="not a saved version"):
        inkledger.load_model(folder / "digits")


@pytest.mark.parametrize("shown", [False, True])
def test_own_digits_stay_private_unless_a_setting_allows(folder, tmp_path, shown):
    settings = {"show_own_digits": "true"} if shown else {}
    with running_server(tmp_path, models=folder, **settings) as server, server.client() as http:
        answer = http.post("/digits/predict?neighbors=1", json={"images": [bitmap(7)]}).json()
    (neighbor,) = answer["predictions"][0]["neighbors"]
    assert (neighbor["label"], neighbor["picture"] is not None) == (1, shown)


def test_built_in_key_follows_the_weights_and_no_heading(tmp_path):
    copy = tmp_path / "app"
    shutil.copytree(ROOT / "app", copy, ignore=shutil.ignore_patterns("__pycache__"))
    ask = (
        "from inkledger.catalog import builtin_folder;"
        "from inkledger.settings import Settings; from inkledger.kinds import BUDGET;"
        "print(builtin_folder(BUDGET, Settings()))"
    )

    def in_copy():
        return subprocess.check_output([sys.executable, "-c", ask], cwd=copy, text=True).strip()

    assert in_copy() == str(builtin_folder(BUDGET, Settings()))
    for heading in ("starter/README.md", "training/scoreboard.py"):
        with (copy / "inkledger/budget" / heading).open("a") as file:
            file.write("# A heading\n")
    assert in_copy() == str(builtin_folder(BUDGET, Settings()))
    with next(copy.glob("inkledger/budget/built_in/*.json")).open("a") as described:
        described.write("\n")
    assert in_copy() != str(builtin_folder(BUDGET, Settings()))
