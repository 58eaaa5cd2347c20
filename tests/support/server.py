"""Real HTTP servers on loopback that log what they are asked."""

import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass
class Asked:
    method: str
    target: str
    headers: Message
    body: bytes
    at: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.command, self.path, self.headers, body, time.monotonic())
        self.server.log.append(asked)
        reply = self.server.answer(asked)
        if callable(reply):
            self.close_connection = True
            reply(self.connection)
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`pages` is a function of the request, or a dict from a target or path to an answer or to such a function.

    An answer is HTML, a `Reply`, None for a 404, or a function that misbehaves on the raw socket.
    """

    request_queue_size = 64

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = pages
        self.log = []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    @property
    def targets(self):
        return [asked.target for asked in self.log]

    def answer(self, asked):
        page = self.pages if callable(self.pages) else self.pages.get(asked.target, self.pages.get(asked.path))
        page = page(asked) if callable(page) else page
        if page is None:
            return Reply("<h1>Not found</h1>", 404)
        return Reply(page) if isinstance(page, str | bytes) else page


@contextmanager
def serving(pages):
    with Server(pages) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def serve(monkeypatch):
    """`serve(pages)` starts a `Server` that lives as long as the test."""
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    with ExitStack() as servers:
        yield lambda pages: servers.enter_context(serving(pages))
