"""The system's Chromium."""

import pytest

from webominer.fetching.browser import QUIET_FLAGS, BrowserError, find_chromium


@pytest.fixture(scope="session")
def chromium():
    """Chromium's path. A test that renders through the product only has to ask for this fixture."""
    try:
        return find_chromium()
    except BrowserError as error:
        from tests.support.command import missing  # pytest must be the first to import a plugin

        missing(str(error))


@pytest.fixture(scope="module")
def browser(chromium):
    """A Playwright browser for the test itself to drive, which can reach loopback and nothing else."""
    from playwright.sync_api import sync_playwright

    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=chromium, args=[*QUIET_FLAGS, only_loopback]) as launched,
    ):
        yield launched
