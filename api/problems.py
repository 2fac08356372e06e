"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from eventstore import errors

_STATUSES = {
    errors.InvalidInputError: HTTPStatus.BAD_REQUEST,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.BucketError: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.RecordDamagedError: HTTPStatus.INTERNAL_SERVER_ERROR,
    errors.DatabaseError: HTTPStatus.SERVICE_UNAVAILABLE,
}


def install(app: FastAPI) -> None:
    @app.exception_handler(errors.EventStoreError)
    async def store_error(_: Request, error: errors.EventStoreError) -> JSONResponse:
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        return _problem(status, error.code, str(error))

    @app.exception_handler(HTTPException)
    async def routing_error(_: Request, error: HTTPException) -> JSONResponse:
        status = HTTPStatus(error.status_code)
        response = _problem(status, status.name.lower().replace("_", "-"), error.detail)
        response.headers.update(error.headers or {})
        return response


def _problem(status: HTTPStatus, code: str, detail: str) -> JSONResponse:
    body = {"title": status.phrase, "status": status.value, "code": code, "detail": detail}
    return JSONResponse(body, status, media_type="application/problem+json")
