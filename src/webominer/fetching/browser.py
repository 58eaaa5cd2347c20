"""The system's Chromium, driven by Playwright.

Chromium itself never has a network. What a page asks for is either refused or fetched for it by our own HTTP
client, so that one set of limits, delays and address checks holds with and without a browser.
"""

from __future__ import annotations

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, Self

from webominer.fetching.messages import USER_AGENT, Fetch, FetchError, Request, Response
from webominer.model import MissingExtraError, WebOMinerError

if TYPE_CHECKING:
    from playwright import async_api as playwright

CHROMIUM_VARIABLE = "WEBOMINER_CHROMIUM"
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
QUIET_FLAGS = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")
# Interception misses WebSockets, WebRTC and prefetching; these flags leave them nowhere to go.
_NO_NETWORK_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_UNNAMED_PAGE = "https://saved-page.invalid/"
LOAD_SECONDS = 300  # a page's scripts may be fetched one by one, with a polite delay before each
_OFFLINE_LOAD_SECONDS = 60
_REFUSED_EVERY_TIME = ("robots.txt", "private address")
_LOST_STATUSES = {403, 408, 429, *range(500, 600)}
# These describe one connection or one encoding of the body, and do not survive being passed on.
_HOP_HEADERS = {"accept-encoding", "connection", "content-encoding", "content-length", "host", "transfer-encoding"}


class BrowserError(WebOMinerError):
    """Chromium is missing or does not start."""


def find_chromium() -> str:
    chosen = os.environ.get(CHROMIUM_VARIABLE)
    for program in [chosen] if chosen else _PROGRAMS:
        if path := shutil.which(program):
            return path
    raise BrowserError(
        f"Chromium was not found; install it (on Debian, apt install chromium) or set {CHROMIUM_VARIABLE} to its path."
    )


class Tab:
    """One open page. `page` is Playwright's; `pending` counts the requests that are being fetched for it.

    `lost_data` lists the addresses from which its scripts asked for data in vain.
    """

    def __init__(self, page: playwright.Page, html: str, fetch: Fetch | None, images: bool) -> None:
        self.page = page
        self.pending = 0
        self.lost_data: list[str] = []
        self._html: str | None = html
        self._fetch = fetch
        self._wanted = {"script", "stylesheet", "xhr", "fetch"} | ({"image"} if images else set())

    async def answer(self, route: playwright.Route) -> None:
        from playwright.async_api import Error

        self.pending += 1
        try:
            with suppress(Error):  # the tab was closed meanwhile
                await self._answer(route)
        finally:
            self.pending -= 1

    async def _answer(self, route: playwright.Route) -> None:
        asked = route.request
        if self._html is not None:
            html, self._html = self._html, None
            await route.fulfill(body=html.encode(errors="replace"), content_type="text/html; charset=utf-8")
        elif asked.is_navigation_request():
            await route.fulfill(status=204)  # "no content" keeps the page, where an abort would show an error page
        elif self._fetch is None or asked.resource_type not in self._wanted:
            await route.abort()
        else:
            await self._pass_on(route, self._fetch)

    async def _pass_on(self, route: playwright.Route, fetch: Fetch) -> None:
        asked = route.request
        request = Request(asked.url, asked.method, _end_to_end(await asked.all_headers()), asked.post_data_buffer)
        response: Response | None
        try:
            response = await fetch(request)
            # A 401 or 404 is a usual answer to a script that looks for a login or for one more page.
            is_lost = response.status in _LOST_STATUSES
        except FetchError as error:
            response, is_lost = None, error.cause not in _REFUSED_EVERY_TIME
        if is_lost and asked.resource_type in ("xhr", "fetch"):
            self.lost_data.append(asked.url)
        if response:
            await route.fulfill(status=response.status, headers=_end_to_end(response.headers), body=response.body)
        else:
            await route.abort()


def _end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _HOP_HEADERS}


class Browser:
    """A Chromium to open pages in, as `async with Browser() as browser`. It starts with the first page."""

    def __init__(self) -> None:
        self._chromium: playwright.Browser | None = None
        self._starting = asyncio.Lock()
        self._cleanup = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        with suppress(Exception):  # Ctrl-C reaches Playwright's driver too, which then cannot be asked to close
            await self._cleanup.aclose()

    async def _started(self) -> playwright.Browser:
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError as error:
            raise MissingExtraError.of("Rendering a page", "browser") from error
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                program = find_chromium()
                driver = await self._cleanup.enter_async_context(async_playwright())
                try:
                    self._chromium = await driver.chromium.launch(
                        executable_path=program, args=[*QUIET_FLAGS, *_NO_NETWORK_FLAGS]
                    )
                except Error as error:
                    message = f"{program} did not start; set {CHROMIUM_VARIABLE} to a working Chromium or Chrome."
                    raise BrowserError(message) from error
                self._cleanup.push_async_callback(self._chromium.close)
            return self._chromium

    @asynccontextmanager
    async def open(
        self,
        html: str,
        url: str | None = None,
        fetch: Fetch | None = None,
        images: bool = False,
        **context_options: Any,
    ) -> AsyncIterator[Tab]:
        """Show `html` as the page at `url`. Without `fetch`, the network is off; `images` has it fetch those too.

        `context_options` go to Playwright's `new_context`, such as `viewport` or `java_script_enabled`.
        """
        chromium = await self._started()
        from playwright.async_api import Error

        options = {"viewport": {"width": 1366, "height": 900}, "user_agent": USER_AGENT, **context_options}
        try:
            async with await chromium.new_context(
                service_workers="block", accept_downloads=False, **options
            ) as context:
                tab = Tab(await context.new_page(), html, fetch, images)
                await context.route("**/*", tab.answer)
                await tab.page.goto(
                    url or _UNNAMED_PAGE, timeout=(LOAD_SECONDS if fetch else _OFFLINE_LOAD_SECONDS) * 1000
                )
                yield tab
        except Error as error:
            message = f"Chromium could not draw {url or 'the page'}; try again, or read it without rendering."
            raise FetchError(message, "browser") from error
