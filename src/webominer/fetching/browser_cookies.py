"""Sharing cookies between our HTTP client, which receives them, and Chromium, whose scripts read and set them."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from http.cookies import Morsel
from typing import TYPE_CHECKING

from webominer.fetching.messages import Cookie

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

_PAIR = re.compile(r"(?:^|; )([\w!#$%&'*+.^`|~:-]+)=([^;]*)", re.ASCII)


class SharedCookies:
    def __init__(self, context: BrowserContext, received: Callable[[], Iterable[Cookie]]) -> None:
        self._context = context
        self._received = received
        self._shared: set[Cookie] = set()
        self._sent_by_client: set[tuple[str, str]] = set()
        self._lock = asyncio.Lock()

    async def update_browser(self) -> None:
        """Give Chromium the cookies that have been set, changed or removed since the last call."""
        from playwright.async_api import Error

        async with self._lock:
            current = set(self._received())
            for old in self._shared - current:
                await self._context.clear_cookies(name=old.name, domain=old.domain, path=old.path)
            for new in current - self._shared:
                if not new.domain.startswith("."):
                    self._sent_by_client.add((new.name, new.value))
                with suppress(Error):  # one that Chromium would have refused from the server too
                    await self._context.add_cookies(
                        [
                            {
                                "name": new.name,
                                "value": new.value,
                                "domain": new.domain,
                                "path": new.path,
                                "secure": new.secure,
                                "httpOnly": new.http_only,
                            }
                        ]
                    )
            self._shared = current

    def from_browser(self, header: str) -> dict[str, str]:
        """The cookies in Chromium's Cookie header that the client lacks: scripts' own, and a whole domain's."""
        pairs = (pair for pair in _PAIR.findall(header) if pair not in self._sent_by_client)
        return {name: value for name, value in pairs if not Morsel().isReservedKey(name)}
