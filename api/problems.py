"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from eventstore import errors
from eventstore.access.oidc import IssuerUnavailableError

MEDIA_TYPE = "application/problem+json"

# The first that fits.
_STATUSES = {
    errors.TooLargeError: 413,
    errors.InvalidInputError: 400,
    errors.UnauthorizedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.StaleVersionError: 412,
    errors.ConflictError: 409,
    errors.TooManyStreamsError: 429,
    errors.RateLimitedError: 429,
    errors.RecordBusyError: 503,
    errors.ClocksDifferError: 503,
    errors.BucketError: 503,
    errors.NoTemporarySpaceError: 503,
    errors.DatabaseError: 503,
    IssuerUnavailableError: 503,
    errors.EventStoreError: 500,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    503: {"Retry-After": "1"},
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable. The wording of `detail` is not."""
    detail: str


def problem_of(error: Exception) -> Problem:
    status, code, detail = 500, "error", "Something went wrong. The server's log says where."
    if isinstance(error, errors.EventStoreError):
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        code, detail = error.code, str(error)
        if type(error) is errors.DatabaseUnavailableError:
            # The cause names hosts and users, and comes before anyone is known to have a token.
            detail = "The database is not available. Try again; a write, with its Idempotency-Key."
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        status, code = 400, errors.InvalidInputError.code
        detail = f"{'.'.join(str(step)[:60] for step in first['loc'])}: {cause}"
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
        code = HTTPStatus(status).phrase.lower().replace(" ", "-")
    printable = detail.encode(errors="backslashreplace").decode()
    return Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=printable)


def headers_of(error: Exception) -> dict[str, str]:
    if isinstance(error, errors.RateLimitedError):
        return {"Retry-After": str(error.retry_after)}
    return {**_HEADERS.get(problem_of(error).status, {}), **(getattr(error, "headers", None) or {})}


def install(app: FastAPI) -> None:
    for kind in (errors.EventStoreError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _respond)
    _complete_openapi(app)


async def _respond(_: Request, error: Exception) -> Response:
    problem = problem_of(error)
    document = problem.model_dump()
    if isinstance(error, errors.ErasureIncompleteError):
        document["report"] = error.report.to_json()
    return JSONResponse(document, problem.status, headers_of(error), MEDIA_TYPE)


def _complete_openapi(app: FastAPI) -> None:
    """With what FastAPI cannot know: tokens and errors."""
    generate = app.openapi

    def document() -> dict[str, Any]:
        found = generate()
        components = found["components"]
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        components["schemas"]["Problem"] = Problem.model_json_schema()
        for name in ("HTTPValidationError", "ValidationError"):
            components["schemas"].pop(name, None)
        problem = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for path in found["paths"].values():
            for operation in path.values():
                responses = operation["responses"]
                responses.pop("422", None)
                responses["4XX"] = {"description": "Refused", "content": problem}
                responses["503"] = {"description": "Not available now", "content": problem}
        return found

    app.openapi = document  # type: ignore[method-assign]
