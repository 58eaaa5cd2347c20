"""A page as its scripts draw it, scrolled to its end and with every "load more" pressed."""

import asyncio
import time
from dataclasses import dataclass
from importlib.resources import files

from webominer.fetching.browser import LOAD_SECONDS, Browser, Tab
from webominer.fetching.layout import mark_layout
from webominer.fetching.messages import FetchError, Network
from webominer.values.domains import same_domain
from webominer.vocabulary.load_more import LOAD_MORE

_READER = files(__package__).joinpath("reader.js").read_text(encoding="utf-8")
MAX_SECONDS = 300  # an endless feed has to end somewhere
_HUNG_SECONDS = 30  # a script that holds the page this long is in an endless loop
_TICK_SECONDS = 0.05
_PATIENCE_SECONDS = 1.0  # how long a timer may take to react to the last scroll or press
_RESTLESS_SECONDS = 2.0  # a page that changes this long with no request under way is only animated


@dataclass(frozen=True, slots=True)
class Rendered:
    """A rendered page. It is not `complete` if time ran out, or a request for data failed, before the list's end.

    `failure` says why the first script or data that did not come, of the page's own site if any, did not.
    """

    html: str
    complete: bool
    failure: str | None = None


async def render(
    browser: Browser, html: str, url: str | None = None, network: Network | None = None, encoding: str = "utf-8"
) -> Rendered:
    """Run a page's scripts and read its list to the end. Without a `network`, nothing is fetched."""
    try:
        async with (
            asyncio.timeout(LOAD_SECONDS + MAX_SECONDS),
            browser.open(html, url, network, encoding=encoding) as tab,
        ):
            await _evaluate(tab, f"window.webominerReader = ({_READER})({LOAD_MORE!r}); null")
            complete = await _read_to_end(tab, time.monotonic() + MAX_SECONDS)
            await _evaluate(tab, "webominerReader.finish()")
            await asyncio.wait_for(mark_layout(tab.page), _HUNG_SECONDS)
            # A shop's own API is on its domain. The failure of a tracker elsewhere loses nothing.
            own = [address for address in tab.failures if same_domain(address, url or "")]
            failure = next((tab.failures[address] for address in (*own, *tab.failures)), None)
            complete = complete and set(own).isdisjoint(tab.lost_data)
            return Rendered(str(await _evaluate(tab, "webominerReader.html()")), complete, failure)
    except TimeoutError as error:
        message = f"The scripts of {url or 'the page'} never came to rest; read it without rendering."
        raise FetchError(message, "timeout") from error


async def _read_to_end(tab: Tab, deadline: float) -> bool:
    idle_since = time.monotonic()
    while time.monotonic() < deadline:
        await _settle(tab, deadline)
        if await _evaluate(tab, "webominerReader.advance()"):
            idle_since = time.monotonic()
        elif time.monotonic() - idle_since > _PATIENCE_SECONDS and not tab.pending:
            return True
    return False


async def _settle(tab: Tab, deadline: float) -> None:
    """Wait until no request is under way and the page has stopped changing."""
    calm_since = time.monotonic()
    while time.monotonic() < min(deadline, calm_since + _RESTLESS_SECONDS):
        await asyncio.sleep(_TICK_SECONDS)
        changed = await _evaluate(tab, "webominerReader.changed()")
        if tab.pending:
            calm_since = time.monotonic()
        elif not changed:
            return


async def _evaluate(tab: Tab, script: str) -> object:
    return await asyncio.wait_for(tab.page.evaluate(script), _HUNG_SECONDS)
