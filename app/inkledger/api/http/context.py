"""What a route can reach through its request."""

from typing import Any

from fastapi import Request

from inkledger.catalog import Model
from inkledger.serving.service import Service


def service_of(request: Request) -> Service:
    service: Service = request.scope["inkledger.service"]
    return service


def note_model(request: Request, model: Model[Any]) -> None:
    request.scope["inkledger.log"]["version"] = model.version
