"""Finding more shops."""

from dataclasses import dataclass

from fastapi import APIRouter, HTTPException
from pydantic import Field

from webominer.api import discovery
from webominer.api.discovery import Candidate, Wanted
from webominer.api.shops import list_shops
from webominer.model import UsageError
from webominer.web.api.shapes import Body
from webominer.web.dashboard import Board, remember

router = APIRouter(prefix="/discoveries", tags=["Shops"])
_KEPT = 16


class NewDiscovery(Body):
    query: str = Field("", max_length=300, description="What the shops should sell.")
    addresses: str = Field("", description="Candidates, with white space between them.")
    searxng: str | None = Field(None, description="Your SearXNG server; refused where the dashboard has a token.")
    own: bool = Field(False, description="Look for sellers of the own shop's range.")
    delay: float = Field(1, ge=0, le=60, description="Seconds between requests to one host.")


class NewShop(Body):
    url: str


@dataclass(frozen=True, slots=True)
class Discovery:
    id: str
    candidates: list[Candidate]


@router.post("", status_code=201)
def discover_shops(board: Board, body: NewDiscovery) -> Discovery:
    """Read a few pages of each candidate, and rank the shops among them. Nothing is stored."""
    if body.searxng and not board.access.is_local:
        raise HTTPException(403, "A shared dashboard searches where its WEBOMINER_SEARXNG says; leave out searxng.")
    addresses = body.addresses.split()
    searxng = body.searxng or (None if addresses else board.searxng)
    if not (addresses or searxng) or len(addresses) > discovery.MOST_RESULTS:
        raise UsageError(f"Say where to look: give up to {discovery.MOST_RESULTS} addresses, or a SearXNG server.")
    own = next((shop.name for shop in list_shops(board.warehouse) if shop.own), None) if body.own else None
    if body.own and not own:
        raise UsageError("No shop is marked as yours; choose it under Position.")
    wanted = Wanted(body.query, own, addresses, searxng=searxng, delay=body.delay)
    found = discovery.discover(board.warehouse, wanted, allow_private=board.access.is_local)
    return Discovery(remember(board.discoveries, (wanted, found), _KEPT), found)


@router.post("/{id}/add", status_code=204)
def add_discovered_shop(board: Board, id: str, body: NewShop) -> None:
    """Put one of its shops under a daily schedule."""
    if body.url not in (each.url for each in board.discoveries.get(id, (None, ()))[1] if each.is_shop):
        raise HTTPException(404, "That shop is not among the results that are kept; search again.")
    discovery.add_shops(board.warehouse, [body.url])
