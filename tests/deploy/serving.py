"""Start the service however it was installed, and check it as a caller would."""

import contextlib
import subprocess
from pathlib import Path

import psutil

from tests.servers import Server, wait_until

ROOT = Path(__file__).parents[2]
SEVEN = "\n".join(["111111111100"] * 2 + [("0" * n + "11").ljust(12, "0") for n in range(8, 1, -1)])


@contextlib.contextmanager
def started(command, port, folder, **options):
    """Run `command`, which must come to serve on `port`, and end all that it started."""
    log = folder / f"server-{port}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    server = Server(process, port, log)
    try:
        wait_until(server.is_ready)
        yield server
    finally:
        if process.poll() is None:
            end_family(process.pid)
        process.wait()


def end_family(pid):
    parent = psutil.Process(pid)
    for process in [parent, *parent.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def read_a_seven(http):
    answer = http.post("/digits/predict", json={"images": [SEVEN]}).raise_for_status().json()
    assert answer["predictions"][0]["label"] == 7
    return answer["model"]


def label_a_bus_driver(http):
    rows = [{"Job_Title_Description": "Bus driver"}]
    answer = http.post("/budget/predict_proba", json={"rows": rows}).raise_for_status().json()
    function = answer["predictions"][0]["Function"]
    assert max(function, key=function.get) == "Student Transportation"
    return answer["model"]


def classify_the_example_ledger(http):
    ledger = (ROOT / "app" / "inkledger" / "web" / "examples" / "ledger.csv").read_bytes()
    response = http.post("/budget/classify", files={"files": ("ledger.csv", ledger)})
    assert response.is_success, response.text


def assert_serves_everything(server):
    with server.client() as http:
        read_a_seven(http)
        label_a_bus_driver(http)
        classify_the_example_ledger(http)
        for page in ("/", "/docs"):
            assert "<html" in http.get(page).raise_for_status().text
