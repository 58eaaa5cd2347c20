"""Starting, following and stopping crawls."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field

from webominer.api.crawl_queue import Crawl
from webominer.model import UsageError
from webominer.web.api.shapes import Body, Items, within
from webominer.web.api.shops import Interval
from webominer.web.dashboard import Board
from webominer.web.parameters import Blank, Id, Paging

router = APIRouter(prefix="/crawls", tags=["Crawls"])


class NewCrawl(Body):
    url: str | None = Field(None, description="A shop's address, or that of a list in it.")
    shop_id: Id | None = Field(None, description="In place of url, to crawl a known shop again.")
    every: Interval = None
    delay: Annotated[float | None, Blank] = Field(None, description="Seconds between requests.")
    max_pages: Annotated[int | None, Blank] = None
    details: bool | None = Field(None, description="Also read each new or changed product's own page.")


@router.get("")
def list_crawls(board: Board, window: Paging) -> Items[Crawl]:
    """This dashboard's running and recent crawls with their progress, the newest first."""
    return within(window, board.crawls.all())


@router.post("", status_code=202)
def start_crawl(board: Board, body: NewCrawl) -> Crawl:
    """Begin a crawl. Its address and settings are kept for the shop's later crawls; null clears one."""
    if bool(body.url) == bool(body.shop_id):
        raise UsageError("Say what to crawl with either url or shop_id.")
    settings = body.model_dump(exclude={"url", "shop_id"}, exclude_unset=True)
    return board.crawls.start_shop(body.shop_id or body.url or "", settings)


@router.post("/{id}/stop")
def stop_crawl(board: Board, id: int) -> Crawl:
    """End a crawl, and keep what it has stored."""
    if crawl := board.crawls.stop(id):
        return crawl
    raise HTTPException(404, f"There is no crawl {id}; the dashboard may have been restarted since.")
