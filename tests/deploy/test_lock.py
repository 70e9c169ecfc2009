import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
LOCKS = sorted((ROOT / "requirements").glob("*.txt"))


def pins(lock):
    lines = lock.read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("lock", LOCKS, ids=lambda lock: lock.name)
def test_a_lock_holds_exact_versions_and_no_addresses(lock):
    assert "://" not in lock.read_text()
    assert {specifier.operator for pin in pins(lock) for specifier in pin.specifier} == {"=="}


@pytest.mark.parametrize("name", ["runtime", "dev"])
def test_a_lock_satisfies_the_declared_dependencies(name):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"].get(name, [])
    locked = pins(ROOT / "requirements" / f"{name}.txt")
    for wanted in map(Requirement, declared):
        versions = [
            specifier.version
            for pin in locked
            if pin.name == canonicalize_name(wanted.name)
            for specifier in pin.specifier
        ]
        assert versions, f"{wanted.name} is not locked: run scripts/lock"
        assert all(version in wanted.specifier for version in versions), "run scripts/lock"
