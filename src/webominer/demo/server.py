"""Serving the made-up shops over real HTTP."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from webominer.demo.pages import answer
from webominer.demo.shops import DemoShop, demo_shops

_LOOPBACK = "127.0.0.1"
_STOP_CHECK_SECONDS = 0.02


@contextmanager
def running_shops(shops: Sequence[DemoShop] | None = None) -> Iterator[list[DemoShop]]:
    """Serve each shop, by default the three of `demo_shops`, on a free port, and set its `url`."""
    with ExitStack() as stack:
        stack.enter_context(_loopback_without_proxy())
        yield [stack.enter_context(_serving(shop)) for shop in shops or demo_shops()]


@contextmanager
def _loopback_without_proxy() -> Iterator[None]:
    """An office proxy could not reach shops that run on this machine."""
    before = os.environ.get("no_proxy")
    os.environ["no_proxy"] = ",".join(filter(None, [before or os.environ.get("NO_PROXY"), _LOOPBACK]))
    try:
        yield
    finally:
        if before is None:
            del os.environ["no_proxy"]
        else:
            os.environ["no_proxy"] = before


@contextmanager
def _serving(shop: DemoShop) -> Iterator[DemoShop]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = answer(shop, self.path)
            body = page.body.encode()
            with suppress(ConnectionError):  # a crawl that is stopped hangs up
                self.send_response(page.status)
                self.send_header("Content-Type", f"{page.media_type}; charset=utf-8")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer((_LOOPBACK, 0), Handler) as server:
        shop.url = f"http://{_LOOPBACK}:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(_STOP_CHECK_SECONDS,), daemon=True).start()
        try:
            yield shop
        finally:
            server.shutdown()
