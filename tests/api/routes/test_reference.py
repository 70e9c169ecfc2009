"""The OpenAPI document tells the truth."""

import json
import subprocess
import sys
from pathlib import Path

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


def test_every_example_works(http):
    tried = []
    for path, operations in http.get("/openapi.json").json()["paths"].items():
        bodies = operations.get("post", {}).get("requestBody", {}).get("content", {})
        for kind, body in bodies.items():
            if "example" in body and "{version}" not in path:
                example = body["example"]
                response = http.post(
                    path.format(name="budget"),
                    content=example if isinstance(example, str) else json.dumps(example),
                    headers={"Content-Type": kind},
                )
                assert response.status_code == 200, (path, kind, response.text)
                tried.append(path)
    assert {"/digits/predict", "/budget/predict_proba"} <= set(tried)


def test_schemathesis_finds_no_fault(server, tmp_path):
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *("run", f"{server.url}/openapi.json", "--url", server.url, "--checks", CHECKS),
        *("--phases", "examples,coverage,fuzzing", "--max-examples", "15", "--seed", "1"),
        *("--request-timeout", "120", "--suppress-health-check", "all"),
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout[-6000:]
