from pathlib import Path

import numpy as np
import pytest

import inkledger
from inkledger.client import Client, ServiceError
from inkledger.ledger.shapes import Answer
from tests.samples import bitmap, likeliest, pixels, png, written

EXAMPLES = Path(inkledger.__file__).parent / "web" / "examples"


@pytest.fixture(scope="module")
def client(server):
    with Client(server.url) as connected:
        yield connected


def test_digits_in_every_form(client, tmp_path):
    (tmp_path / "one.txt").write_text(bitmap(1))
    answer = client.predict_digits(
        [png(7), pixels(2), bitmap(7), tmp_path / "one.txt"], neighbors=2
    )
    assert [digit.label for digit in answer.predictions] == [7, 2, 7, 1]
    assert len(answer.predictions[0].neighbors) == 2
    assert answer.model.version == client.models()["digits"]["version"]


def test_numbers_from_paths_pictures_and_colours(client, tmp_path):
    picture = written("27").convert("RGB")
    picture.save(tmp_path / "a.jpg")
    images = [tmp_path / "a.jpg", str(tmp_path / "a.jpg"), picture, picture.convert("CMYK")]
    images += [np.asarray(picture), np.asarray(picture) / 255]
    answer = client.predict_numbers(images, pattern=r"\d+", min=0)
    assert [number.text for number in answer.predictions] == ["27"] * 6
    assert client.predict_numbers([picture], max=0).predictions[0].uncertain


def test_budget_rows_as_a_data_frame_gives_them(client):
    row = {"id": np.int64(4), "text": "Bus driver", "Text_1": np.nan, "Total": np.float64(9.5)}
    (prediction,) = client.predict_budget([row], top=2).predictions
    assert (prediction["id"], len(prediction["Function"])) == (4, 2)
    assert likeliest(prediction["Function"]) == "Student Transportation"


def test_ledgers(client):
    ledger = EXAMPLES / "ledger.csv"
    assert b"Function (predicted)" in client.classify(str(ledger))
    comparison = client.compare(ledger, by="School", pupils=EXAMPLES / "pupils.csv")
    assert [bool(group["pupils"]) for group in comparison["groups"]].count(True) == 3


def test_changes_and_a_ledgers_open_questions(client, tmp_path):
    path = tmp_path / "years.csv"
    path.write_text("Year,Account,Amount\n2025,Textbooks,40\n2026,Textbooks,55\n")
    assert client.changes(path, from_=2026).total.change == -15
    assert client.plan(path).files[0].periods == ["2025", "2026"]
    answers = [Answer(1, {"Function": "Legal"})]
    assert client.lines(path, year=2026, class_="Legal", answers=answers).total == 55
    with pytest.raises(ServiceError) as refusal:
        client.compare(path)
    assert [question.option for question in refusal.value.questions] == ["--year"]


def test_refusal_says_where(client):
    with pytest.raises(ServiceError, match="not a number") as refusal:
        client.predict_budget([{}, {"Total": "lots"}])
    assert (refusal.value.status, refusal.value.row, refusal.value.field) == (422, 1, "Total")
