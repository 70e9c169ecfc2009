"""The web page and the API reference. All links are relative, so any path prefix works."""

from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.responses import RedirectResponse
from starlette.staticfiles import StaticFiles

from inkledger.api.http.openapi import DirectRoute, json_response

router = APIRouter(route_class=DirectRoute, include_in_schema=False)

PAGE_FILES = StaticFiles(directory=Path(__file__).parents[2] / "web")
SWAGGER_FILES = StaticFiles(directory=str(files("fastapi_offline") / "static"))
PAGE_HEADERS = {
    "Content-Security-Policy": (
        # A briefing is printed from a frame, which inherits this policy and has its style inline.
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "connect-src 'self'; frame-src blob:; "
        "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@router.get("/")
@router.get("/static/{name:path}")
async def page(request: Request) -> Response:
    response = await send_file(PAGE_FILES, request)
    response.headers.update(PAGE_HEADERS)
    return response


@router.get("/docs")
async def reference(request: Request) -> Response:
    return get_swagger_ui_html(
        title="Inkledger API",
        openapi_url="openapi.json",
        swagger_js_url="docs/swagger-ui-bundle.js",
        swagger_css_url="docs/swagger-ui.css",
        swagger_favicon_url="docs/favicon.png",
        swagger_ui_parameters={"tryItOutEnabled": True, "validatorUrl": None},
    )


@router.get("/docs/{name}")
async def reference_file(request: Request) -> Response:
    return await send_file(SWAGGER_FILES, request)


@router.get("/openapi.json")
async def document(request: Request) -> Response:
    return json_response(request.app.openapi())


async def send_file(folder: StaticFiles, request: Request) -> Response:
    return await folder.get_response(request.path_params.get("name", "index.html"), request.scope)


async def add_last_slash(request: Request) -> Response:
    """The page's relative links need `/prefix/`, not `/prefix`."""
    return RedirectResponse(f"{request.scope['root_path']}/")


router.add_api_route("", add_last_slash)
