"""HTTP with limits on size and time, and a guard that keeps links and redirects out of private networks."""

import asyncio
import socket
from collections.abc import Iterable
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Self
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from webominer.fetching.hosts import host_of, is_private, site_of
from webominer.fetching.messages import USER_AGENT, Fetch, FetchError, Request, Response

MAX_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": USER_AGENT, "Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
_MAX_HEADER_BYTES = 65536  # shops' Content-Security-Policy headers outgrow aiohttp's default of 8 kB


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

    def __init__(self, named: Iterable[str] = (), limits: Limits | None = None) -> None:
        self._named = {site_of(url) for url in named}
        self._limits = limits or Limits()
        self._proxies = getproxies()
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
            )
        return self._sessions[site, guarded]

    async def fetch(self, request: Request) -> Response:
        return await follow(request, self.send)

    async def send(self, request: Request) -> Response:
        """One exchange, whatever its status; a redirect is returned and not followed."""
        url = request.url
        named, proxy = site_of(url) in self._named, self._proxy(url)
        if proxy and not named and await _resolves_to_private(url):
            raise _private_address(url)
        session = self._session(site_of(url), guarded=not named and not proxy)
        try:
            async with session.request(
                request.method, url, headers=request.headers, data=request.body, proxy=proxy, allow_redirects=False
            ) as reply:
                headers = {name.lower(): _valid_text(value) for name, value in reply.headers.items()}
                return Response(url, reply.status, headers, await self._read(reply, url))
        except TimeoutError as error:
            message = f"{url} did not answer in full within {self._limits.seconds:g} seconds; try again later."
            raise FetchError(message, "timeout") from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _explained(error, url, "its proxy" if proxy else host_of(url)) from error

    def _proxy(self, url: str) -> str | None:
        proxy = self._proxies.get(urlsplit(url).scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(host_of(url)):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    async def _read(self, reply: aiohttp.ClientResponse, url: str) -> bytes:
        body = bytearray()
        async for chunk in reply.content.iter_any():
            body += chunk
            if len(body) > self._limits.size:
                message = f"{url} is larger than {self._limits.size / 1e6:g} MB; give the address of a web page."
                raise FetchError(message, "too large")
        return bytes(body)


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
        return Request(url)
    if response.status in (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT):
        return replace(request, url=url)
    return Request(url, headers={k: v for k, v in request.headers.items() if k.lower() != "content-type"})


def _valid_text(header: str) -> str:
    """A header without the lone surrogates that aiohttp makes of undecodable bytes, which no database accepts."""
    return header if header.isascii() else header.encode(errors="surrogateescape").decode(errors="replace")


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
    failed = f"Could not fetch {url}"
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
        case aiohttp.ClientConnectionError() | OSError():
            return FetchError(f"{failed}: {peer} broke off the connection; try again later.", "connection lost")
        case ValueError():
            return FetchError(f"{failed}: the address or a header is malformed; check them.", "bad address")
    return FetchError(f"{failed}: the answer was cut short or garbled; try again later.", "broken response")
