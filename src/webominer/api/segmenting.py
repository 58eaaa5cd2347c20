"""A SOURCE argument as a tree of visual blocks."""

from collections.abc import Sequence
from contextlib import AsyncExitStack

from webominer.document import Document
from webominer.fetching.blocking import run_blocking
from webominer.fetching.browser import Browser
from webominer.fetching.http import HttpClient
from webominer.fetching.layout import draw_over, view
from webominer.model.layout import Layout
from webominer.vision.informative import find_data_region
from webominer.vision.report import Segmentation
from webominer.vision.stacking import stacked_layout
from webominer.vision.vips import segment


def segment_markup(document: Document, granularity: int, examples: Sequence[str] = ()) -> Segmentation:
    return _segmented(stacked_layout(document.tree), granularity, examples, measured=False)


def segment_in_browser(
    document: Document,
    granularity: int,
    examples: Sequence[str] = (),
    *,
    address: str | None = None,
    draw: bool = False,
) -> tuple[Segmentation, bytes | None]:
    """The blocks and, with `draw`, a PNG of them. `address` is where a live page came from; else the network is off."""

    async def work() -> tuple[Segmentation, bytes | None]:
        async with AsyncExitStack() as stack:
            network = (await stack.enter_async_context(HttpClient([address]))).network if address else None
            browser = await stack.enter_async_context(Browser())
            seen = await view(
                browser, document.html, document.url, network, screenshot=draw, encoding=document.encoding
            )
            found = _segmented(seen.layout, granularity, examples, measured=True)
            drawing = found.to_svg(seen.layout.width, seen.layout.height)
            return found, await draw_over(browser, seen, drawing) if draw else None

    return run_blocking(work())


def _segmented(layout: Layout, granularity: int, examples: Sequence[str], measured: bool) -> Segmentation:
    root = segment(layout)
    region = find_data_region(layout, root, examples) if examples else None
    return Segmentation(root.pruned(granularity), measured, region)
