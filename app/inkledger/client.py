"""A typed client of the service."""

import base64
import random
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx
import msgspec

from inkledger.errors import InkledgerError
from inkledger.responses import Digit, Predictions

T = TypeVar("T")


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
        """An image is a `Path`, a file's `bytes`, a text bitmap, or an array or list of numbers."""
        if isinstance(images, str | bytes):
            raise TypeError("Pass a list of images, even for one.")
        body = {"images": [_as_image(image) for image in images]}
        return self._post_json("digits/predict", body, Predictions[Digit], neighbors=neighbors)

    def predict_budget(
        self, rows: Iterable[Mapping[str, Any]], *, top: int = 0, explain: bool = False
    ) -> Predictions[dict[str, Any]]:
        """Each prediction maps a label to the probabilities of its classes. NaN is sent as null."""
        body, shape = {"rows": list(rows)}, Predictions[dict[str, Any]]
        return self._post_json("budget/predict_proba", body, shape, top=top, explain=explain)

    def classify(self, ledger: Path, **options: Any) -> bytes:
        """The classified file. Options are the route's, such as `format="xlsx"`."""
        return self._upload("budget/classify", [("files", ledger)], options)

    def compare(self, *ledgers: Path, pupils: Path | None = None, **options: Any) -> dict[str, Any]:
        """Spending by group and class. Options are the route's, such as `by="School"`."""
        parts = [("files", ledger) for ledger in ledgers] + ([("pupils", pupils)] if pupils else [])
        return msgspec.json.decode(self._upload("budget/compare", parts, options), type=dict)

    def models(self) -> dict[str, Any]:
        return msgspec.json.decode(self._send("GET", "models"), type=dict)

    def _post_json(self, path: str, body: object, shape: type[T], **options: int) -> T:
        content = self._send(
            "POST",
            path,
            content=msgspec.json.encode(body, enc_hook=_from_numpy),
            headers={"Content-Type": "application/json"},
            params={name: value for name, value in options.items() if value},
        )
        return msgspec.json.decode(content, type=shape)

    def _upload(self, path: str, parts: list[tuple[str, Path]], options: dict[str, Any]) -> bytes:
        files = [(field, (file.name, file.read_bytes())) for field, file in parts]
        return self._send("POST", path, files=files, params=options)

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


def _as_image(image: Any) -> Any:
    content = image.read_bytes() if isinstance(image, Path) else image
    if isinstance(content, bytes):
        return "data:application/octet-stream;base64," + base64.b64encode(content).decode()
    return content


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"Cannot send a {type(value).__name__} as JSON.")
    return value.tolist()


def _refusal(response: httpx.Response) -> ServiceError:
    try:
        problem = response.json()["error"]
        error = ServiceError(problem.pop("message"), **problem)
    except (ValueError, LookupError, TypeError, AttributeError):  # A proxy's own error page.
        error = ServiceError(f"The server answered {response.status_code}.")
    error.status = response.status_code
    return error
