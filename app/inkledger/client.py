"""A typed client of the service."""

import base64
import random
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx
import msgspec

from inkledger.errors import InkledgerError, Question
from inkledger.ledger.shapes import Answer, Changes, Comparison, LinePage, Previews
from inkledger.responses import Digit, Number, Predictions

T = TypeVar("T")
# A ledger route's option. A `Path` is uploaded, and a list repeats the option.
Option = str | float | Path | Sequence[str | Path | Answer] | None


class ServiceError(InkledgerError):
    """The service refused a request."""

    status: int


class Client:
    """Waits and tries again, up to `retries` times, when the service says that it is busy."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        api_key: str | None = None,
        timeout: float = 120,
        retries: int = 5,
    ) -> None:
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=timeout)
        self._retries = retries

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def predict_digits(self, images: Iterable[Any], *, neighbors: int = 0) -> Predictions[Digit]:
        """An image is a path, a file's `bytes`, a Pillow picture, a text bitmap, or an array or
        list of grey or RGB numbers."""
        body = _images(images)
        return self._post_json(
            "digits/predict", body, Predictions[Digit], neighbors=neighbors or None
        )

    def predict_numbers(
        self,
        images: Iterable[Any],
        *,
        pattern: str | None = None,
        min: float | None = None,
        max: float | None = None,
    ) -> Predictions[Number]:
        """Images as for `predict_digits`. The options say what every number is known to be like."""
        body, shape = _images(images), Predictions[Number]
        return self._post_json("numbers/predict", body, shape, pattern=pattern, min=min, max=max)

    def predict_budget(
        self, rows: Iterable[Mapping[str, Any]], *, top: int = 0, explain: bool = False
    ) -> Predictions[dict[str, Any]]:
        """Each prediction maps a label to the probabilities of its classes. NaN is sent as null."""
        body, shape = {"rows": list(rows)}, Predictions[dict[str, Any]]
        return self._post_json(
            "budget/predict_proba", body, shape, top=top or None, explain=explain
        )

    def classify(self, ledger: Path | str, **options: Option) -> bytes:
        """The classified file. Options are the route's, such as `format="xlsx"`."""
        return self._upload("classify", [ledger], options)

    def compare(self, *ledgers: Path | str, **options: Option) -> Comparison:
        """Spending by group and class. Options are the route's: `by="School", class_="Legal"`."""
        return msgspec.json.decode(self._upload("compare", ledgers, options), type=Comparison)

    def changes(self, *ledgers: Path | str, **options: Option) -> Changes:
        """What changed, and why. Options are the route's: `from_=2025, to=2026`."""
        return msgspec.json.decode(self._upload("changes", ledgers, options), type=Changes)

    def lines(self, *ledgers: Path | str, **options: Option) -> LinePage:
        """The lines that one class's amount is the sum of."""
        return msgspec.json.decode(self._upload("lines", ledgers, options), type=LinePage)

    def plan(self, *ledgers: Path | str, **options: Option) -> Previews:
        """How each file would be read, and the questions that it leaves open."""
        return msgspec.json.decode(self._upload("plan", ledgers, options), type=Previews)

    def models(self) -> dict[str, Any]:
        return msgspec.json.decode(self._send("GET", "models"), type=dict)

    def _post_json(self, path: str, body: object, shape: type[T], **options: Any) -> T:
        content = self._send(
            "POST",
            path,
            content=msgspec.json.encode(body, enc_hook=_from_numpy),
            headers={"Content-Type": "application/json"},
            params={name: value for name, value in options.items() if value is not None},
        )
        return msgspec.json.decode(content, type=shape)

    def _upload(
        self, route: str, ledgers: Sequence[Path | str], options: Mapping[str, Option]
    ) -> bytes:
        files, query = [], []
        for name, given in {"files": list(map(Path, ledgers)), **options}.items():
            field = name.removesuffix("_")  # Python keeps `class` and `from` for itself.
            for value in [given] if isinstance(given, str | float | int | Path) else given or ():
                if isinstance(value, Path):
                    files.append((field, (value.name, value.read_bytes())))
                elif isinstance(value, Answer):
                    files.append((field, (field, msgspec.json.encode([value]))))
                else:
                    query.append((field, value))
        return self._send("POST", f"budget/{route}", files=files, params=query)

    def _send(self, method: str, path: str, **request: Any) -> bytes:
        response = self._http.request(method, path, **request)
        for _ in range(self._retries):
            wait = response.headers.get("Retry-After", "")
            if response.status_code != httpx.codes.SERVICE_UNAVAILABLE or not wait.isdecimal():
                break
            # The random part keeps refused clients from all coming back at once.
            time.sleep(int(wait) * random.uniform(1, 1.5))
            response = self._http.request(method, path, **request)
        if not response.is_success:
            raise _refusal(response)
        return response.content


def _images(images: Iterable[Any]) -> dict[str, list[Any]]:
    from inkledger.images.held import as_images, compact

    held = map(compact, as_images(images))
    return {"images": [_data_url(each) if isinstance(each, bytes) else each for each in held]}


def _data_url(content: bytes) -> str:
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"Cannot send a {type(value).__name__} as JSON.")
    return value.tolist()


def _refusal(response: httpx.Response) -> ServiceError:
    try:
        problem = response.json()["error"]
        questions = [Question(**question) for question in problem.pop("questions", ())]
        error = ServiceError(problem.pop("message"), questions=questions, **problem)
    except (ValueError, LookupError, TypeError, AttributeError):  # A proxy's own error page.
        error = ServiceError(f"The server answered {response.status_code}.")
    error.status = response.status_code
    return error
