import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from webominer.fetching.browser import Browser
from webominer.fetching.layout import view


@pytest.fixture(scope="package")
def layout_of(chromium):
    """Measures a page in one Chromium, whose event loop has a thread of its own."""
    runner, browser = asyncio.Runner(), Browser()
    style = "<!doctype html><style>body { margin: 0; font: 16px/20px sans-serif } p { margin: 0 }</style>"
    with ThreadPoolExecutor(1) as thread:
        yield lambda html: thread.submit(runner.run, view(browser, style + html)).result().layout
        thread.submit(runner.run, browser.__aexit__()).result()
        thread.submit(runner.close).result()
