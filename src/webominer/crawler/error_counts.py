"""The counts of a run's requests and errors, and the circuit breaker that ends it when a site blocks or is down."""

from collections import Counter
from dataclasses import dataclass

from webominer.crawler.visits import Visit
from webominer.warehouse.runs.lifecycle import Outcome

_REFUSALS = 3  # in a row: one forbidden page is only a page, but this many are a block
_BLOCKS = ("challenge", "rate limit")  # one of these is enough
_FAULTS = 10  # in a row: the site is down
_SERVER_FAULTS = ("unknown host", "connection refused", "connection lost", "timeout", "server error", "certificate")


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    message: str | None = None


class ErrorCounts:
    def __init__(self) -> None:
        self.requested = 0
        self.read = 0
        self.errors: Counter[str] = Counter()
        self.examples: dict[str, str] = {}
        self._refusals = self._faults = 0
        self._last_error: Visit | None = None
        self._optional_refusals = 0
        self.optional_refused: str | None = None  # why no more optional pages are asked for

    def count(self, visit: Visit) -> None:
        if visit.task.purpose == "sitemap" and visit.error != "rate limit":
            return  # it is no page, and most guesses at one are wrong
        if visit.task.purpose == "catalogue" and not visit.error:
            return  # its requests were counted one by one
        self.requested += 1
        if visit.task.optional and self._is_optional_refusal(visit):
            return
        if (visit.task.guessed or visit.task.purpose == "check") and visit.error in ("not found", "robots.txt"):
            return
        self.read += (not visit.error and visit.task.purpose != "form") or bool(visit.items)
        self._refusals = self._refusals + 1 if visit.error == "blocked" else 0
        self._faults = self._faults + 1 if visit.error in _SERVER_FAULTS else 0
        self._last_error = visit if visit.error else None
        if visit.error:
            self.errors[visit.error] += 1
            self.examples.setdefault(visit.error, visit.message or "")

    def count_audit(self, visit: Visit) -> None:
        """Count a request that only an audit needs. If it fails, the crawl has lost nothing."""
        self.requested += 1
        self.read += not visit.error
        self._is_optional_refusal(visit)

    def uncount_audit(self) -> None:
        """The crawl needs a page that the audit has read, and will count it as its own."""
        self.requested -= 1
        self.read -= 1

    def _is_optional_refusal(self, visit: Visit) -> bool:
        self._optional_refusals = self._optional_refusals + 1 if visit.error == "blocked" else 0
        if visit.error in _BLOCKS or self._optional_refusals >= _REFUSALS:
            self.optional_refused = visit.message
        return visit.error in ("blocked", *_BLOCKS)

    def count_lost_image(self, message: str) -> None:
        self.errors["image"] += 1
        self.examples.setdefault("image", message)

    def forced_ending(self) -> Ending | None:
        """Whether the latest visits mean that no more requests should be sent."""
        if not (visit := self._last_error):
            return None
        if visit.error in _BLOCKS or self._refusals >= _REFUSALS:
            return Ending("blocked", visit.message)
        if self._faults >= _FAULTS:
            return Ending("failed", f"{_FAULTS} pages in a row failed. {visit.message}")
        return None

    def natural_ending(self) -> Ending:
        """When there is nothing more to fetch."""
        if self.read or not self.errors:
            return Ending("finished")
        cause, message = next(iter(self.examples.items()))
        return Ending("blocked" if cause in ("blocked", "robots.txt") else "failed", message)
