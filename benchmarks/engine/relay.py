"""An outage on demand: a relay on loopback in front of a service, which can be cut."""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

USUAL_PORTS = {"postgres": 5432, "postgresql": 5432, "redis": 6379, "amqp": 5672}


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, service_url: str) -> None:
        super().__init__(("127.0.0.1", 0), Connection)
        parts = urlsplit(service_url)
        self.service = (parts.hostname, parts.port or USUAL_PORTS[parts.scheme])
        login, at, _ = parts.netloc.rpartition("@")
        self.url = parts._replace(netloc=f"{login}{at}127.0.0.1:{self.server_address[1]}").geturl()
        self.is_cut = False
        self.turned_away = 0


class Connection(BaseRequestHandler):
    server: Relay

    def handle(self) -> None:
        if self.server.is_cut:
            self.server.turned_away += 1
            return
        with suppress(OSError), socket.create_connection(self.server.service) as service:
            other_end = {self.request: service, service: self.request}
            for end in other_end:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self.server.is_cut:
                for end in select.select(other_end, [], [], 0.05)[0]:
                    if not (data := end.recv(65536)):
                        return
                    other_end[end].sendall(data)


@contextmanager
def relay_to(service_url: str) -> Iterator[Relay]:
    with Relay(service_url) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield relay
        finally:
            relay.is_cut = True
            relay.shutdown()
