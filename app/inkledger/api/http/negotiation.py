"""Chooses a response's format by the request's `Accept`."""

import re

from fastapi import Request

MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
}
WEIGHT = re.compile(r";q=([01](?:\.\d{0,3})?)(?:;|$)")


def preferred_format(request: Request, *formats: str) -> str:
    """The named format with the highest weight, and the first named of equals. Else the first."""
    accept = request.headers.get("accept", "*/*")
    if accept == "*/*":
        return formats[0]
    offered = {MEDIA_TYPES[name]: name for name in formats}
    weights = {}
    for offer in accept.lower().replace(" ", "").split(","):
        weight = float(found[1]) if (found := WEIGHT.search(offer)) else 1.0
        if weight and (name := offered.get(offer.partition(";")[0])):
            weights[name] = weight
    return max(weights, key=weights.__getitem__, default=formats[0])
