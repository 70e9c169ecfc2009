import numpy as np
import pytest
import tritonclient.http as triton

from tests.samples import data_url, number_png, written

ROUTE = "/numbers/predict"


def texts(response):
    assert response.status_code == 200, response.text
    return [prediction["text"] for prediction in response.json()["predictions"]]


def test_response_has_the_contract_shape(http):
    answer = http.post(ROUTE, content=number_png("12.5"), headers={"Content-Type": "image/png"})
    assert answer.json()["model"]["version"] == http.get("/models").json()["numbers"]["version"]
    (prediction,) = answer.json()["predictions"]
    assert list(prediction) == ["text", "confidence", "uncertain", "reason", "characters"]
    assert (prediction["text"], prediction["uncertain"], prediction["reason"]) == (
        "12.5",
        False,
        None,
    )
    assert [list(each) for each in prediction["characters"]] == [["text", "box", "confidence"]] * 4
    assert 'inkledger_confidence_count{model="numbers"}' in http.get("/metrics").text


def test_every_body(http):
    rows = np.asarray(written("40", 16)).tolist()
    images = [data_url(number_png("27")), rows, "000\n000"]
    assert texts(http.post(ROUTE, json={"images": images})) == ["27", "40", ""]
    assert texts(http.post(ROUTE, json={"images": [rows] * 20})) == ["40"] * 20
    assert texts(http.post(ROUTE, json={"images": []})) == []
    files = [("files", ("a.png", number_png("305"))), ("files", ("cut.png", number_png("1")[:60]))]
    assert texts(http.post(ROUTE, files=files[:1])) == ["305"]
    error = http.post(ROUTE, files=files).json()["error"]
    assert (error["row"], error["message"][:7]) == (1, "cut.png")


def test_parameters_steer(http):
    body = {"images": [data_url(number_png("3,75"))]}
    assert texts(http.post(ROUTE, params={"pattern": r"\d+\.\d+"}, json=body)) == ["3.75"]
    (forced,) = http.post(ROUTE, params={"min": 100, "max": 999}, json=body).json()["predictions"]
    assert (forced["text"], forced["uncertain"]) == ("375", True)


@pytest.mark.parametrize(("most", "uncertain"), [("37,5", False), ("37,4", True)])
def test_a_bound_may_have_a_decimal_comma(http, most, uncertain):
    answer = http.post(ROUTE, params={"max": most}, json={"images": [data_url(number_png("37,5"))]})
    assert answer.json()["predictions"][0]["uncertain"] is uncertain


@pytest.mark.parametrize(
    "query", ["pattern=(", r"pattern=\d*1\d{40}", "min=9&max=1", "min=nan", "max=1,500", "max=ten"]
)
def test_bad_parameter(http, query):
    response = http.post(f"{ROUTE}?{query}", json={"images": ["01\n01"]})
    assert (response.status_code, response.json()["error"]["field"]) == (422, query.split("=")[0])


@pytest.mark.parametrize("binary", [True, False])
def test_tritons_client(server, binary):
    images = triton.InferInput("images", [2], "BYTES")
    images.set_data_from_numpy(np.array([number_png("3,75"), number_png("305")], object))
    wanted = [triton.InferRequestedOutput(name, binary) for name in ("text", "uncertain")]
    with triton.InferenceServerClient(server.url.removeprefix("http://")) as client:
        result = client.infer("numbers", [images], outputs=wanted, parameters={"max": 9})
    assert result.as_numpy("text").astype(str)[0] == "3,75"
    assert result.as_numpy("uncertain").tolist() == [False, True]
