"""What a crawl tells its caller, while it runs and when it has ended."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from webominer.warehouse.runs.audits import Audit
from webominer.warehouse.runs.lifecycle import Outcome, RunSummary


@dataclass(frozen=True, slots=True)
class Progress:
    """The counts so far, sent after each page. `url` is that page."""

    shop: str
    url: str
    pages: int
    products: int
    errors: int


@dataclass(frozen=True, slots=True)
class SiteReport:
    """The summary of one site's crawl. `errors` counts lost pages by cause, and `message` says why it ended early."""

    shop: str
    status: Outcome
    pages: int = 0
    lists: int = 0
    offers: int = 0
    new: int = 0
    changed: int = 0
    gone: int = 0
    held: int = 0
    errors: Mapping[str, int] = field(default_factory=dict)
    message: str | None = None
    warnings: tuple[str, ...] = ()
    resumed: bool = False
    run: RunSummary | None = field(default=None, repr=False, compare=False)
    audit: Audit = field(default_factory=Audit)

    @property
    def failed(self) -> bool:
        return self.status in ("blocked", "failed")


@dataclass(frozen=True, slots=True)
class CrawlReport:
    """The summaries of a crawl's sites. `messages` come from what follows the crawl, such as alerts."""

    sites: tuple[SiteReport, ...]
    messages: tuple[str, ...] = ()
