"""The Open Inference Protocol, through Triton's own client."""

import json

import numpy as np
import pytest
import tritonclient.http as triton
from hypothesis import given, settings
from hypothesis import strategies as st
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from inkledger.api.payloads.tensors import HEADER_LENGTH, NUMBER_TYPES
from tests.samples import bitmap, pixels, png

BUDGET = "/v2/models/budget/infer"


@pytest.fixture
def client(server):
    with triton.InferenceServerClient(f"127.0.0.1:{server.port}") as connected:
        yield connected


def tensor(name, array, **options):
    described = triton.InferInput(name, list(array.shape), np_to_triton_dtype(array.dtype))
    return described.set_data_from_numpy(array, **options)


def test_health_and_metadata(client, http):
    version = http.get("/models").json()["budget"]["version"]
    assert client.is_server_live()
    assert client.is_server_ready()
    assert client.is_model_ready("budget", version)
    assert not client.is_model_ready("budget", "1")
    assert not client.is_model_ready("cats")
    assert client.get_server_metadata()["extensions"] == ["binary_tensor_data"]
    metadata = client.get_model_metadata("budget")
    assert metadata["versions"] == [version]
    assert metadata["outputs"] == [
        {"name": "probabilities", "datatype": "FP32", "shape": [-1, 104]}
    ]


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.bool_])
@pytest.mark.parametrize("shape", [(3, 32, 32), (3, 1024), (3, 1, 32, 32), (3, 32, 32, 1)])
def test_digits_from_numbers(client, binary, dtype, shape):
    images = np.array([pixels(7), pixels(2), pixels(1) * 0], dtype).reshape(shape)
    result = client.infer("digits", [tensor("images", images, binary_data=binary)])
    assert result.as_numpy("label").tolist() == [7, 2, -1]
    assert result.as_numpy("probabilities").shape == (3, 10)


def test_digits_from_files_with_chosen_outputs(client):
    images = tensor("images", np.array([png(2), bitmap(7).encode()], object))
    wanted = [triton.InferRequestedOutput("label", binary_data=False)]
    answer = client.infer("digits", [images], outputs=wanted, request_id="r1").get_response()
    assert answer["id"] == "r1"
    assert answer["outputs"] == [
        {"name": "label", "shape": [2], "datatype": "INT64", "data": [2, 7]}
    ]


@pytest.mark.parametrize("binary", [True, False])
def test_budget_agrees_with_the_native_route(client, http, binary):
    inputs = [
        tensor(
            "text", np.array([["Café supplies"], ['Bus "NaN" driver']], object), binary_data=binary
        ),
        tensor("Total", np.array([120.5, np.nan]), binary_data=binary),
    ]
    rows = [{"text": "Café supplies", "Total": 120.5}, {"text": 'Bus "NaN" driver'}]
    native = http.post("/budget/predict_proba", json={"rows": rows}).json()["predictions"]
    expected = [[p for classes in row.values() for p in classes.values()] for row in native]
    found = client.infer("budget", inputs).as_numpy("probabilities")
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("model", "inputs", "words"),
    [
        ("budget", {"txt": np.array(["a"], object)}, "Did you mean text"),
        ("budget", {"text": np.array([b"\xff"], object)}, "UTF-8"),
        ("budget", {"text": np.array(["a"], object), "FTE": np.ones(2)}, "same rows"),
        ("budget", {"Total": np.array([np.inf])}, "finite"),
        ("digits", {"image": np.zeros((1, 8, 8))}, "named images"),
        ("digits", {"images": np.full((1, 8, 8), np.nan)}, r"images\[0\]"),
        ("digits", {"images": np.zeros((10_001, 2, 2))}, "MAX_BATCH"),
    ],
)
def test_refusal_reaches_the_client_in_words(client, model, inputs, words):
    with pytest.raises(InferenceServerException, match=words):
        client.infer(model, [tensor(name, array) for name, array in inputs.items()])


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("number", [1, 1001, -5, 2**63 - 1])
def test_an_input_has_its_declared_datatype_whatever_its_values(client, binary, number):
    text = tensor("text", np.array(["Nurse"], object))
    client.infer("budget", [text, tensor("id", np.array([number], np.int64), binary_data=binary)])
    with pytest.raises(InferenceServerException, match="not text"):
        client.infer("budget", [text, tensor("id", np.array([number], float), binary_data=binary)])


@pytest.mark.parametrize(
    ("datatype", "value"), [("INT8", 200), ("UINT8", 256), ("INT64", 1.5), ("BOOL", 2)]
)
def test_a_value_outside_its_datatype_is_refused(http, datatype, value):
    total = {"name": "Total", "shape": [1], "datatype": datatype, "data": [value]}
    assert "datatype" in http.post(BUDGET, json={"inputs": [total]}).json()["error"]


def test_parameters_that_change_the_meaning_are_refused_and_others_are_not(client):
    images = tensor("images", np.array([pixels(7)]))
    client.infer("digits", [images], priority=1, timeout=10**6, parameters={"note": "mine"})
    with pytest.raises(InferenceServerException, match="classification"):
        client.infer("digits", [images], outputs=[triton.InferRequestedOutput("label", True, 3)])
    with pytest.raises(InferenceServerException, match="shared_memory_region"):
        client.infer("digits", [images], outputs=[in_shared_memory("label")])


def in_shared_memory(name):
    output = triton.InferRequestedOutput(name)
    output.set_shared_memory("region", 8)
    return output


def test_content_type_is_honoured_or_refused(http):
    def ask(text, content_type):
        described = {"name": "text", "shape": [1], "datatype": "BYTES", "data": [text]}
        inputs = [described | {"parameters": {"content_type": content_type}}]
        return http.post(BUDGET, json={"inputs": inputs}).json()

    assert ask("TnVyc2U=", "base64")["outputs"] == ask("Nurse", "str")["outputs"]
    assert "not valid" in ask("Nurse!", "base64")["error"]
    assert "content_type 'datetime'" in ask("2024-01-01", "datetime")["error"]


@st.composite
def tensors(draw):
    """Mostly consistent, so that a request gets past the first check."""
    shape = draw(st.lists(st.sampled_from([0, 1, 2, 4]), min_size=1, max_size=4))
    datatype = draw(st.sampled_from(["BYTES", "BYTES", "FP128", *NUMBER_TYPES]))
    size = int(np.prod(shape)) * np.dtype(NUMBER_TYPES.get(datatype, "u4")).itemsize
    block = draw(st.binary(min_size=size, max_size=size) | st.just(bytes(size)) | st.binary())
    described = {
        "name": draw(st.sampled_from(["images", "text", "Total"])),
        "shape": draw(st.sampled_from([shape, shape, [2**31, 0], [2**31] * 4])),
        "datatype": datatype,
        "parameters": {"binary_data_size": len(block) + draw(st.sampled_from([0, 0, 0, 1]))},
    }
    return described, block


@settings(max_examples=400)
@given(st.lists(tensors(), min_size=1, max_size=2), st.sampled_from([0, 0, 0, -1, 5000]))
def test_no_binary_tensor_crashes_the_server(http, inputs, slip):
    header = json.dumps({"inputs": [described for described, _ in inputs]}).encode()
    model = "digits" if inputs[0][0]["name"] == "images" else "budget"
    response = http.post(
        f"/v2/models/{model}/infer",
        content=header + b"".join(block for _, block in inputs),
        headers={HEADER_LENGTH: str(len(header) + slip)},
    )
    assert response.status_code in (200, 400, 413)
    assert response.is_success or isinstance(response.json()["error"], str)
