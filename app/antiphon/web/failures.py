"""How failures reach a caller: {"code", "message"} for programs, a page for people."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from itertools import islice
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from antiphon import errors
from antiphon.phrases import quoted
from antiphon.studies.design.options import SettingsError
from antiphon.web.pages import render

_STATUS = {
    errors.LimitError: 413,
    errors.InputError: 422,
    errors.NotFoundError: 404,
    errors.UnauthorisedError: 401,
    errors.ForbiddenError: 403,
    errors.ConflictError: 409,
    errors.ThrottledError: 429,
    errors.AntiphonError: 400,
}
_MOST_SAID = 5
# By pydantic's type of error. Its own words serve for the rest.
_WRONG = {
    "missing": "is missing",
    "json_invalid": "is not valid JSON",
    "int_parsing": "must be a whole number, not {given}",
    "int_from_float": "must be a whole number, not {given}",
    "int_type": "must be a whole number",
    "float_parsing": "must be a number, not {given}",
    "float_type": "must be a number",
    "bool_parsing": "must be true or false, not {given}",
    "string_type": "must be text",
    "greater_than": "must be above {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be below {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "is too short",
    "string_too_long": "may have at most {max_length:,} characters",
    "string_pattern_mismatch": "cannot be {given}",
    "too_long": "may have at most {max_length:,} values",
    "literal_error": "must be {expected}, not {given}",
    "extra_forbidden": "is not known here",
}

log = logging.getLogger(__name__)


class Failure(BaseModel):
    code: str
    message: str
    problems: dict[str, str] | None = None


def failure(
    request: Request,
    status: int,
    code: str,
    message: str,
    problems: dict[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    response: Response
    if "/api/" not in request.url.path and "text/html" in request.headers.get("accept", ""):
        phrase = HTTPStatus(status).phrase
        if status == 404 and message == phrase:
            message = "There is no page at this address. Check that the link is complete."
        title = "This address is not right" if status == 422 else phrase.capitalize()
        response = render(request, "error.html", status, title=title, message=message)
    else:
        message = message.encode(errors="replace").decode()
        response = JSONResponse(
            Failure(code=code, message=message, problems=problems).model_dump(exclude_none=True), status
        )
    response.headers.update(headers or {})
    return response


def _in_plain_words(found: Mapping[str, Any]) -> str:
    names = [part for part in found["loc"][1:] if isinstance(part, str)]
    what = f"“{'.'.join(names)}”" if names else "The request"
    if words := _WRONG.get(found["type"]):
        return f"{what} {words.format(given=quoted(found.get('input')), **found.get('ctx', {}))}."
    return f"{what}: {found['msg'].removeprefix('Value error, ').rstrip('.')}."


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(errors.AntiphonError)
    async def expected(request: Request, error: errors.AntiphonError) -> Response:
        status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
        problems = error.problems if isinstance(error, SettingsError) else None
        return failure(request, status, error.code, str(error), problems)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes) and error.body:
            message = "Send the body as JSON, with “Content-Type: application/json”."
            return failure(request, 422, errors.InputError.code, message)
        found = dict.fromkeys(map(_in_plain_words, error.errors()))
        return failure(request, 422, errors.InputError.code, " ".join(islice(found, _MOST_SAID)))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        code = (
            errors.LimitError.code if error.status_code == 413 else HTTPStatus(error.status_code).name.lower()
        )
        return failure(request, error.status_code, code, str(error.detail), headers=error.headers)

    @app.exception_handler(exc.OperationalError)
    @app.exception_handler(exc.TimeoutError)
    @app.exception_handler(OSError)
    @app.exception_handler(errors.UnavailableError)
    async def unavailable(request: Request, error: Exception) -> Response:
        log.error("Storage failed: %s", getattr(error, "orig", error))
        message = "The server cannot reach its storage just now. Try again."
        return failure(request, 503, "unavailable", message, headers={"Retry-After": "2"})

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return failure(request, 500, "internal", "Something went wrong on the server. Its log says what.")
