"""What a running dashboard holds, and how a route gets it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from webominer.api.connections import Warehouse
from webominer.api.crawl_queue import CrawlQueue
from webominer.api.discovery import Candidate, Wanted
from webominer.web.access import Access
from webominer.web.previews import Drafts

_Value = TypeVar("_Value")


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


def remember(recent: dict[str, _Value], value: _Value, most: int) -> str:
    """Keep a value under a new random id, which is returned, and drop all but the latest `most`."""
    recent[id := secrets.token_hex(8)] = value
    for old in list(recent)[:-most]:
        recent.pop(old, None)
    return id


async def _of_request(request: Request) -> Dashboard:
    dashboard: Dashboard = request.app.state.dashboard
    return dashboard


Board = Annotated[Dashboard, Depends(_of_request)]
