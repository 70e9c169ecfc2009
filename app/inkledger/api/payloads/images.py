"""The bodies that hold images, which the digit and number routes both take."""

from functools import partial
from typing import Any

from fastapi import Request, Response

from inkledger.api.http.bodies import MULTIPART, media_type, read_body, read_upload
from inkledger.api.http.context import note_model, service_of
from inkledger.api.http.openapi import FILE, JSON, query_parameters_of, schema_of
from inkledger.api.http.parsing import require_json
from inkledger.api.payloads.arrays import parse_images
from inkledger.errors import InputError
from inkledger.serving.jobs import ImageJob

SEVEN = "01111110\n00000110\n00000100\n00001100\n00001000\n00011000\n00010000\n00110000\n"
BODIES = {
    JSON: {
        "schema": {
            "type": "object",
            "required": ["images"],
            "additionalProperties": False,
            "properties": {
                "images": schema_of(list[str | list[float | list[float | list[float]]]])
            },
        },
        "example": {"images": [SEVEN]},
    },
    MULTIPART: {
        "schema": {"type": "object", "properties": {"files": {"type": "array", "items": FILE}}}
    },
    "text/plain": {"schema": {"type": "string"}, "example": SEVEN},
    "image/*": {"schema": FILE},
}


def described(options: type) -> dict[str, Any]:
    """A route's parameters and bodies, for OpenAPI."""
    body = {"required": True, "content": BODIES}
    return {"parameters": query_parameters_of(options), "requestBody": body}


async def answer_images(request: Request, job: ImageJob[Any]) -> Response:
    service, kind = service_of(request), media_type(request)
    note_model(request, job.model)
    if kind in (MULTIPART, "text/plain", "application/octet-stream") or kind.startswith("image/"):
        files = (await read_upload(request, "max_body_bytes")).files
        if not files:
            raise InputError("The request holds no image. Send one as the body, or as `files`.")
        job.names = tuple(file.name for file in files)
        images = [file.content for file in files]
        return await service.answer_parsed(job, sum(map(len, images)), images)

    require_json(kind, "a picture, a text bitmap or multipart files")
    body = await read_body(request)
    # `curl --data-binary` calls a picture a form. Its header has a zero byte, and JSON has none.
    if "json" not in kind and b"\0" in body[:32] and b"{" not in body[:8]:
        return await service.answer_parsed(job, len(body), [body])
    return await service.answer(job, len(body), partial(parse_images, body, service.settings))
