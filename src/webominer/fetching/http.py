"""HTTP with limits on size and time, and a guard that keeps links and redirects out of private networks."""

import asyncio
import re
import socket
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from http import HTTPStatus
from io import BytesIO
from typing import Self
from urllib.parse import quote, urldefrag, urljoin, urlsplit

import aiohttp
from yarl import URL

from webominer.fetching.compression import ACCEPT_ENCODING, CodingError, decoded
from webominer.fetching.hosts import host_of, is_private, site_of, without_password
from webominer.fetching.messages import USER_AGENT, Cookie, Fetch, FetchError, Network, Request, Response
from webominer.fetching.proxies import Proxies

MAX_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": ACCEPT_ENCODING,
}
_MAX_HEADER_BYTES = 65536  # shops' Content-Security-Policy headers outgrow aiohttp's default of 8 kB
_MAX_HEADERS = 1000  # and their cookies its 128 headers
_UNSAFE_IN_ADDRESS = re.compile(r"[^\w!$%&'()*+,./:;=?@\[\]~-]+|%(?![0-9A-Fa-f]{2})", re.ASCII)


@dataclass(frozen=True, slots=True)
class Limits:
    """The most that one response may take: `seconds` from start to end, and `size` in bytes after decompression."""

    seconds: float = 30
    size: int = 20_000_000


class _PrivateAddressError(OSError):
    pass


def _public_socket(info: aiohttp.AddrInfoType) -> socket.socket:
    """A socket for a public address only. It is checked as it is dialled, so no second DNS answer can differ."""
    family, kind, protocol, _, address = info
    if is_private(address[0]):
        raise _PrivateAddressError
    return socket.socket(family, kind, protocol)


class HttpClient:
    """One site's connections and cookies. Only the hosts of the `named` addresses may be private."""

    def __init__(self, named: Iterable[str] = (), limits: Limits | None = None, proxy: str | None = None) -> None:
        self._named = {site_of(url) for url in named}
        self._limits = limits or Limits()
        self._proxies = Proxies(proxy)
        self._sessions: dict[tuple[str, bool], aiohttp.ClientSession] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for session in self._sessions.values():
            await session.close()

    def _session(self, site: str, guarded: bool) -> aiohttp.ClientSession:
        """A site's own session, so that its cookies reach no other, not even another port of its host."""
        if (site, guarded) not in self._sessions:
            self._sessions[site, guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=_public_socket if guarded else None),
                cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),  # "unsafe" admits IP addresses as hosts
                headers=_HEADERS,
                timeout=aiohttp.ClientTimeout(total=self._limits.seconds),
                max_field_size=_MAX_HEADER_BYTES,
                max_headers=_MAX_HEADERS,
                auto_decompress=False,
            )
        return self._sessions[site, guarded]

    @property
    def network(self) -> Network:
        return Network(self.fetch, self.cookies)

    def cookies(self) -> Iterator[Cookie]:
        for session in self._sessions.values():
            jar = session.cookie_jar
            assert isinstance(jar, aiohttp.CookieJar)
            host_only = {(key[0], key[-1]) for key in jar.host_only_cookies}
            for kept in jar:
                domain = kept["domain"] if (kept["domain"], kept.key) in host_only else f".{kept['domain']}"
                flags = bool(kept["secure"]), bool(kept["httponly"])
                yield Cookie(kept.key, kept.coded_value, domain, kept["path"] or "/", *flags)

    async def fetch(self, request: Request) -> Response:
        return await follow(request, self.send)

    async def send(self, request: Request) -> Response:
        """One exchange, whatever its status; a redirect is returned and not followed."""
        url = request.url
        named, proxy = site_of(url) in self._named, self._proxies.for_url(url)
        if proxy and not named and await _resolves_to_private(url):
            raise _private_address(url)
        session = self._session(site_of(url), guarded=not named and not proxy)
        try:
            async with session.request(
                request.method,
                _as_sent(url),
                headers=request.headers,
                data=request.body,
                cookies=request.cookies or None,
                proxy=proxy,
                allow_redirects=False,
            ) as reply:
                body = await _read(reply, request, request.largest or self._limits.size)
                return Response(url, reply.status, _headers(reply), body)
        except TimeoutError as error:
            message = f"{url} did not answer in full within {self._limits.seconds:g} seconds; try again later."
            raise FetchError(message, "timeout") from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _explained(error, url, "its proxy" if proxy else host_of(url)) from error


def _as_sent(url: str) -> URL:
    """An address with only what must be escaped. yarl would also unescape `%2C`, and some servers redirect back."""
    parsed, parts = URL(url), urlsplit(url)
    path, query = (_UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), part) for part in (parts.path, parts.query))
    if "/." in path:
        path = urlsplit(urljoin("http://host", f"/.{path}")).path  # resolves "." and ".."
    return URL.build(scheme=parsed.scheme, authority=parsed.raw_authority, path=path, query_string=query, encoded=True)


async def _read(reply: aiohttp.ClientResponse, request: Request, largest: int) -> bytes:
    coding = ",".join(reply.headers.getall("Content-Encoding", ()))
    received = BytesIO()
    target = request.sink if request.sink and reply.status == HTTPStatus.OK and not coding else received
    if request.sink:
        request.sink.truncate(request.sink.seek(0))  # of what an earlier attempt left
    async for chunk in reply.content.iter_any():
        target.write(chunk)
        if target.tell() > largest:
            break
    body = decoded(received.getvalue(), coding, largest)
    if max(len(body), target.tell()) > largest:
        message = f"{request.url} is larger than {largest / 1e6:.3g} MB; give the address of a web page."
        raise FetchError(message, "too large")
    return body


async def follow(request: Request, send: Fetch) -> Response:
    """Follow redirects by `send`, which thus gets to vet and to pace every hop."""
    first = request.url
    for _ in range(MAX_REDIRECTS + 1):
        response = await send(request)
        if response.status not in _REDIRECTS or "location" not in response.headers:
            return response
        request = _redirected(request, response)
    raise FetchError(f"{first} redirects in a loop; check the address in a browser.", "redirect loop")


def _redirected(request: Request, response: Response) -> Request:
    try:
        url = urldefrag(urljoin(request.url, response.headers["location"])).url
        same_site = site_of(url) == site_of(request.url)
    except (ValueError, FetchError) as error:
        raise FetchError(f"{request.url} redirects to something that is not a web address.") from error
    if not same_site:  # headers and bodies may hold secrets
        return Request(url, largest=request.largest, sink=request.sink)
    if response.status in (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT):
        return replace(request, url=url)
    headers = {name: value for name, value in request.headers.items() if name.lower() != "content-type"}
    return replace(request, url=url, method="GET", headers=headers, body=None)


def _headers(reply: aiohttp.ClientResponse) -> dict[str, str]:
    """The headers as valid text. aiohttp keeps bytes that are not UTF-8 as surrogates, which no database accepts."""
    headers = {name.lower(): value for name, value in reply.headers.items()}
    for name, value in headers.items():
        if name == "location":  # as browsers do, ask for the very bytes that the server wrote
            headers[name] = re.sub("[\udc80-\udcff]+", lambda raw: quote(raw[0], errors="surrogateescape"), value)
        elif not value.isascii():
            headers[name] = value.encode(errors="surrogateescape").decode(errors="replace")
    return headers


async def refuse_private(urls: Iterable[str]) -> None:
    """Raise `FetchError` if one of the addresses is private. Nothing is fetched."""
    for url in urls:
        if await _resolves_to_private(url):
            raise _private_address(url)


async def _resolves_to_private(url: str) -> bool:
    """Whether a host behind a proxy is private. One that only the proxy can resolve is left to the proxy's rules."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(urlsplit(url).hostname, None)
    except OSError:
        return False
    return any(is_private(str(address[0])) for *_, address in found)


def _private_address(url: str) -> FetchError:
    message = f"{host_of(url)} is a private network address, which is fetched only when you name it in a command."
    return FetchError(message, "private address")


def _explained(error: Exception, url: str, peer: str) -> FetchError:
    """A failure in our own words, since aiohttp's may quote headers or a proxy's password."""
    failed = f"Could not fetch {without_password(url)}"
    match error:
        case aiohttp.ClientSSLError():
            return FetchError(f"{failed}: no trusted secure connection to {peer}; check the address.", "certificate")
        case aiohttp.ClientConnectorDNSError():
            return FetchError(f"{failed}: {peer} was not found; check the spelling and your network.", "unknown host")
        case aiohttp.ClientConnectorError(os_error=_PrivateAddressError()):
            return _private_address(url)
        case aiohttp.ClientConnectorError():
            message = f"{failed}: {peer} refused the connection; check the address and that the site is up."
            return FetchError(message, "connection refused")
        case aiohttp.ClientHttpProxyError():
            return FetchError(f"{failed}: the proxy answered {error.status}; check its settings.", "connection refused")
        case aiohttp.ClientResponseError() if "Too many headers" in error.message:
            return FetchError(f"{failed}: the answer has over {_MAX_HEADERS:,} headers; tell the site.", "too large")
        case CodingError():
            return FetchError(f"{failed}: the compressed answer was cut short or garbled; try again later.")
        case aiohttp.ClientConnectionError() | OSError():
            return FetchError(f"{failed}: {peer} broke off the connection; try again later.", "connection lost")
        case ValueError():
            return FetchError(f"{failed}: the address or a header is malformed; check them.", "bad address")
    return FetchError(f"{failed}: the answer was cut short or garbled; try again later.", "broken response")
