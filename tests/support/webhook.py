"""A webhook on loopback that takes alerts."""

import json
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.up:
            self.server.received.append(message)
        self.send_response(200 if self.server.up else 500)
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def webhook(monkeypatch):
    """Give `url` to --notify. Messages land in `received`, unless `up` is set to False."""
    warnings.filterwarnings("ignore", "'imghdr' is deprecated")  # Apprise imports it
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.up, server.received = True, []
        server.url = f"json://user:secret@127.0.0.1:{server.server_port}/hook"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
