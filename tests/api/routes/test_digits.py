import json

import numpy as np
import pytest

from tests.samples import bitmap, data_url, pixels, png

ROUTE = "/digits/predict"


def labels(response):
    assert response.status_code == 200, response.text
    return [prediction["label"] for prediction in response.json()["predictions"]]


def test_response_has_the_contract_shape(http):
    answer = http.post(ROUTE, json={"images": [bitmap(7)]}).json()
    (prediction,) = answer["predictions"]
    assert answer["model"] == {
        "name": "default",
        "version": http.get("/models").json()["digits"]["version"],
    }
    assert list(prediction) == ["label", "confidence", "uncertain", "reason", "probabilities"]
    assert (prediction["label"], prediction["uncertain"], prediction["reason"]) == (7, False, None)
    assert prediction["confidence"] == pytest.approx(prediction["probabilities"][7])
    assert sum(prediction["probabilities"]) == pytest.approx(1)


def test_every_form_of_image_in_one_batch(http):
    images = [
        bitmap(7),
        bitmap(2).replace("\n", "\r\n").strip(),
        pixels(1).tolist(),
        pixels(7).ravel().tolist(),
        (pixels(2) * 0.9).tolist(),
        (pixels(1).astype(int) * 65535).tolist(),
        data_url(png(7)),
        [[0] * 8] * 8,
    ]
    assert labels(http.post(ROUTE, json={"images": images})) == [7, 2, 1, 7, 2, 1, 7, None]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (png(2), "image/png"),
        (png(2), "application/octet-stream"),
        (png(2), "application/x-www-form-urlencoded"),
        (bitmap(2), "text/plain; charset=utf-8"),
        (json.dumps({"images": [bitmap(2)]}), "application/x-www-form-urlencoded"),
        (json.dumps({"images": [bitmap(2)]}).encode("utf-8-sig"), "application/json"),
    ],
    ids=["picture", "untyped", "curl --data-binary", "bitmap", "curl -d", "byte-order mark"],
)
def test_raw_body(http, content, kind):
    assert labels(http.post(ROUTE, content=content, headers={"Content-Type": kind})) == [2]


def test_multipart_keeps_its_order_and_names_a_bad_file(http):
    files = [("files", ("b.png", png(7))), ("files", ("a.txt", bitmap(1)))]
    assert labels(http.post(ROUTE, files=files)) == [7, 1]

    refusal = http.post(ROUTE, files=[*files, ("files", ("cut.png", png(2)[:60]))])
    assert refusal.status_code == 422
    assert refusal.json()["error"]["row"] == 2
    assert "cut.png" in refusal.json()["error"]["message"]


def test_large_batch_agrees_with_single_images(http):
    digits = np.random.default_rng(0).choice([1, 2, 7], 300).tolist()
    answer = http.post(ROUTE, json={"images": [pixels(d).tolist() for d in digits]})
    alone = http.post(ROUTE, json={"images": [bitmap(digits[-1])]}).json()["predictions"][0]
    assert labels(answer) == digits
    last = answer.json()["predictions"][-1]
    assert last["probabilities"] == pytest.approx(alone["probabilities"], abs=1e-5)


def test_empty_batch(http):
    assert labels(http.post(ROUTE, json={"images": []})) == []


def test_neighbors_come_nearest_first(http):
    answer = http.post(ROUTE, params={"neighbors": 3}, json={"images": [bitmap(7)]}).json()
    neighbors = answer["predictions"][0]["neighbors"]
    assert [near["label"] for near in neighbors] == [7, 7, 7]
    assert neighbors == sorted(neighbors, key=lambda near: near["distance"])
    assert all(near["picture"].startswith("data:image/png;base64,") for near in neighbors)


@pytest.mark.parametrize(
    "image",
    [
        *(5, None, {}, "", "012", "data:image/png;base64,@@"),
        *([], [[]], [0, 1, 0], [[0, 1], [0]], [[0, 1], 0], [[[[[[0]]]]]]),
        *(["0", "1", "0", "1"], [0, None, 0, 1], [10**400] * 4),
    ],
    ids=lambda image: repr(image)[:30],
)
def test_bad_image_is_named_by_position(http, image):
    response = http.post(ROUTE, json={"images": [bitmap(7), image]})
    assert response.status_code == 422
    assert response.json()["error"]["row"] == 1
    assert "images[1]" in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("query", "words"),
    [("neighbors=-1", ">= 0"), ("neighbors=many", "neighbors"), ("neighbours=3", "neighbors?")],
)
def test_bad_parameter(http, query, words):
    response = http.post(f"{ROUTE}?{query}", json={"images": [bitmap(7)]})
    assert response.status_code == 422
    assert words in response.json()["error"]["message"]
