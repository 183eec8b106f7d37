"""The web server, and the worker process beside it."""

import os
import signal
import subprocess
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings

from stumper.accounts.actions.site import is_set_up, setup_token
from stumper.cli.signals import on_interrupt
from stumper.errors import InputError
from stumper.process import get_ready_for_pages

WEB_THREADS = 8
RESPONSE_BUFFER_BYTES = 2**21  # Waitress's 16 MB stay with each thread that has sent a download.


def serve(arguments: Namespace) -> None:
    def greeting(url: str) -> str:
        running = f"Stumper is running at {url}/ with its data in {settings.DATA_DIR}"
        if is_set_up():
            return running
        link = f"{url}/setup/{setup_token()}/"
        return f"{running}\nCreate the administrator with this one-time link:\n{link}"

    serve_site(arguments.host, arguments.port, greeting)


def serve_site(host: str, port: int, greeting: Callable[[str], str]) -> None:
    from waitress import create_server
    from waitress.channel import HTTPChannel

    from stumper.body_limits import LimitingParser
    from stumper.wsgi import application

    HTTPChannel.parser_class = LimitingParser
    scheme = "https" if settings.SITE_URL.startswith("https:") else "http"
    behind_proxies = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.PROXIES,
        "trusted_proxy_headers": "x-forwarded-for",
    }
    try:
        server = create_server(
            application,
            host=host,
            port=port,
            threads=WEB_THREADS,
            url_scheme=scheme,
            ident=None,
            outbuf_high_watermark=RESPONSE_BUFFER_BYTES,
            **(behind_proxies if settings.PROXIES else {}),
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    local = "127.0.0.1" if host in ("0.0.0.0", "*") else host
    url = settings.SITE_URL or f"http://{local}:{getattr(server, 'effective_port', port)}"
    with nullcontext() if settings.BROKER_URL else _worker_process(url):
        get_ready_for_pages()
        print(greeting(url), flush=True)
        server.run()


@contextmanager
def _worker_process(url: str) -> Iterator[None]:
    """A process of its own, so that pages stay quick during a run. It is restarted if it dies."""
    command = [sys.executable, "-m", "stumper", "worker", "--parent", str(os.getpid())]
    environment = os.environ | {"STUMPER_URL": url}  # For the links in its mail.
    is_over = threading.Event()
    # In its own session, Ctrl-C reaches it once, through us.
    process = subprocess.Popen(command, env=environment, start_new_session=True)

    def keep_alive() -> None:
        nonlocal process
        while not is_over.wait(1):
            if process.poll() is not None:
                process = subprocess.Popen(command, env=environment, start_new_session=True)

    keeper = threading.Thread(target=keep_alive, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        is_over.set()
        keeper.join()
        process.terminate()
        process.wait()


def work(arguments: Namespace) -> None:
    from stumper.chores import CHORES
    from stumper.worker import SiteWorker

    worker = SiteWorker(lambda: arguments.parent in (None, os.getppid()), CHORES)
    with on_interrupt(worker.stop):
        worker.run(until_idle=False)
