"""What every request passes through: its id, the key check, its log line and its metrics."""

import hmac
import random
import re
from time import perf_counter

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inkledger.api.http.errors import Problem, refuse, route_path
from inkledger.api.http.traffic import Traffic, Transfer
from inkledger.serving.connections import CONNECTION
from inkledger.serving.ledger_process import LedgerWorkError
from inkledger.serving.log import log_soon, trace
from inkledger.serving.memory import request_claim
from inkledger.serving.queues import SMALL_BODY
from inkledger.serving.service import Service

PLAIN_ID = re.compile(rb"[\w.-]{1,64}")
OPEN_PATHS = re.compile(r"/?|/openapi\.json|/docs|/(docs|static|health|v2/health)/.*")
CLIENT_LEFT = 499
IDS = random.Random()


class RequestMiddleware:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.service = service
        self.traffic = Traffic(service.settings, service.memory)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start = perf_counter()
        request_id = identify(scope)
        status = CLIENT_LEFT
        scope["inkledger.service"] = self.service
        # Routes add the model and the batch size to this, for the log.
        details = scope["inkledger.log"] = {}
        transfer = scope["inkledger.transfer"] = Transfer(self.traffic, scope.get(CONNECTION))
        request_claim.set(transfer.claim)

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                marks = [(b"x-request-id", request_id), (b"x-content-type-options", b"nosniff")]
                message["headers"] = [*message.get("headers", ()), *marks]
            elif len(message.get("body", b"")) > SMALL_BODY:
                return await transfer.send_in_pieces(message, send)
            return await send(message)

        try:
            await self.app(scope, receive, send_marked)
        except ClientDisconnect:
            status = CLIENT_LEFT
        except Exception as error:
            details["error"] = error.args[0] if isinstance(error, LedgerWorkError) else trace(error)
            if status == CLIENT_LEFT:
                problem = Problem(f"The server failed. Its log has request {request_id.decode()}.")
                await refuse(scope, 500, problem)(scope, receive, send_marked)
        finally:
            transfer.finish()
            seconds = perf_counter() - start
            # The route's pattern, since the path itself is the client's text.
            route = scope["route"].path if "route" in scope else "other"
            self.service.metrics.count_request(route, status, seconds)
            log_soon(
                "request",
                id=request_id.decode(),
                method=scope["method"],
                route=route,
                status=status,
                ms=round(seconds * 1000, 2),
                **details,
            )
        return None


def identify(scope: Scope) -> bytes:
    """The id that a client or proxy gave the request, or a new one."""
    for name, value in scope["headers"]:
        if name == b"x-request-id" and PLAIN_ID.fullmatch(value):
            return bytes(value)
    return b"%016x" % IDS.getrandbits(64)


class KeyCheck:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self.app = app
        self.key = key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http" and not self.admits(scope):
            problem = Problem("This server needs its API key, as `Authorization: Bearer KEY`.")
            app = refuse(scope, 401, problem, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    def admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        offers = (token.strip() if scheme.lower() == "bearer" else "", headers.get("x-api-key", ""))
        return bool(OPEN_PATHS.fullmatch(route_path(scope))) or any(
            hmac.compare_digest(offer.encode("latin-1"), self.key) for offer in offers
        )
