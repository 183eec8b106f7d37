"""The `openai` client, spared the work that is the same for every call to an endpoint."""

import ssl
from typing import Any
from urllib.request import getproxies

import httpx2
import openai

CONNECT_SECONDS = 20
TIMEOUT = httpx2.Timeout(None, connect=CONNECT_SECONDS)
# Options that are left out of a call are each deep-copied from their defaults.
CALL_OPTIONS: openai.RequestOptions = {
    "headers": {"X-Stainless-Retry-Count": openai.omit},
    "params": {},
    "max_retries": 0,
    "timeout": TIMEOUT,
    "idempotency_key": "",
    "security": {"bearer_auth": True},
}


class Sdk(openai.AsyncOpenAI):
    def __init__(self, base_url: str, key: str) -> None:
        # Loading certificates is slow, and a local server needs none. This context trusts nobody.
        is_plain = base_url.startswith("http:") and not getproxies()
        super().__init__(
            base_url=base_url,
            api_key=key or "none",  # Left empty, it would fall back on OPENAI_API_KEY.
            http_client=openai.DefaultAioHttpClient(
                # A redirect would take a secret question somewhere that nobody approved.
                follow_redirects=False,
                verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else True,
                limits=httpx2.Limits(max_connections=0, keepalive_expiry=5),
            ),
        )
        self._first_requests: dict[str, httpx2.Request] = {}

    def platform_headers(self) -> dict[str, str]:
        return {}  # Six headers of telemetry, each handled anew by three layers.

    def _build_request(self, options: Any, **details: Any) -> httpx2.Request:
        """Only the body differs from one call to the next."""
        if not (first := self._first_requests.get(options.url)):
            first = super()._build_request(options.model_copy(update={"content": None}), **details)
            first.headers.pop("Content-Length", None)  # aiohttp counts each body.
            self._first_requests[options.url] = first
        body = httpx2.ByteStream(options.content or b"")
        request = httpx2.Request(
            first.method, first.url, headers=first.headers, stream=body, extensions=first.extensions
        )
        request.read()
        return request
