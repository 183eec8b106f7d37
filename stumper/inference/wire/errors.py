"""What a provider's error means, and what to do about it.

A run stops only for an error that every question would meet. Otherwise one question could stop it
again at each resumption.
"""

import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from stumper.inference.outcomes import Reason
from stumper.inference.wire.complaints import Complaint, read_complaint
from stumper.inference.wire.reply import CUT_OFF_ADVICE, Remedy, Reply
from stumper.inference.wire.request import TOKEN_PARAMETERS, Json, Quirk, reply_format

MAX_WAIT = 60.0

NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)"
    r"|billing_(hard_limit|not_active|error)|credit balance is too low|api usage limits"
    r"|key limit exceeded"
)
DAILY_QUOTA = re.compile(r"(requests|tokens)\w*perday")
CREDIT_IS_HELD = re.compile(r"in_flight_budget")  # By calls that will soon end.
NEVER_FITS = re.compile(r"weight_exceeds_budget|can only afford|request too large for")
BAD_KEY = re.compile(r"invalid_api_key|api key not valid|api_key_invalid|valid api key")
FILTERED = re.compile(
    r"content_filter|content_policy|policy_violation|(bio|cyber)_policy|content exists risk"
    r"|content filtering|prohibited_content|was flagged|request blocked"
    r"|invalid_prompt.*(safety|usage polic)"
)
TOO_LONG = re.compile(
    r"context.(length|window|size)|prompt is too long|too many tokens|input token count"
    r"|maximum model length"
)
BAD_IMAGE = re.compile(r"image input|(?<![a-z])image_|_image(?![a-z])|not a multimodal model")
UNKNOWN_MODEL = re.compile(r"model_not_found|not a valid model|model not exist")
UNSUPPORTED = re.compile(
    r"unsupported|not support|unrecognized|unknown|not permitted|not allowed|only the default"
    r"|may only be|deprecated|not enabled|extra_forbidden"
)
SYSTEM_ROLE = re.compile(
    r"(messages|input)\[0\]\.role|roles must alternate"
    r"|(system|developer) (role|message|prompt|instruction)s? (is |are )?(not|unsupported)"
    r"|support (the )?system"
)
REPLY_FORMAT = re.compile(r"response_format|json_schema|json_object|json mode|text\.format")
NO_TOOLS = re.compile(
    r"not support (tool|function)|support tool use|enable-auto-tool-choice|requires --jinja"
    r"|(tools|tool use|(tool|function) calling)\W{0,2} (is|are) not (supported|enabled)"
)
NO_REASONING = re.compile(
    r"\breasoning(_content|_details)?' is unsupported|encrypted content is not supported"
)
NEEDS_REASONING = re.compile(r"must be passed back|missing\W+reasoning_content")
QUIRK_OF_PARAMETER = {
    **dict.fromkeys(TOKEN_PARAMETERS, Quirk.OTHER_TOKEN_PARAMETER),
    "temperature": Quirk.NO_TEMPERATURE,
    "stream_options": Quirk.NO_STREAM_OPTIONS,
}
# Errors inside a stream or a 200 may have a name and no number.
STATUS_OF_NAME = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "authentication_error": 401,
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


def read_error(status: int, body: Any, sent: Json, headers: Mapping[str, str]) -> Reply:
    """Classify an error. `sent` is the request's settings; `body` may be anything."""
    complaint = read_complaint(body)
    had_begun = status == 200
    if had_begun:
        status = _named_status(complaint)
    said = f"HTTP {status}: {complaint.message}" if complaint.message else f"HTTP {status}"
    reply = Reply(retry_after=_retry_after(headers, complaint))
    reason, advice, remedy = (
        _of_account(status, complaint.clues)
        or ("tools" in sent and _of_tool(complaint))
        or _of_call(status, complaint)
    )
    if reason == Reason.KEY:
        said = f"HTTP {status}"  # The provider's own words may quote part of the key.
    elif reason == Reason.SETTINGS and not advice and status in (400, 422):
        if quirk := _quirk(complaint, sent):
            reply.quirk, remedy = quirk, Remedy.ADAPT
        elif complaint.parameter in sent and UNSUPPORTED.search(complaint.clues):
            advice, remedy = "Change the model's settings.", Remedy.STOP_MODEL
    was_generating = had_begun and reason in (Reason.TRANSPORT, Reason.BLOCKED, Reason.REFUSED)
    reply.may_be_billed = was_generating or reason in (Reason.TIME_LIMIT, Reason.CUT_OFF)
    if was_generating and remedy is Remedy.RETRY and sent.get("stream"):
        remedy = Remedy.RETRY_SPARINGLY
    return reply.fail(reason, f"{advice} {said}".strip(), remedy)


def _of_account(status: int, clues: str) -> tuple[Reason, str, Remedy] | None:
    """The errors that concern the key, its credit and its limits."""
    if status in (402, 429) and NEVER_FITS.search(clues):
        advice = "This call alone exceeds the account's limit. Raise it, or lower the token limit."
        return Reason.QUOTA, advice, Remedy.NONE
    if status == 402 and CREDIT_IS_HELD.search(clues):
        return Reason.RATE_LIMIT, "", Remedy.WAIT
    if status == 402 or NO_CREDIT.search(clues):
        return Reason.QUOTA, "The account is out of credit.", Remedy.STOP_ENDPOINT
    if status == 401 or (status in (400, 403) and BAD_KEY.search(clues)):
        return Reason.KEY, "The provider refused the API key.", Remedy.STOP_ENDPOINT
    if status == 429 and DAILY_QUOTA.search(clues):
        return Reason.QUOTA, "The model's daily quota is used up.", Remedy.STOP_MODEL
    if status in (429, 529):
        return Reason.RATE_LIMIT, "", Remedy.WAIT
    return None


def _of_tool(complaint: Complaint) -> tuple[Reason, str, Remedy] | None:
    if NO_TOOLS.search(complaint.clues):
        advice = "The endpoint takes no tool calls. For the Python tool, choose fenced code."
        return Reason.SETTINGS, advice, Remedy.STOP_MODEL
    if NEEDS_REASONING.search(complaint.clues):
        return Reason.SETTINGS, "The model’s reasoning must be sent back to it.", Remedy.NONE
    if "tool_use_failed" in complaint.names:  # Groq keeps a malformed call to itself.
        return Reason.TRANSPORT, "", Remedy.RETRY_SPARINGLY
    return None


def _of_call(status: int, complaint: Complaint) -> tuple[Reason, str, Remedy]:
    clues = complaint.clues
    if status < 400:
        advice = "Redirects are not followed. Check the base URL."
        return Reason.SETTINGS, advice, Remedy.STOP_MODEL
    if status in (408, 504, 524):
        advice = "A gateway gave up waiting; streaming may help."
        return Reason.TIME_LIMIT, advice, Remedy.RETRY_SPARINGLY
    # llama.cpp refuses an image with a 500.
    if (status >= 500 or status == 409) and "image input is not supported" not in clues:
        return Reason.TRANSPORT, "", Remedy.RETRY
    if FILTERED.search(clues):
        return Reason.BLOCKED, "", Remedy.NONE
    if "refusal" in complaint.names:
        return Reason.REFUSED, "", Remedy.NONE
    if "max_tokens_exceeded" in complaint.names:
        return Reason.CUT_OFF, CUT_OFF_ADVICE, Remedy.NONE
    if TOO_LONG.search(clues):
        advice = "The question and the token limit do not fit the model's context."
        return Reason.SETTINGS, advice, Remedy.NONE
    if BAD_IMAGE.search(clues):
        return Reason.SETTINGS, "The model did not take the question's image.", Remedy.NONE
    if status == 403 and not clues:
        return Reason.SETTINGS, "A firewall may have objected to this question.", Remedy.NONE
    if status in (403, 404, 405) or UNKNOWN_MODEL.search(clues):
        advice = "Check the base URL, the model id and the key's rights."
        return Reason.SETTINGS, advice, Remedy.STOP_MODEL
    return Reason.SETTINGS, "", Remedy.NONE


def _named_status(complaint: Complaint) -> int:
    for name in complaint.names:
        if re.fullmatch(r"[45][0-9][0-9]", name):
            return int(name)
        if name in STATUS_OF_NAME:
            return STATUS_OF_NAME[name]
    is_the_question = any(sign.search(complaint.clues) for sign in (FILTERED, TOO_LONG, BAD_IMAGE))
    return 400 if is_the_question else 500


def _quirk(complaint: Complaint, sent: Json) -> Quirk | None:
    clues, kind = complaint.clues, reply_format(sent)
    if kind in ("json_schema", "json_object") and REPLY_FORMAT.search(clues):
        return Quirk.NO_JSON_SCHEMA if kind == "json_schema" else Quirk.NO_JSON_MODE
    if "tools" in sent and NO_REASONING.search(clues):
        return Quirk.NO_REASONING_BACK
    if SYSTEM_ROLE.search(clues):
        return Quirk.NO_SYSTEM_ROLE
    if UNSUPPORTED.search(clues):
        # A message may go on to recommend another parameter.
        blamed = complaint.parameter or clues
        for parameter, quirk in QUIRK_OF_PARAMETER.items():
            if parameter in sent and parameter in blamed:
                return quirk
    return None


def _retry_after(headers: Mapping[str, str], complaint: Complaint) -> float | None:
    """The seconds that a provider asks us to wait, within bounds, if it says so readably."""
    value = headers.get("retry-after") or complaint.retry_delay
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return None
    return None if math.isnan(seconds) else min(max(seconds, 0), MAX_WAIT)
