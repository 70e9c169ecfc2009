"""One environment a peer, kept between runs."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
# Each peer chooses its own web framework. The numeric libraries are the same for all.
LEFT_TO_THE_PEER = ("#", "fastapi", "opentelemetry", "starlette")


def python_for(peer, work):
    folder = work / "environments" / peer.name.lower()
    python = folder / "bin" / "python"
    locked = (ROOT / "requirements" / "runtime.txt").read_text().splitlines()
    shared = [line for line in locked if not line.startswith(LEFT_TO_THE_PEER)]
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--python", python, peer.requirement, "orjson", *shared], check=True
    )
    return python
