import threading
from datetime import timedelta
from email import message_from_bytes
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
from django.utils import timezone


class Conversation(StreamRequestHandler):
    """As much SMTP as a client needs to hand over a message."""

    def handle(self):
        self.server.is_awake.wait(60)
        self.wfile.write(b"421 Closed\r\n" if self.server.is_down else b"220 Ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 Go on\r\n")
                lines = iter(self.rfile.readline, b".\r\n")
                self.server.received.append(message_from_bytes(b"".join(lines)))
            is_refused = any(f"<{each}>".encode() in line for each in self.server.refused)
            self.wfile.write(b"550 No such user\r\n" if is_refused else b"250 OK\r\n")


@pytest.fixture
def smtp(settings):
    with ThreadingTCPServer(("127.0.0.1", 0), Conversation) as server:
        server.received, server.refused, server.is_down = [], [], False
        server.is_awake = threading.Event()
        server.is_awake.set()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.is_awake.set()
        server.shutdown()


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock at noon, and moves it on when called."""
    now = timezone.now().replace(hour=12, minute=0)
    monkeypatch.setattr(timezone, "now", lambda: now)

    def move_on(**span):
        nonlocal now
        now += timedelta(**span)

    return move_on
