"""How much a request may carry, settled from its headers before any of the body is stored."""

import json
from copy import copy

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, connection
from django.http import parse_cookie
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error, RequestEntityTooLarge

from curation.access import RELEASE_READERS, WRITERS
from curation.forms.importing import MAX_FILE_BYTES
from stumper.accounts.models import ApiToken, Membership, hash_token
from stumper.images import MAX_UPLOAD_BYTES

FIELDS = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
WITH_IMAGES = FIELDS + 2 * MAX_UPLOAD_BYTES
WITH_FILES = FIELDS + MAX_FILE_BYTES
REFUSALS = {
    FIELDS: f"A request holds up to {FIELDS / 2**20:g} MB. To send files, sign in or use a token "
    "that may write, with a role that takes them.",
    WITH_IMAGES: f"A question takes two images of up to {MAX_UPLOAD_BYTES >> 20} MB each.",
    WITH_FILES: f"A request holds up to {MAX_FILE_BYTES >> 20} MB of files. Split them, or use "
    "the command line.",
}


def largest_body(headers: dict[str, str]) -> int:
    """By the sender's roles in any benchmark. The view still checks what they may do with it."""
    token = headers.get("AUTHORIZATION", "").rpartition(" ")[2]
    tokens = ApiToken.objects.filter(token_hash=hash_token(token), scope=ApiToken.Scope.WRITE)
    key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")
    signed_in = SessionStore(key).get(SESSION_KEY) if key.isalnum() else None
    held = Membership.objects.filter(user__in=[signed_in, *tokens.values_list("user", flat=True)])
    roles = set(held.values_list("role", flat=True))
    if not roles.isdisjoint(RELEASE_READERS):
        return WITH_FILES
    return FIELDS if roles.isdisjoint(WRITERS) else WITH_IMAGES


class TooLarge(RequestEntityTooLarge):
    def __init__(self, limit: int, *, is_for_a_browser: bool) -> None:
        super().__init__(f"This request is too large. {REFUSALS[limit]}")
        self.is_for_a_browser = is_for_a_browser

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        kind, body = "application/json", json.dumps({"detail": self.body})
        if self.is_for_a_browser:
            kind, body = "text/plain", self.body
        return f"{self.code} {self.reason}", [("Content-Type", kind)], body.encode()


class LimitingParser(HTTPRequestParser):
    """Waitress stores a whole body before Django sees the request, so the limit is set here."""

    adj: Adjustments
    error: Error | None
    limit = FIELDS

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length > FIELDS:
            try:
                self.limit = largest_body(self.headers)
            except DatabaseError:
                self.limit = FIELDS
            finally:
                connection.close()  # No request ever ends on this thread to renew it.
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = self.limit + 1

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            is_for_a_browser = "text/html" in self.headers.get("ACCEPT", "")
            self.error = TooLarge(self.limit, is_for_a_browser=is_for_a_browser)
        return consumed
