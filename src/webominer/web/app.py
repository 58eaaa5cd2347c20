"""The web application."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from webominer.fetching.messages import FetchError
from webominer.model import FieldError, InputError, NotFoundError, UsageError, WebOMinerError
from webominer.web import api, pages
from webominer.web.access import HEADERS
from webominer.web.dashboard import Dashboard
from webominer.web.rendering import render
from webominer.wrappers import WrapperError

_DESCRIPTION = (
    "Amounts are decimal strings and times are in UTC. A list comes as `items` with their `total`, and takes `limit` "
    "and `offset`. Where the dashboard has a token, send it as `Authorization: Bearer TOKEN`."
)
_CURES = {
    "list": "choose one under Lists",
    "product": "search for it by its name",
    "ruling": "it may have been undone already",
    "ruling on price": "it may have been undone or changed already",
    "shop": "choose one under Shops",
    "table": "choose one under Records",
    "watch": "it may have been removed already",
}


def create_app(dashboard: Dashboard) -> FastAPI:
    app = FastAPI(
        title="WebOMiner",
        version=version("webominer"),
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's own viewers come from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.dashboard = dashboard
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (WebOMinerError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        try:
            response = dashboard.access.check(request) or await answer(request)
        except HTTPException as refusal:
            response = _explain(request, refusal)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return app


def _explain(request: Request, error: Exception) -> Response:
    """One sentence: as JSON to a program, and on a page to a person."""
    status, message = _status_and_message(error)
    if request.url.path.startswith("/api/"):
        response: Response = JSONResponse({"detail": message} | _field_at_fault(error), status)
    else:
        response = render(request, "problem", status=status, message=message)
        response.status_code = status
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def _field_at_fault(error: Exception) -> dict[str, str]:
    if isinstance(error, RequestValidationError):
        steps = (step for step in error.errors()[0]["loc"][1:] if isinstance(step, str))
        return {"field": name} if (name := next(steps, None)) else {}
    return {"field": error.field} if isinstance(error, FieldError) else {}


def _status_and_message(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            return 404, "There is nothing at this address; check its spelling."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first, name = error.errors()[0], _field_at_fault(error).get("field", "The request")
            return 422, f"{name}: {first['msg'].removeprefix('Value error, ')}."
        case NotFoundError(kind=kind):
            return 404, f"There is no {kind} {error.key}; {_CURES[kind]}." if kind in _CURES else str(error)
        case FetchError(cause="private address"):
            return 403, "That is a private network address, which this dashboard does not fetch; give a public one."
        case UsageError() | InputError() | WrapperError() | FetchError():
            return 422, str(error)
    return 409, str(error)
