"""The Dockerfile, the manifests and the shell scripts, under their own linters and schemas."""

import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from inkledger.settings import Settings

ROOT = Path(__file__).parents[2]
KUBERNETES = ROOT / "deploy" / "kubernetes"
# The oldest release that the manual names, and the newest that the validator knows.
RELEASES = ["1.32", kubernetes_validate.utils.latest_version()]


def read(path):
    return yaml.safe_load(path.read_text())


@pytest.fixture(scope="module")
def manifests():
    names = read(KUBERNETES / "kustomization.yaml")["resources"]
    assert {*names, "kustomization.yaml"} == {path.name for path in KUBERNETES.iterdir()}
    return {manifest["kind"]: manifest for manifest in (read(KUBERNETES / name) for name in names)}


def test_the_dockerfile_passes_hadolint():
    subprocess.run(["hadolint", ROOT / "Dockerfile"], check=True)


def test_the_shell_scripts_pass_shellcheck():
    files = [*ROOT.glob("scripts/*"), *ROOT.glob("deploy/image/*"), ROOT / ".ci" / "run"]
    scripts = [path for path in files if path.is_file() and is_shell(path)]
    subprocess.run(["shellcheck", *scripts], check=True)


def is_shell(path):
    return path.read_text().startswith(("#!/bin/sh", "#!/usr/bin/env bash"))


def test_the_compose_file_fits_its_schema():
    command = ["check-jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*command, ROOT / "deploy" / "compose.yaml"], check=True)


@pytest.mark.parametrize("release", RELEASES)
def test_the_manifests_fit_their_schemas(manifests, release):
    for manifest in manifests.values():
        kubernetes_validate.validate(manifest, release, strict=True)


def test_the_manifests_refer_to_each_other(manifests):
    deployment = manifests["Deployment"]
    pod = deployment["spec"]["template"]
    labels = pod["metadata"]["labels"]
    assert deployment["spec"]["selector"]["matchLabels"] == labels
    assert manifests["Service"]["spec"]["selector"] == labels
    assert manifests["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"] == labels
    target = manifests["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]
    assert target["name"] == deployment["metadata"]["name"]
    claim = pod["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"]
    assert claim == manifests["PersistentVolumeClaim"]["metadata"]["name"]


def test_a_pod_is_given_time_to_drain(manifests):
    pod = manifests["Deployment"]["spec"]["template"]["spec"]
    pause = pod["containers"][0]["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert pause + Settings().drain_seconds < pod["terminationGracePeriodSeconds"]


def test_every_variable_is_a_real_setting(manifests):
    container = manifests["Deployment"]["spec"]["template"]["spec"]["containers"][0]
    service = read(ROOT / "deploy" / "compose.yaml")["services"]["inkledger"]
    variables = {variable["name"] for variable in container["env"]} | set(service["environment"])
    assert variables <= {f"INKLEDGER_{name.upper()}" for name in Settings.model_fields}
