"""Running the dashboard."""

import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import uvicorn

from webominer.alerts.delivery import check_targets
from webominer.api.connections import Warehouse, prepare_to_serve
from webominer.api.crawl_queue import CrawlQueue
from webominer.crawler import read_config
from webominer.crawler.plans import Planner
from webominer.model import WebOMinerError
from webominer.web.access import Access, is_loopback
from webominer.web.app import create_app
from webominer.web.dashboard import Dashboard

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
_GRACE_SECONDS = 3  # for requests that are under way when it is asked to end


@dataclass(frozen=True, slots=True)
class Settings:
    """Port 0 is any free one. A `host` that other machines can reach is given a `token` if it has none."""

    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    token: str | None = None
    config: Path | None = None
    notify: Sequence[str] = ()
    searxng: str | None = None


class Server:
    """It accepts connections from the moment that it exists, and answers them during `run`."""

    def __init__(self, dashboard: Dashboard, listener: socket.socket) -> None:
        self.dashboard = dashboard
        self._listener = listener
        config = uvicorn.Config(
            create_app(dashboard),
            log_level="warning",
            access_log=False,  # an address may hold the token
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        host, port = listener.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{host}:{port}"

    @property
    def invitation(self) -> str:
        """The address to open, with the token if there is one."""
        token = self.dashboard.access.token
        return f"{self.url}/?token={quote(token, safe='')}" if token else f"{self.url}/"

    def run(self) -> None:
        """Until Ctrl+C, or `stop` from another thread."""
        with suppress(KeyboardInterrupt):
            self._uvicorn.run([self._listener])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


@contextmanager
def listening(warehouse: Warehouse, settings: Settings) -> Iterator[Server]:
    check_targets(settings.notify)
    if settings.config:
        read_config(settings.config)  # so that a mistake in it is told now, and not at the first crawl
    with _bound(settings.host, settings.port) as listener:
        is_private = is_loopback(listener.getsockname()[0])
        access = Access((settings.token or "").strip() or (None if is_private else secrets.token_urlsafe(24)))
        prepare_to_serve(warehouse)
        with CrawlQueue(warehouse, Planner(settings.config), access.is_local) as crawls:
            yield Server(Dashboard(warehouse, access, crawls, tuple(settings.notify), settings.searxng), listener)


def _bound(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        message = f"Cannot listen on port {port} of {host} ({cause}); choose another with --port or --host."
        raise WebOMinerError(message) from error
    # Connections inherit this. Without it, an answer sent in two parts waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
