"""The Open Inference Protocol, through KServe's own client."""

import httpx
import numpy as np
import pytest
from kserve import InferenceRESTClient, InferInput, InferRequest, RESTConfig
from kserve.protocol.infer_type import RequestedOutput

from tests.deploy.serving import SEVEN

pytestmark = pytest.mark.anyio

PIXELS = [[int(pixel) for pixel in line] for line in SEVEN.splitlines()]
JOBS = ["Bus driver", "Maestra de educación especial"]
binary_or_not = pytest.mark.parametrize("binary", [False, True], ids=["json", "binary"])


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client():
    async with InferenceRESTClient(RESTConfig(protocol="v2")) as client:
        yield client


def tensor(name, datatype, array, binary):
    made = InferInput(name, list(array.shape), datatype)
    made.set_data_from_numpy(array, binary_data=binary)
    return made


async def infer(client, server, model, inputs, **options):
    request = InferRequest(model, inputs, request_id="request-1", **options)
    response = await client.infer(server.url, request, model_name=model)
    assert (response.model_name, response.id) == (model, "request-1")
    return {output.name: output.as_numpy() for output in response.outputs}


async def test_liveness_and_readiness(client, server):
    assert await client.is_server_live(server.url) is True
    assert await client.is_server_ready(server.url) is True
    assert await client.is_model_ready(server.url, "digits")
    assert await client.is_model_ready(server.url, "budget")
    assert not await client.is_model_ready(server.url, "letters")


@binary_or_not
@pytest.mark.parametrize(("datatype", "dtype"), [("UINT8", np.uint8), ("FP32", np.float32)])
async def test_digits_match_the_native_route(client, server, http, binary, datatype, dtype):
    images = tensor("images", datatype, np.array([PIXELS, PIXELS], dtype), binary)
    outputs = await infer(client, server, "digits", [images])
    native = http.post("/digits/predict", json={"images": [PIXELS]}).json()["predictions"][0]
    assert outputs["label"].tolist() == [7, 7]
    np.testing.assert_allclose(outputs["probabilities"], [native["probabilities"]] * 2, atol=1e-4)


@binary_or_not
async def test_budget_rows_match_the_native_route(client, server, http, binary):
    inputs = [
        tensor("Job_Title_Description", "BYTES", np.array(JOBS, object), binary),
        tensor("Total", "FP64", np.array([41_000.0, 41_000.0]), binary),
    ]
    wanted = [RequestedOutput("probabilities", parameters={"binary_data": binary})]
    outputs = await infer(client, server, "budget", inputs, request_outputs=wanted)
    rows = [{"Job_Title_Description": job, "Total": 41_000} for job in JOBS]
    native = http.post("/budget/predict_proba", json={"rows": rows}).json()["predictions"]
    expected = [[each for label in row.values() for each in label.values()] for row in native]
    np.testing.assert_allclose(outputs["probabilities"], expected, atol=1e-4)


async def test_a_refusal_reaches_the_caller_with_its_cause(client, server):
    misspelt = tensor("Job_Titel_Description", "BYTES", np.array(JOBS, object), True)
    with pytest.raises(httpx.HTTPStatusError, match="Job_Title_Description"):
        await infer(client, server, "budget", [misspelt])
