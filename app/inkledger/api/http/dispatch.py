"""Hands a request straight to its endpoint.

FastAPI's routing and dependencies, even with nothing to solve, cost more than a prediction.
"""

from collections.abc import Sequence
from functools import lru_cache

from fastapi import Request
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from inkledger.api.http.errors import HANDLERS, route_path
from inkledger.api.http.openapi import DirectRoute


class Dispatch:
    """What no direct route matches, such as a wrong path or method, goes on to FastAPI."""

    def __init__(self, app: ASGIApp, routes: Sequence[BaseRoute]) -> None:
        self.app = app
        self.routes = [route for route in routes if isinstance(route, DirectRoute)]
        self.find = lru_cache(maxsize=64)(self._find)

    def _find(self, method: str, path: str) -> tuple[DirectRoute, dict[str, str]] | None:
        for route in self.routes:
            if method in (route.methods or ()) and (match := route.path_regex.match(path)):
                return route, match.groupdict()
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (found := self.find(scope["method"], route_path(scope))):
            return await self.app(scope, receive, send)
        scope["route"], scope["path_params"] = found
        request = Request(scope, receive)
        try:
            response = await found[0].endpoint(request)
        except tuple(HANDLERS) as error:
            refuse = next(HANDLERS[kind] for kind in type(error).__mro__ if kind in HANDLERS)
            response = await refuse(request, error)
        await response(scope, receive, send)
        return None
