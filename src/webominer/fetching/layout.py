"""A page's layout, measured in Chromium, and what it tells the miner: what is hidden, struck through or aside."""

from __future__ import annotations

import asyncio
import base64
import json
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from webominer.fetching.browser import Browser
from webominer.fetching.messages import FetchError, Network
from webominer.model.layout import TEXT, Box, Layout, Rectangle, Sides

if TYPE_CHECKING:
    from playwright.async_api import JSHandle, Page

_LAYOUT_SCRIPT = files(__package__).joinpath("layout.js").read_text(encoding="utf-8")
_TIME_LIMIT = 120  # seconds; a page that takes longer is in an endless loop
_QUIET_WAIT = 5_000  # milliseconds for a live page's requests to end; some never stop asking
_MAX_SCREENSHOT_HEIGHT = 16_000  # pixels; Chromium draws nothing beyond its largest texture
# The central region is a column over the middle of the page, of at least these shares of its width, height and text.
_CENTRAL_WIDTH = 0.4
_CENTRAL_HEIGHT = 0.3
_CENTRAL_TEXT = 0.15
_LEAST_CENTRAL_HEIGHT = 200  # pixels; less is the middle cell of one record
_SIDE_WIDTH = 0.6  # of the central column's; a wider neighbour is its equal, as in a grid


@dataclass(frozen=True, slots=True)
class View:
    """A page's layout and, when it was asked for, a PNG screenshot of the whole page."""

    layout: Layout
    screenshot: bytes | None


async def view(
    browser: Browser,
    html: str,
    url: str | None = None,
    network: Network | None = None,
    *,
    screenshot: bool = False,
    encoding: str = "utf-8",
) -> View:
    """The page as it is first seen. Without a `network`, nothing is fetched."""
    try:
        async with asyncio.timeout(_TIME_LIMIT), browser.open(html, url, network, True, encoding) as tab:
            from playwright.async_api import TimeoutError as StillBusy

            if network:
                with suppress(StillBusy):
                    await tab.page.wait_for_load_state("networkidle", timeout=_QUIET_WAIT)
            layout = await _read(await tab.page.evaluate_handle(_LAYOUT_SCRIPT))
            return View(layout, await _screenshot(tab.page, layout) if screenshot else None)
    except TimeoutError as error:
        message = f"The scripts of {url or 'the page'} never came to rest; read it without the browser."
        raise FetchError(message, "timeout") from error


async def draw_over(browser: Browser, seen: View, svg: str) -> bytes:
    """A PNG of the screenshot with a drawing on it. A page of its own keeps the drawing from the first one's CSS."""
    picture = base64.b64encode(seen.screenshot or b"").decode()
    style = "img, svg { position: absolute; left: 0; top: 0 }"
    async with browser.open(f'<style>{style}</style><img src="data:image/png;base64,{picture}">{svg}') as tab:
        return await _screenshot(tab.page, seen.layout)


async def _screenshot(page: Page, layout: Layout) -> bytes:
    height = min(layout.height, _MAX_SCREENSHOT_HEIGHT)
    return await page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": layout.width, "height": height})


async def mark_layout(page: Page) -> None:
    """Write what only the layout shows into the page's own markup, in HTML's terms.

    What a stylesheet hides gets `hidden`, what it strikes an inline `line-through`, and a side column
    `role="complementary"`. The miner reads those on any page, and they last when the page is stored and mined again.
    """
    gauge = await page.evaluate_handle(_LAYOUT_SCRIPT)
    await gauge.evaluate("(gauge, marks) => gauge.mark(marks)", _marks(await _read(gauge)))


async def _read(gauge: JSHandle) -> Layout:
    # One string crosses to Python many times faster than Playwright's own encoding of the same values.
    measured = json.loads(await gauge.evaluate("gauge => gauge.read()"))
    return Layout(measured["width"], measured["height"], tuple(map(_box, measured["boxes"])))


def _box(values: dict[str, Any]) -> Box:
    edges, rules = values.pop("edges"), values.pop("rules", ())
    return Box(rectangle=Rectangle(*edges), rules=Sides(*rules), **values)


def _marks(layout: Layout) -> dict[str, list[int]]:
    """The indices of the boxes to be marked `hidden`, `struck` and `aside`."""
    boxes = layout.boxes
    return {
        "hidden": [index for index, box in enumerate(boxes) if box.visibility == "unseen"]
        + _screen_reader_prices(layout),
        "struck": [index for index, box in enumerate(boxes) if box.struck],
        "aside": _side_columns(layout),
    }


def _screen_reader_prices(layout: Layout) -> list[int]:
    """Prices for screen readers only, where one is shown too. Their other words, such as "Sold out", stay."""

    def shows_price(root: int) -> bool:
        pending, text = [root], ""
        while pending:
            index = pending.pop()
            text += layout.boxes[index].text
            pending += [child for child in layout.children[index] if layout.boxes[child].visibility == "shown"]
        return any(map(str.isdigit, text)) and any(unicodedata.category(letter) == "Sc" for letter in text)

    spoken = [index for index, box in enumerate(layout.boxes) if box.visibility == "spoken" and shows_price(index)]
    outranked = set(filter(shows_price, {layout.boxes[index].parent for index in spoken}))
    return [index for index in spoken if layout.boxes[index].parent in outranked]


def _side_columns(layout: Layout) -> list[int]:
    boxes, found = layout.boxes, []
    texts = [len(box.text.strip()) for box in boxes]
    for index in reversed(range(1, len(boxes))):
        texts[boxes[index].parent] += texts[index]
    around_titles = {above for index, box in enumerate(boxes) if box.tag == "h1" for above in layout.branch(index)}
    least_height = max(_CENTRAL_HEIGHT * layout.height, _LEAST_CENTRAL_HEIGHT)
    for box_index, box in enumerate(boxes[1:], 1):
        centre = box.rectangle
        if not (centre.left < layout.width / 2 < centre.right and centre.height >= least_height):
            continue
        # A product's large photo is central too, but the price beside it is no sidebar.
        if centre.width < _CENTRAL_WIDTH * layout.width or texts[box_index] < _CENTRAL_TEXT * texts[0]:
            continue
        for sibling in layout.children[box.parent]:
            side = boxes[sibling].rectangle
            beside = side.right <= centre.left + 1 or side.left >= centre.right - 1
            level = side.top < centre.bottom and centre.top < side.bottom
            narrow = 0 < side.width <= _SIDE_WIDTH * centre.width
            if beside and level and narrow and boxes[sibling].tag != TEXT and sibling not in around_titles:
                found.append(sibling)
    return found
