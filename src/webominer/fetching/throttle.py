"""Throttling: one request at a time to each host, with a pause between them."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from webominer.fetching.messages import Response


class Throttle:
    """One host's pace. Shops that share a host share its throttle."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._last_answer = -math.inf
        self._held_until = -math.inf

    @asynccontextmanager
    async def turn(self, delay: float) -> AsyncIterator[None]:
        """Wait for the next turn. `delay` counts from the last answer's end, so a slow server is asked less often."""
        async with self._lock:
            while (wait := max(self._last_answer + delay, self._held_until) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                self._last_answer = time.monotonic()

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + seconds)


def retry_after(response: Response) -> float:
    """The seconds that Retry-After asks for, as a number or as a date (RFC 9110, 10.2.3); else 0."""
    value = response.headers.get("retry-after", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    moment = _http_date(value)
    # Against the server's own clock, which may differ from ours.
    sent = _http_date(response.headers.get("date", "")) or datetime.now(UTC)
    return max(0, (moment - sent).total_seconds()) if moment else 0


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
