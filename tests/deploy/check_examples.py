"""The `bash` and `python` blocks of the README and the manual, each page from top to bottom."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from tests.deploy.serving import ROOT, started
from tests.servers import free_port

PAGES = [*ROOT.glob("*.md"), ROOT / "models/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
STARTS_A_SERVER = re.compile(r"scripts/serve\b|inkledger serve\b|uvicorn app\.main")
# CI does these itself, or they are benchmarks.
DONE_ELSEWHERE = re.compile(
    r"scripts/(test|check|container|lock)|scripts\.bench|\.ci/run|pip install|git clone|^cd inkl"
)
# With `head` reading to the end, a pipe fails only where a command really does.
PREAMBLE = """set -euo pipefail
curl() { command curl --fail-with-body --noproxy '*' "$@"; }
head() { command head "$@"; cat >/dev/null; }
"""


def blocks_of(page):
    fences = [token for token in MarkdownIt().parse(page.read_text()) if token.type == "fence"]
    return [(fence.info, fence.content) for fence in fences if fence.info in ("bash", "python")]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the checkout that is set up already, as the current folder."""
    copy = tmp_path / "inkledger"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "build", "models")
    shutil.copytree(ROOT, copy, ignore=ignored)
    (copy / "models").mkdir()
    (copy / ".venv").symlink_to(sys.prefix)
    (copy / "scripts" / "setup").write_text("#!/bin/sh\n")
    monkeypatch.chdir(copy)
    monkeypatch.setenv("INKLEDGER_MODELS", str(copy / "models"))
    # Python would import the copy, whose kernels are not compiled yet.
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return copy


def check_server_starts(line, folder):
    port = free_port()
    line = re.sub(r"--port \d+", f"--port {port}", line.removesuffix("&"))
    ports = dict.fromkeys(("INKLEDGER_PORT", "UVICORN_PORT"), str(port))
    with started(["bash", "-c", line], port, folder, env=os.environ | ports):
        pass


def run_shell(block, folder):
    kept = []
    for line in block.replace("\\\n", "").splitlines():
        if STARTS_A_SERVER.search(line):
            check_server_starts(line, folder)
        elif not DONE_ELSEWHERE.search(line):
            kept.append(line)
    run(["bash", "-c", PREAMBLE + "\n".join(kept)], block)


def run(command, block):
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=900
    )
    assert result.returncode == 0, f"{block}\n{result.stdout[-500:]}\n{result.stderr[-2000:]}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, private_network, checkout, tmp_path, request):
    blocks = blocks_of(page)
    if any("INKLEDGER_DATA" in block for _, block in blocks):
        request.getfixturevalue("data")
    with started(["inkledger", "serve"], 8000, tmp_path):
        program = ""
        for language, block in blocks:
            if language == "bash":
                run_shell(block, tmp_path)
            else:
                program += block  # A later block may use the names of an earlier one.
                run([sys.executable, "-c", program], block)
