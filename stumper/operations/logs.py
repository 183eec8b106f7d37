"""One JSON object a line. Nothing here holds a question, a key or a token."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

logger = logging.getLogger("stumper.requests")
Responder = Callable[[HttpRequest], HttpResponseBase]


def log_requests(respond: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        response = respond(request)
        if logger.isEnabledFor(logging.INFO):
            fields = {
                "method": request.method,
                "route": _route(request),
                "status": response.status_code,
                "user": getattr(getattr(request, "user", None), "pk", None),
                "milliseconds": round(1000 * (time.perf_counter() - began), 1),
            }
            logger.info("request", extra=fields)
        return response

    return middleware


def without_address(record: logging.LogRecord) -> bool:
    """Django logs a failed request's address, which can hold a token or a search term."""
    if isinstance(request := record.__dict__.pop("request", None), HttpRequest):
        record.route = _route(request)
        record.msg, record.args = record.getMessage().replace(request.path, _route(request)), None
    return True


def _route(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
