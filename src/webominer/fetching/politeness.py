"""Polite fetching: robots.txt, throttling and retries."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from webominer.fetching.hosts import host_of, site_of
from webominer.fetching.http import HttpClient, follow
from webominer.fetching.messages import FetchError, Request, Response
from webominer.fetching.robots import Robots, robots_address
from webominer.fetching.rules import Credentials
from webominer.fetching.throttle import Throttle, retry_after

RETRIES = 2
MAX_WAIT_SECONDS = 600  # a host that asks for a longer pause is left for another run
_FIRST_BACKOFF_SECONDS = 0.25
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
_TRANSIENT_CAUSES = ("connection lost", "broken response")


class PoliteClient:
    """An HTTP client for crawls. Its `credentials` go only to their own hosts, whatever a link or redirect says."""

    def __init__(self, http: HttpClient, throttles: defaultdict[str, Throttle], delay: float) -> None:
        self.credentials: list[Credentials] = []
        self.cookies = http.cookies
        self._http = http
        self._throttles = throttles
        self._delay = delay
        self._robots: dict[str, Robots | FetchError] = {}
        self._reading_robots = asyncio.Lock()

    async def fetch(
        self,
        request: Request,
        vet: Callable[[str], None] | None = None,
        conditions: Callable[[str], Mapping[str, str]] | None = None,
    ) -> Response:
        """The response to a request, after redirects. `vet` may refuse a redirect's address by raising `FetchError`.

        `conditions` gives the headers that make the request for an address conditional.
        """

        async def send(hop: Request) -> Response:
            if vet and hop is not request:
                vet(hop.url)
            robots = await self.robots(hop.url)
            if not robots.allows(hop.url):
                message = f"The robots.txt of {host_of(hop.url)} forbids {hop.url}; ask the site's owner for access."
                raise FetchError(message, "robots.txt")
            if conditions:
                hop = replace(hop, headers={**hop.headers, **conditions(hop.url)})
            return await self._send(hop, robots.delay)

        return await follow(request, send)

    async def robots(self, url: str) -> Robots:
        address = robots_address(url)
        async with self._reading_robots:
            if address not in self._robots:
                self._robots[address] = await self._read_robots(address)
        if isinstance(found := self._robots[address], FetchError):
            raise FetchError(str(found).replace(f"fetch {address}", f"fetch {url}"), found.cause) from found
        return found

    def forbids(self, url: str) -> bool:
        """Whether a robots.txt that has been read so far forbids the address."""
        robots = self._robots.get(robots_address(url))
        return isinstance(robots, Robots) and not robots.allows(url)

    async def _read_robots(self, address: str) -> Robots | FetchError:
        try:
            return Robots.of(await follow(Request(address), self._send))
        except FetchError as error:
            return Robots(address) if error.cause == "redirect loop" else error  # RFC 9309, 2.3.1.2

    async def _send(self, request: Request, crawl_delay: float = 0) -> Response:
        """One request, tried again after a transient fault. The last answer is returned whatever its status."""
        _check_wait(request.url, crawl_delay)
        throttle, delay = self._throttles[site_of(request.url)], max(self._delay, crawl_delay)
        request = self._with_credentials(request)
        attempt = 0
        while True:
            backoff = max(2 * delay, _FIRST_BACKOFF_SECONDS) * 2**attempt
            last = attempt == RETRIES
            async with throttle.turn(delay):
                try:
                    response = await self._http.send(request)
                except FetchError as error:
                    if last or error.cause not in _TRANSIENT_CAUSES:
                        raise
                else:
                    if response.status not in _TRANSIENT_STATUSES:
                        return response
                    _check_wait(request.url, asked := retry_after(response))
                    throttle.hold(asked)
                    if last:
                        return response
                throttle.hold(min(backoff, MAX_WAIT_SECONDS))
            attempt += 1

    def _with_credentials(self, request: Request) -> Request:
        headers = dict(request.headers)
        for credentials in self.credentials:
            headers |= credentials.headers_for(request.url)
        return replace(request, headers=headers)


def _check_wait(url: str, seconds: float) -> None:
    if seconds > MAX_WAIT_SECONDS:
        message = f"{urlsplit(url).hostname} asks for a pause of {seconds:.0f} seconds between requests; try later."
        raise FetchError(message, "rate limit")
