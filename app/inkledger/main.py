"""The application factory."""

from importlib import metadata

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware

from inkledger.api.http.dispatch import Dispatch
from inkledger.api.http.errors import HANDLERS
from inkledger.api.http.middleware import KeyCheck, RequestMiddleware
from inkledger.api.http.openapi import complete_document
from inkledger.api.routes import budget, digits, inference, ledger, numbers, pages, status
from inkledger.serving.service import Service
from inkledger.settings import Settings, load_settings


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or load_settings()
    service = Service(settings)
    resources = (digits, numbers, budget, inference, status, ledger, pages)
    app = FastAPI(
        title="Inkledger",
        summary="Reads handwritten digits and numbers, and labels school budget lines.",
        version=metadata.version("inkledger"),
        lifespan=lambda _: service.running(),
        routes=[route for resource in resources for route in resource.router.routes],
        exception_handlers=HANDLERS,
        root_path=settings.root_path,
        redirect_slashes=False,
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    complete_document(app, needs_key=settings.api_key is not None)

    # The last one added is the first to see a request.
    app.add_middleware(Dispatch, routes=app.routes)
    if settings.api_key:
        app.add_middleware(KeyCheck, key=settings.api_key.get_secret_value())
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["*"],
        )
    app.add_middleware(RequestMiddleware, service=service)
    return app
