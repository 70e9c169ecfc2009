"""Reads a request's body, raw or multipart, within the limits."""

import re
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass
from io import BytesIO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser

from inkledger.api.http.context import service_of
from inkledger.api.http.traffic import LEDGER_LIMIT, Transfer
from inkledger.errors import InputError, LimitError
from inkledger.limits import CLASSIFIED_MARK

MULTIPART = "multipart/form-data"
PLAIN_CODINGS = re.compile(rb"(identity|[, \t])*", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    field: str
    name: str
    content: bytes


@dataclass(frozen=True)
class Upload:
    files: list[File]
    fields: dict[str, list[str]]


class InMemoryParser(MultiPartParser):
    spool_max_size = sys.maxsize  # An upload is never written to the server's disk.


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def read_body(request: Request, limit: str = "max_body_bytes") -> bytes:
    body = BytesIO()  # Joining the chunks would hold the body twice.
    async for chunk in _chunks(request, limit):
        body.write(chunk)
    return body.getvalue()


async def read_upload(request: Request, limit: str) -> Upload:
    """The files and fields of a multipart body. Any other body is one file."""
    if media_type(request) != MULTIPART:
        content = await read_body(request, limit)
        return Upload([File("files", "the upload", content)] if content else [], {})

    settings = service_of(request).settings
    parser = InMemoryParser(
        request.headers,
        _chunks(request, limit),  # type: ignore[arg-type]
        max_files=settings.max_batch,
        max_part_size=settings.max_body_bytes,
    )
    try:
        form = await parser.parse()
    except (MultiPartException, FormParserError) as error:
        if str(error).startswith("Too many files"):
            settings.check("max_batch", settings.max_batch + 1, "files in the request")
        kind = LimitError if "maximum" in str(error).lower() else InputError
        raise kind(f"The multipart body cannot be read: {str(error)[:120]}") from None
    upload = Upload([], {})
    for field, part in form.multi_items():
        if isinstance(part, str):
            upload.fields.setdefault(field, []).append(part)
        else:
            upload.files.append(File(field, (part.filename or field)[:200], part.file.read()))
            part.file.close()
    return upload


def _chunks(request: Request, limit: str) -> AsyncIterator[bytes]:
    declared = 0
    for name, value in request.scope["headers"]:
        if name == b"content-length":
            declared = int(value)
        elif name == b"content-encoding" and not PLAIN_CODINGS.fullmatch(value):
            raise HTTPException(415, "Send the body uncompressed, with no Content-Encoding.")
    service = service_of(request)
    is_ledger = limit == LEDGER_LIMIT
    widest = service.settings.for_file(CLASSIFIED_MARK) if is_ledger else service.settings
    if declared > getattr(widest, limit):
        service.settings.check(limit, declared, "bytes in the request")
    service.queues.require_room(declared, is_ledger=is_ledger)
    transfer: Transfer = request.scope["inkledger.transfer"]
    return transfer.receive(request.receive, declared, limit)
