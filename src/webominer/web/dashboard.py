"""What a running dashboard holds, and how a route gets it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from webominer.api.connections import Warehouse
from webominer.api.crawl_queue import CrawlQueue
from webominer.api.discovery import Candidate, Wanted
from webominer.web.access import Access
from webominer.web.previews import Drafts


@dataclass(frozen=True, slots=True)
class Dashboard:
    """`notify` are the Apprise addresses of a watch that names none."""

    warehouse: Warehouse
    access: Access
    crawls: CrawlQueue
    notify: tuple[str, ...] = ()
    searxng: str | None = None
    discoveries: dict[str, tuple[Wanted, list[Candidate]]] = field(default_factory=dict)  # the latest, by their ids
    undos: dict[str, Callable[[], object]] = field(default_factory=dict)
    drafts: Drafts = field(default_factory=Drafts)


async def _of_request(request: Request) -> Dashboard:
    dashboard: Dashboard = request.app.state.dashboard
    return dashboard


Board = Annotated[Dashboard, Depends(_of_request)]
