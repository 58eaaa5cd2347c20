"""A page's layout, measured in Chromium."""

from __future__ import annotations

import asyncio
import base64
import json
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from webominer.fetching.browser import Browser
from webominer.fetching.messages import Fetch, FetchError
from webominer.fetching.verdicts import verdicts
from webominer.model.layout import Box, Layout, Rectangle, Sides

if TYPE_CHECKING:
    from playwright.async_api import JSHandle, Page

_GAUGE = files(__package__).joinpath("layout.js").read_text(encoding="utf-8")
_TIME_LIMIT = 120  # seconds; a page that takes longer is in an endless loop
_QUIET_WAIT = 5_000  # milliseconds for a live page's requests to end; some never stop asking
_TALLEST_PICTURE = 16_000  # pixels; Chromium draws nothing beyond its largest texture


@dataclass(frozen=True, slots=True)
class View:
    """A page's layout and, when it was asked for, a PNG screenshot of the whole page."""

    layout: Layout
    screenshot: bytes | None


async def view(
    browser: Browser, html: str, url: str | None = None, fetch: Fetch | None = None, *, screenshot: bool = False
) -> View:
    """The page as it is first seen. Without `fetch`, the network is off."""
    try:
        async with asyncio.timeout(_TIME_LIMIT), browser.open(html, url, fetch, images=True) as tab:
            from playwright.async_api import TimeoutError as StillBusy

            if fetch:
                with suppress(StillBusy):
                    await tab.page.wait_for_load_state("networkidle", timeout=_QUIET_WAIT)
            layout = await _read(await tab.page.evaluate_handle(_GAUGE))
            return View(layout, await _photograph(tab.page, layout) if screenshot else None)
    except TimeoutError as error:
        message = f"The scripts of {url or 'the page'} never came to rest; read it without the browser."
        raise FetchError(message, "timeout") from error


async def draw_over(browser: Browser, seen: View, svg: str) -> bytes:
    """A PNG of the screenshot with a drawing on it. A page of its own keeps the drawing from the first one's CSS."""
    picture = base64.b64encode(seen.screenshot or b"").decode()
    style = "img, svg { position: absolute; left: 0; top: 0 }"
    async with browser.open(f'<style>{style}</style><img src="data:image/png;base64,{picture}">{svg}') as tab:
        return await _photograph(tab.page, seen.layout)


async def _photograph(page: Page, layout: Layout) -> bytes:
    height = min(layout.height, _TALLEST_PICTURE)
    return await page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": layout.width, "height": height})


async def mark_layout(page: Page) -> None:
    """Write what only the layout shows into the page's own markup, in HTML's terms.

    What a stylesheet hides gets `hidden`, what it strikes an inline `line-through`, and a side column
    `role="complementary"`. The miner reads those on any page, and they last when the page is stored and mined again.
    """
    gauge = await page.evaluate_handle(_GAUGE)
    await gauge.evaluate("(gauge, verdicts) => gauge.mark(verdicts)", verdicts(await _read(gauge)))


async def _read(gauge: JSHandle) -> Layout:
    # One string crosses to Python many times faster than Playwright's own encoding of the same values.
    measured = json.loads(await gauge.evaluate("gauge => gauge.read()"))
    return Layout(measured["width"], measured["height"], tuple(map(_box, measured["boxes"])))


def _box(values: dict[str, Any]) -> Box:
    edges, rules = values.pop("edges"), values.pop("rules", ())
    return Box(rectangle=Rectangle(*edges), rules=Sides(*rules), **values)
