"""Just enough HTTP/1.1 to put a provider on loopback. A framework would be the bottleneck."""

import asyncio
import contextlib
import logging
import re
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

from stumper.simulated.options import Options
from stumper.simulated.provider import Provider
from stumper.simulated.wire import Wire

HOST = "127.0.0.1"
LENGTH = re.compile(r"\ncontent-length: *(\d+)", re.IGNORECASE)
KEY = re.compile(r"\nauthorization: *bearer +(\S+)", re.IGNORECASE)
# Cancellation is how a connection ends when the server stops.
HUNG_UP = (OSError, ValueError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError)

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def simulated_provider(**options: Any) -> Iterator[Provider]:
    """Serve from a background thread while the block runs. The keywords are those of Options."""
    provider = Provider(Options(**options))
    listening: Future[None] = Future()
    finished: Future[None] = Future()

    async def run() -> None:
        try:
            async with serve(provider):
                listening.set_result(None)
                await asyncio.wrap_future(finished)
        except Exception as error:
            listening.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=[run()], name=__name__, daemon=True)
    thread.start()
    try:
        listening.result()
        yield provider
    finally:
        finished.set_result(None)
        thread.join()


@contextlib.asynccontextmanager
async def serve(provider: Provider) -> AsyncIterator[None]:
    """Listen on the running loop and set `provider.url`. Open connections end with the loop."""
    handler = partial(_converse, provider)
    server = await asyncio.start_server(handler, HOST, provider.options.port, backlog=4096)
    provider.url = f"http://{HOST}:{server.sockets[0].getsockname()[1]}/v1"
    with contextlib.closing(server):
        yield


async def _converse(
    provider: Provider, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with contextlib.closing(writer), contextlib.suppress(*HUNG_UP):
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            method, path, rest = head.split(" ", 2)
            length, key = LENGTH.search(rest), KEY.search(rest)
            body = await reader.readexactly(int(length[1])) if length else b""
            try:
                wire = await provider.route(method, path, key[1] if key else "", body)
            except Exception as error:
                # A mistake in a hook must not pass for a dropped connection.
                logger.exception("The simulated provider failed")
                wire = Wire.error(500, "server_error", f"The simulated provider failed: {error!r}")
            writer.write(wire.encode())
            await writer.drain()
            if wire.drop or "\nconnection: close" in rest.lower():
                return
