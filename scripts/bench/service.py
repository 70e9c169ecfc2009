"""The same predictions through every interface, and the time to start."""

import csv
import io
import json
import time

import numpy as np
from PIL import Image

from inkledger.budget.taxonomy import STANDARD
from inkledger.client import Client
from scripts.bench.traffic import BUDGET, DIGITS, bitmaps, budget_rows
from tests.servers import running_server

JSON = {"Content-Type": "application/json"}


def cases(bench) -> None:
    bench.command("inkledger --help", "--help")
    bench.command("models list", "models", "list")
    if bench.wants("serve"):
        start = time.perf_counter()
        with running_server(bench.folder):
            bench.report("serve, until ready", time.perf_counter() - start)
    for path in ("/health/ready", "/metrics"):
        bench.call(f"GET {path}", lambda path=path: bench.http.get(path).raise_for_status())
    for count in (1, 256):
        digits(bench, count)
        budget(bench, count)


def large_cases(bench) -> None:
    digits(bench, 10_000)
    budget(bench, 10_000)


def digits(bench, count: int) -> None:
    images = bitmaps(count, seed=2)
    texts = ["\n".join("".join(map(str, row)) for row in image) for image in images.tolist()]
    numbers = json.dumps({"images": images.reshape(count, -1).tolist()})
    tensor = {"name": "images", "shape": images.shape, "datatype": "UINT8"}
    listed = json.dumps({"inputs": [tensor | {"data": images.ravel().tolist()}]})
    infer = "/v2/models/digits/infer"
    ways = {
        "JSON numbers": (DIGITS, {"content": numbers, "headers": JSON}),
        "JSON text bitmaps": (DIGITS, {"json": {"images": texts}}),
        "JSON text bitmaps, 3 neighbours": (f"{DIGITS}?neighbors=3", {"json": {"images": texts}}),
        "multipart text bitmaps": (DIGITS, {"files": [("files", ("a", t)) for t in texts]}),
        "multipart PNG": (DIGITS, {"files": [("files", ("a", png(i))) for i in images]}),
        "/v2 JSON": (infer, {"content": listed}),
        "/v2 binary": (infer, binary([(tensor, images.tobytes())])),
    }
    for way, (path, request) in ways.items():
        bench.post(f"Digits, {count:,}, {way}", path, items=count, **request)
    with Client(str(bench.http.base_url)) as client:
        name = f"Digits, {count:,}, the client, from arrays"
        bench.call(name, lambda: client.predict_digits(images), items=count)


def budget(bench, count: int) -> None:
    rows, table = budget_rows(count, seed=2), io.StringIO()
    writer = csv.DictWriter(table, STANDARD.text + STANDARD.numeric)
    writer.writeheader()
    writer.writerows(rows)
    both_csv = {"Content-Type": "text/csv", "Accept": "text/csv"}
    columns = [
        ({"name": field, "shape": [count], "datatype": "BYTES"}, [r.get(field) or "" for r in rows])
        for field in STANDARD.text
    ]
    listed = {"inputs": [tensor | {"data": cells} for tensor, cells in columns]}
    packed = [(tensor, b"".join(map(with_length, cells))) for tensor, cells in columns]
    infer = "/v2/models/budget/infer"
    ways = {
        "JSON": (BUDGET, {"json": {"rows": rows}}),
        "JSON, top 3": (f"{BUDGET}?top=3", {"json": {"rows": rows}}),
        "JSON, explained": (f"{BUDGET}?explain=true", {"json": {"rows": rows}}),
        "CSV": (BUDGET, {"content": table.getvalue(), "headers": both_csv}),
        "/v2 JSON": (infer, {"json": listed}),
        "/v2 binary": (infer, binary(packed)),
    }
    for way, (path, request) in ways.items():
        bench.post(f"Rows, {count:,}, {way}", path, items=count, **request)
    with Client(str(bench.http.base_url)) as client:
        bench.call(f"Rows, {count:,}, the client", lambda: client.predict_budget(rows), items=count)


def png(image: np.ndarray) -> bytes:
    content = io.BytesIO()
    Image.fromarray(image * 255).save(content, "PNG")
    return content.getvalue()


def with_length(cell: str) -> bytes:
    return len(cell.encode()).to_bytes(4, "little") + cell.encode()


def binary(inputs: list[tuple[dict, bytes]]) -> dict:
    sized = [tensor | {"parameters": {"binary_data_size": len(block)}} for tensor, block in inputs]
    header = json.dumps({"inputs": sized, "parameters": {"binary_data_output": True}}).encode()
    return {
        "content": header + b"".join(block for _, block in inputs),
        "headers": {"Inference-Header-Content-Length": str(len(header))},
    }
