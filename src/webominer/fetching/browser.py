"""The system's Chromium, driven by Playwright.

Chromium itself never has a network. What a page asks for is either refused or fetched for it by our own HTTP
client, so that one set of limits, delays and address checks holds with and without a browser.
"""

from __future__ import annotations

import asyncio
import base64
import logging
import os
import shutil
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Self

from webominer.fetching.browser_cookies import SharedCookies
from webominer.fetching.messages import USER_AGENT, FetchError, Network, Request, Response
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
_COOKIE_HEADERS = {"cookie", "set-cookie"}  # `SharedCookies` carries these
_SPELLED_AS_LINK = 'href => Object.assign(document.createElement("a"), { href }).href'
_CODE = ("script", "stylesheet")  # what names further files relative to its own address
# The Encoding Standard's labels, where Python's name for the codec is none. UTF-16 cannot be served without its mark.
_CHARSETS = {
    "big5hkscs": "big5",
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "euc_jp": "euc-jp",
    "iso2022_jp": "iso-2022-jp",
    "mac-cyrillic": "x-mac-cyrillic",
    "mac-roman": "macintosh",
}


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

    `failures` says, by address, why a script or its data did not come. `lost_data` lists the addresses of data that
    may come another time.
    """

    def __init__(self, page: playwright.Page, html: str, encoding: str, network: Network | None, images: bool) -> None:
        self.page = page
        self.pending = 0
        self.failures: dict[str, str] = {}
        self.lost_data: list[str] = []
        self._html: str | None = html
        self._encoding = "utf-8" if encoding.startswith("utf") else encoding
        self._network = network
        self._cookies = SharedCookies(page.context, network.cookies if network else tuple)
        self._wanted = {*_CODE, "xhr", "fetch"} | ({"image"} if images else set())
        self._redirected: dict[str, Response] = {}

    async def intercept(self) -> None:
        """Begin to answer the page's requests."""
        await self.page.context.route("**/*", self._answer)
        if self._network:
            await self._cookies.update_browser()
            # Playwright lets a redirected request pass its routes, so a session of our own answers those.
            self._devtools = await self.page.context.new_cdp_session(self.page)
            self._devtools.on("Fetch.requestPaused", self._answer_redirected)
            await self._devtools.send("Fetch.enable", {"patterns": [{"resourceType": kind.title()} for kind in _CODE]})

    async def _answer(self, route: playwright.Route) -> None:
        from playwright.async_api import Error

        asked = route.request
        self.pending += 1
        try:
            with suppress(Error):  # the tab was closed meanwhile
                if self._html is not None:
                    # In the page's own encoding, since its scripts and styles are read in that unless they name one.
                    body, self._html = self._html.encode(self._encoding, errors="xmlcharrefreplace"), None
                    charset = _CHARSETS.get(self._encoding, self._encoding)
                    await route.fulfill(body=body, content_type=f"text/html; charset={charset}")
                elif asked.is_navigation_request():
                    await route.fulfill(status=204)  # "no content" keeps the page; an abort would show an error page
                elif self._network and asked.resource_type in self._wanted:
                    await self._pass_on(route, self._network)
                else:
                    await route.abort()
        finally:
            self.pending -= 1

    async def _pass_on(self, route: playwright.Route, network: Network) -> None:
        asked = route.request
        response = await self._fetched(asked, network)
        await self._cookies.update_browser()
        if not response:
            await route.abort()
        elif response.url != asked.url and asked.resource_type in _CODE:
            # As Chromium spells it, which is how it will be asked for.
            target = await self.page.evaluate(_SPELLED_AS_LINK, response.url)
            self._redirected[target] = response
            await route.fulfill(status=307, headers={"location": target, "access-control-allow-origin": "*"})
        else:
            await route.fulfill(status=response.status, headers=_end_to_end(response.headers), body=response.body)

    async def _fetched(self, asked: playwright.Request, network: Network) -> Response | None:
        headers = await asked.all_headers()
        cookies = self._cookies.from_browser(headers.get("cookie", ""))
        request = Request(asked.url, asked.method, _end_to_end(headers), asked.post_data_buffer, cookies=cookies)
        response = None
        try:
            response = await network.fetch(request)
            response.raise_for_status()
        except FetchError as error:
            if asked.resource_type in ("script", "xhr", "fetch"):
                self.failures[asked.url] = str(error)
            # A 401 or 404 is a usual answer to a script that looks for a login or for one more page.
            is_lost = response.status in _LOST_STATUSES if response else error.cause not in _REFUSED_EVERY_TIME
            if is_lost and asked.resource_type in ("xhr", "fetch"):
                self.lost_data.append(asked.url)
        return response

    async def _answer_redirected(self, paused: dict[str, Any]) -> None:
        """Give a redirected script or style the answer that was fetched for its first address."""
        from playwright.async_api import Error

        response = self._redirected.get(paused["request"]["url"]) if "redirectedRequestId" in paused else None
        with suppress(Error):  # the tab was closed meanwhile
            if not response:
                await self._devtools.send("Fetch.continueRequest", {"requestId": paused["requestId"]})
                return
            answer = {
                "requestId": paused["requestId"],
                "responseCode": response.status,
                "responseHeaders": [{"name": k, "value": v} for k, v in _end_to_end(response.headers).items()],
                "body": base64.b64encode(response.body).decode(),
            }
            await self._devtools.send("Fetch.fulfillRequest", answer)


def _end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _HOP_HEADERS | _COOKIE_HEADERS}


async def _launch(driver: playwright.Playwright, program: str) -> playwright.Browser:
    """Start Chromium in its sandbox, which Playwright switches off by default, or else without it and say so."""
    from playwright.async_api import Error

    launch = partial(driver.chromium.launch, executable_path=program, args=[*QUIET_FLAGS, *_NO_NETWORK_FLAGS])
    is_root = sys.platform == "linux" and os.geteuid() == 0
    if not is_root:
        with suppress(Error):
            return await launch(chromium_sandbox=True)
    try:
        chromium = await launch(chromium_sandbox=False)
    except Error as error:
        message = f"{program} did not start; set {CHROMIUM_VARIABLE} to a working Chromium or Chrome."
        raise BrowserError(message) from error
    _warn_once(
        "run WebOMiner as a user other than root" if is_root else "allow user namespaces, or install chromium-sandbox"
    )
    return chromium


@cache
def _warn_once(cure: str) -> None:
    logging.getLogger(__name__).warning(
        f"Warning: Chromium runs pages' scripts without its sandbox; to have it, {cure}."
    )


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
            from playwright.async_api import async_playwright
        except ImportError as error:
            raise MissingExtraError.of("Rendering a page", "browser") from error
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                program = find_chromium()
                driver = await self._cleanup.enter_async_context(async_playwright())
                self._chromium = await _launch(driver, program)
                self._cleanup.push_async_callback(self._chromium.close)
            return self._chromium

    @asynccontextmanager
    async def open(
        self,
        html: str,
        url: str | None = None,
        network: Network | None = None,
        images: bool = False,
        encoding: str = "utf-8",
        **context_options: Any,
    ) -> AsyncIterator[Tab]:
        """Show `html` as the page at `url`. Only with a `network` is anything fetched, and images only with `images`.

        `encoding` is the one that the page came in.
        `context_options` go to Playwright's `new_context`, such as `viewport` or `java_script_enabled`.
        """
        chromium = await self._started()
        from playwright.async_api import Error

        options = {"viewport": {"width": 1366, "height": 900}, "user_agent": USER_AGENT, **context_options}
        try:
            async with await chromium.new_context(
                service_workers="block", accept_downloads=False, **options
            ) as context:
                tab = Tab(await context.new_page(), html, encoding, network, images)
                await tab.intercept()
                await tab.page.goto(
                    url or _UNNAMED_PAGE, timeout=(LOAD_SECONDS if network else _OFFLINE_LOAD_SECONDS) * 1000
                )
                yield tab
        except Error as error:
            message = f"Chromium could not draw {url or 'the page'}; try again, or read it without rendering."
            raise FetchError(message, "browser") from error
