"""Sending a request through the `openai` package. Importing this takes most of a second."""

import asyncio
import json
import os
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import aiohttp
import httpx2
import openai

from stumper.inference.models import Endpoint, ModelConfig
from stumper.inference.outcomes import Reason
from stumper.inference.wire import reading
from stumper.inference.wire.errors import read_error
from stumper.inference.wire.reply import Remedy, Reply, ToolRequest, storable
from stumper.inference.wire.request import Json, Message, request_messages, request_settings
from stumper.inference.wire.sdk import CALL_OPTIONS, CONNECT_SECONDS, Sdk

SHORTEST_REAL_KEY = 8  # Local servers take stand-ins such as "x", which are not secrets.
# What reading a body of an unforeseen shape can raise.
MALFORMED = (ValueError, TypeError, AttributeError, LookupError, RecursionError)


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.variable = endpoint.key_variable
        self.key = os.environ.get(self.variable, "").strip() if self.variable else ""
        self.is_key_missing = bool(self.variable and not self.key and not endpoint.is_for_commands)
        self.sdk = Sdk(endpoint.base_url, self.key)
        if self.variable != "OPENAI_API_KEY":
            self.sdk.organization = self.sdk.project = None

    async def close(self) -> None:
        await self.sdk.close()

    async def call(self, model: ModelConfig, message: Message) -> Reply:
        """Make one call. Whatever goes wrong comes back as a failed Reply."""
        dialogue, quirks = message.dialogue, model.quirks
        settings = request_settings(model, message.schema, dialogue)
        body = json.dumps(settings | request_messages(model, message)).encode()
        del message  # One copy of an image is enough while the model thinks.
        started = time.monotonic()
        has_tool = bool(dialogue and not dialogue.tools.fenced_code)
        send = partial(self._send, model, settings, body, has_tool=has_tool)
        reply = await self._reply(send, settings, dialogue.seconds if dialogue else model.timeout)
        if reply.quirk in quirks:
            reply.remedy = Remedy.NONE  # The request already had that change.
        reply.seconds = time.monotonic() - started
        reply.settings = json.dumps({**settings, "adapted": quirks} if quirks else settings)
        reply.text, reply.reasoning = self._safe(reply.text), self._safe(reply.reasoning)
        reply.error = self._safe(reply.error)
        if reply.requests:
            reply.echo = self._safe(reply.echo)
            reply.requests = tuple(ToolRequest(*map(self._safe, each)) for each in reply.requests)
        return reply

    async def post(self, path: str, request: Json, seconds: float) -> tuple[Reply, Any]:
        """Call a route that is no conversation, such as /embeddings, and give its JSON too."""
        body: Any = None

        async def send() -> Reply:
            nonlocal body
            content = json.dumps(request).encode()
            response = await self.sdk.post(
                path, content=content, options=CALL_OPTIONS, cast_to=httpx2.Response
            )
            body = json.loads(response.content)
            if isinstance(body, dict) and body.get("error"):
                raise reading.ErrorInReply(body["error"])
            return Reply()

        reply = await self._reply(send, {}, seconds)
        reply.error = self._safe(reply.error)
        return reply, body

    def _safe(self, text: str) -> str:
        if len(self.key) >= SHORTEST_REAL_KEY:
            text = text.replace(self.key, "[API key]")
        return storable(text)

    async def _reply(
        self, send: Callable[[], Awaitable[Reply]], settings: Json, seconds: float
    ) -> Reply:
        if self.is_key_missing or not (self.key.isascii() and self.key.isprintable()):
            error = f"The worker's environment has no usable key in {self.variable}."
            return Reply(may_be_billed=False).fail(Reason.KEY, error, Remedy.STOP_ENDPOINT)
        try:
            async with asyncio.timeout(seconds):
                return await send()
        except openai.APIStatusError as error:
            return read_error(error.status_code, error.body, settings, error.response.headers)
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            return _connection_failure(error)
        except (openai.APIError, reading.ErrorInReply) as error:
            return read_error(200, error.body, settings, {})
        except TimeoutError:
            late = f"No complete reply within {seconds:.0f} s."
            return Reply().fail(Reason.TIME_LIMIT, late, Remedy.RETRY_SPARINGLY)
        except MALFORMED:
            odd = "The reply was not in the OpenAI format. Check the base URL."
            return Reply().fail(Reason.TRANSPORT, odd, Remedy.RETRY_SPARINGLY)

    async def _send(
        self, model: ModelConfig, settings: Json, body: bytes, *, has_tool: bool
    ) -> Reply:
        gather: Callable[[Any], Awaitable[Json]]
        if model.api == ModelConfig.Api.CHAT:
            path, gather = "/chat/completions", partial(reading.gather_chat, has_tool=has_tool)
            read = partial(reading.read_chat, has_tool=has_tool)
        else:
            path, gather = "/responses", reading.gather_response
            limit = settings.get("max_output_tokens")
            read = partial(reading.read_response, token_limit=limit, has_tool=has_tool)
        # The low-level `post` skips the SDK's typed models, which cost more than the call itself.
        post: Any = partial(self.sdk.post, path, content=body, options=CALL_OPTIONS)
        if not model.stream:
            return read(json.loads((await post(cast_to=httpx2.Response)).content))
        stream = await post(cast_to=object, stream=True, stream_cls=openai.AsyncStream[object])
        async with stream:
            if "json" in stream.response.headers.get("content-type", ""):
                return read(json.loads(await stream.response.aread()))
            return read(await gather(stream))


def _connection_failure(error: BaseException) -> Reply:
    while error.__cause__ and not isinstance(error, aiohttp.ClientError):
        error = error.__cause__
    reply = Reply(may_be_billed=False)
    if isinstance(error, aiohttp.ClientConnectorError):
        cause = error.os_error.strerror or type(error.os_error).__name__
        message = f"Could not connect to {error.host}:{error.port} ({cause})."
        return reply.fail(Reason.TRANSPORT, message, Remedy.RECONNECT)
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        message = f"Could not connect within {CONNECT_SECONDS} s."
        return reply.fail(Reason.TRANSPORT, message, Remedy.RECONNECT)
    message = f"The connection was lost ({type(error).__name__})."
    if isinstance(error, aiohttp.ClientPayloadError):  # The model had begun to reply.
        return Reply().fail(Reason.TRANSPORT, message, Remedy.RETRY_SPARINGLY)
    return reply.fail(Reason.TRANSPORT, message, Remedy.RETRY)
