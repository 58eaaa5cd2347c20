"""The queues of held prices and doubtful matches."""

from fastapi import APIRouter, BackgroundTasks

from webominer.api import review
from webominer.api.review import HeldPrice
from webominer.search.review import Pair
from webominer.web.api.shapes import Body, Items, within
from webominer.web.api.watches import raise_alerts
from webominer.web.dashboard import Board
from webominer.web.parameters import Id, Paging

router = APIRouter(tags=["Review"])


class PriceRuling(Body):
    id: Id
    accept: bool


class MatchRuling(Body):
    offer_id: Id
    other_id: Id
    same: bool


@router.get("/held-prices")
def list_held_prices(board: Board, window: Paging) -> Items[HeldPrice]:
    """The prices that wait in quarantine as likely misreadings, the newest first."""
    return within(window, review.list_held_prices(board.warehouse))


@router.post("/held-prices/settle", status_code=204)
def settle_price(board: Board, body: PriceRuling, afterwards: BackgroundTasks) -> None:
    """Let a held price into the history, or keep it out for good."""
    review.settle_prices(board.warehouse, "accepted" if body.accept else "rejected", [body.id])
    raise_alerts(board, afterwards)


@router.get("/doubtful-matches")
def list_doubtful_matches(board: Board, window: Paging) -> Items[Pair]:
    """Pairs of offers that may or may not be one product, the least certain first."""
    return Items(*review.list_doubtful_matches(board.warehouse, window.limit, window.offset))


@router.post("/doubtful-matches/settle", status_code=204)
def settle_match(board: Board, body: MatchRuling) -> None:
    """Say that two offers are, or are not, one product."""
    review.settle_match(board.warehouse, body.offer_id, body.other_id, same=body.same)
