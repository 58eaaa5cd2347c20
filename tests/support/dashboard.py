"""A real dashboard on loopback, and a Chromium tab to use it in."""

import json
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection

import pytest

from webominer.warehouse import Warehouse
from webominer.web.server import Settings, listening

PATIENCE_SECONDS = 90  # only a failing test waits so long


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, server):
        self.url = server.url
        self.host = server.url.removeprefix("http://")
        self.warehouse = server.dashboard.warehouse
        self.crawls = server.dashboard.crawls

    def ask(self, method, path, body=None, headers=()):
        with closing(HTTPConnection(self.host)) as connection:
            content = None if body is None else json.dumps(body)
            connection.request(method, path, content, {"Content-Type": "application/json", **dict(headers)})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def api(self, path, method=None, **body):
        """The JSON of a request that must succeed. One with a body is a POST, unless `method` says otherwise."""
        answer = self.ask(method or ("POST" if body else "GET"), f"/api/v1{path}", body or None)
        assert answer.status < 300, answer.text
        return answer.json if answer.body else None

    def ended_crawls(self):
        """Waits until no crawl is under way."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while any(crawl.is_active for crawl in self.crawls.all()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return self.crawls.all()


@contextmanager
def running_dashboard(db, **settings):
    with Warehouse.open(db, create=True) as warehouse, listening(warehouse, Settings(port=0, **settings)) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield Client(server)
        finally:
            server.stop()
            thread.join()


@pytest.fixture
def open_dashboard(monkeypatch):
    """`open_dashboard(db, **settings)` starts one that lives as long as the test."""
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    with ExitStack() as stack:
        yield lambda db, **settings: stack.enter_context(running_dashboard(db, **settings))


@pytest.fixture
def dashboard(open_dashboard, sqlite_db):
    return open_dashboard(sqlite_db)


@pytest.fixture
def tab(browser):
    """The test fails if a script of its pages throws, or a dialog opens."""
    from playwright.sync_api import expect

    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    mishaps = []
    with browser.new_context() as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        page = context.new_page()
        page.on("pageerror", lambda error: mishaps.append(error))
        page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
        yield page
    assert not mishaps
