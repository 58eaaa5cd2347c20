"""A request, its response, and the error of one that failed."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version
from typing import IO, Literal

from webominer.model import WebOMinerError

AGENT_NAME = "WebOMiner"
USER_AGENT = f"{AGENT_NAME}/{version('webominer')} (price comparison crawler; obeys robots.txt)"

Cause = Literal[
    "bad address",
    "private address",
    "unknown host",
    "connection refused",
    "connection lost",
    "certificate",
    "proxy",
    "timeout",
    "too large",
    "redirect loop",
    "broken response",
    "robots.txt",
    "off site",
    "not found",
    "blocked",
    "rate limit",
    "server error",
    "bad request",
    "challenge",
    "login",
    "not a page",
    "needs rendering",
    "browser",
    "mining",
]


class FetchError(WebOMinerError):
    """One address could not be read. `cause` is what summaries count."""

    def __init__(self, message: str, cause: Cause = "broken response") -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class Request:
    """What is asked for. `largest` replaces the client's limit on size, and `cookies` outrank those that it holds.

    A successful answer that is not compressed goes to the `sink`, if there is one, and leaves the body empty.
    """

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes | None = field(default=None, repr=False)
    largest: int | None = None
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False)
    sink: IO[bytes] | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Response:
    """An answer: `url` is where the redirects ended, header names are in lower case, and `body` is decompressed."""

    url: str
    status: int
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = field(default=b"", repr=False)

    @property
    def content_type(self) -> str | None:
        return self.headers.get("content-type")

    @property
    def media_type(self) -> str:
        return (self.content_type or "").partition(";")[0].strip().lower()

    @property
    def status_line(self) -> str:
        """Such as `404 Not Found`. The phrase is ours, because a server may put any text in its own."""
        return f"{self.status} {_PHRASES.get(self.status, '')}".rstrip()

    def raise_for_status(self) -> None:
        if self.status >= HTTPStatus.MULTIPLE_CHOICES:
            fallback = _SERVER_ERROR if self.status >= HTTPStatus.INTERNAL_SERVER_ERROR else _BAD_REQUEST
            cause, cure = _FAILURES.get(self.status, fallback)
            raise FetchError(f"{self.url} answered {self.status_line}; {cure}.", cause)


@dataclass(frozen=True, slots=True)
class Cookie:
    """A cookie that a server has set. Its `domain` begins with a dot if it is for subdomains too."""

    name: str
    value: str = field(repr=False)
    domain: str
    path: str
    secure: bool
    http_only: bool


Fetch = Callable[[Request], Awaitable[Response]]


@dataclass(frozen=True, slots=True)
class Network:
    """A way to fetch, and to see the cookies that fetching has brought."""

    fetch: Fetch
    cookies: Callable[[], Iterable[Cookie]]


_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_SERVER_ERROR: tuple[Cause, str] = ("server error", "try again later")
_BAD_REQUEST: tuple[Cause, str] = ("bad request", "check the address")
_FAILURES: dict[int, tuple[Cause, str]] = {
    401: ("blocked", "it needs a login, which a retrieval rule in shops.toml can give"),
    403: ("blocked", "the site refuses this program, so ask its owner for access or save the page from a browser"),
    404: ("not found", "check the address"),
    407: ("blocked", "put the proxy's user name and password in its address"),
    410: ("not found", "the page has been removed"),
    429: ("rate limit", "try again later, with a longer delay"),
    451: ("blocked", "the site withholds the page for legal reasons"),
}
