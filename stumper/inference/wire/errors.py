"""What a provider's error means, and what to do about it."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from stumper.inference.outcomes import Reason
from stumper.inference.wire.reply import Remedy, Reply
from stumper.inference.wire.request import Json, Quirk

MAX_WAIT = 60.0
MAX_MESSAGE_LENGTH = 500

NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit|insufficient balance")
BAD_KEY = re.compile(r"invalid_api_key|api key not valid|api_key_invalid|valid api key")
FILTERED = re.compile(
    r"content_filter|content_policy|content exists risk|flagged"
    r"|invalid_prompt.*(safety|usage polic)",
    re.DOTALL,
)
TOO_LONG = re.compile(r"context.(length|window|size)|prompt is too long|too many tokens")
UNSUPPORTED = re.compile(
    r"unsupported|not support|unrecognized|unknown|not permitted|not allowed|only the default"
    r"|may only be|deprecated|not enabled|extra_forbidden"
)
SYSTEM_ROLE = re.compile(r"messages\[0\]\.role|system (role|message|prompt)|developer instruction")
REPLY_FORMAT = re.compile(r"response_format|json_schema|json_object|json mode|text\.format")
# Errors inside a stream or a 200 may have a name and no number.
STATUS_OF_NAME = {
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "content_filter": 400,
    "context_length_exceeded": 400,
}


def read_error(status: int, body: Any, sent: Json, headers: Mapping[str, str]) -> Reply:
    """Classify an error. `sent` is the request's settings; `body` may be anything."""
    error = _error_object(body)
    if status == 200:
        status = _named_status(error)
    message = " ".join(str(error.get("message") or "").split())[:MAX_MESSAGE_LENGTH]
    clues = " ".join(str(error.get(key)) for key in ("code", "type", "param", "message")).lower()
    said = f"HTTP {status}: {message}" if message else f"HTTP {status}"
    reply = Reply(may_be_billed=False, retry_after=retry_after(headers))

    if status == 402 or NO_CREDIT.search(clues):
        return reply.fail(
            Reason.QUOTA, f"The account is out of credit. {said}", Remedy.STOP_ENDPOINT
        )
    if status == 401 or BAD_KEY.search(clues):
        # The provider's own words may quote part of the key.
        advice = f"The provider refused the API key (HTTP {status})."
        return reply.fail(Reason.KEY, advice, Remedy.STOP_ENDPOINT)
    if status == 429:
        return reply.fail(Reason.RATE_LIMIT, said, Remedy.WAIT)
    if status in (408, 504, 524):
        reply.may_be_billed = True
        advice = f"A gateway gave up waiting; streaming may help. {said}"
        return reply.fail(Reason.TIME_LIMIT, advice, Remedy.RETRY_SPARINGLY)
    if status >= 500 or status == 409:
        return reply.fail(Reason.TRANSPORT, said, Remedy.RETRY)
    if FILTERED.search(clues):
        return reply.fail(Reason.BLOCKED, said)
    if TOO_LONG.search(clues):
        advice = f"The question and the token limit do not fit the model's context. {said}"
        return reply.fail(Reason.SETTINGS, advice)
    if status in (400, 422) and (quirk := _quirk(clues, sent)):
        reply.quirk = quirk
        return reply.fail(Reason.SETTINGS, said, Remedy.ADAPT)
    if status in (403, 404, 405) or status < 400:
        advice = f"Check the base URL, the model id and the key's rights. {said}"
        return reply.fail(Reason.SETTINGS, advice, Remedy.STOP_MODEL)
    return reply.fail(Reason.SETTINGS, said)


def _error_object(body: Any) -> Json:
    if isinstance(body, list) and body:  # Gemini wraps its error in a list.
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    if isinstance(body, dict):
        return {**body, "message": body.get("message") or body.get("detail")}
    text = str(body or "")
    return {"message": "" if text.lstrip().startswith("<") else text}


def _named_status(error: Json) -> int:
    for key in ("code", "status", "type"):
        name = str(error.get(key))
        if re.fullmatch(r"[45]\d\d", name):
            return int(name)
        if name in STATUS_OF_NAME:
            return STATUS_OF_NAME[name]
    return 500


def _quirk(clues: str, sent: Json) -> Quirk | None:
    reply_format = sent.get("response_format") or sent.get("text", {}).get("format")
    if reply_format and REPLY_FORMAT.search(clues):
        return Quirk.NO_JSON_SCHEMA if reply_format["type"] == "json_schema" else Quirk.NO_JSON_MODE
    if SYSTEM_ROLE.search(clues):
        return Quirk.NO_SYSTEM_ROLE
    if UNSUPPORTED.search(clues):
        for parameter, quirk in (
            ("max_tokens", Quirk.OTHER_TOKEN_PARAMETER),
            ("max_completion_tokens", Quirk.OTHER_TOKEN_PARAMETER),
            ("temperature", Quirk.NO_TEMPERATURE),
            ("stream_options", Quirk.NO_STREAM_OPTIONS),
        ):
            if parameter in sent and parameter in clues:
                return quirk
    return None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a provider asks us to wait, within bounds, if it says so readably."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return None if math.isnan(seconds) else min(max(seconds, 0), MAX_WAIT)
