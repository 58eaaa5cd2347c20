"""The queues of held prices and doubtful matches, and the rulings on them."""

from fastapi import APIRouter, BackgroundTasks, Response

from webominer.api import review
from webominer.api.review import HeldPrice, Ruling
from webominer.search.review import Pair
from webominer.web.api.shapes import Body, Items, within
from webominer.web.api.undos import offer_undo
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
def settle_price(board: Board, body: PriceRuling, afterwards: BackgroundTasks, response: Response) -> None:
    """Let a held price into the history, or keep it out. 409 if it was ruled otherwise already."""
    ruling: Ruling = "accepted" if body.accept else "rejected"
    review.settle_prices(board.warehouse, ruling, [body.id], overrule=False)
    offer_undo(board, response, lambda: review.undo_price_rulings(board.warehouse, [body.id], ruling))
    raise_alerts(board, afterwards)


@router.get("/doubtful-matches")
def list_doubtful_matches(board: Board, window: Paging) -> Items[Pair]:
    """Pairs of offers that may or may not be one product, the least certain first."""
    return Items(*review.list_doubtful_matches(board.warehouse, window.limit, window.offset))


@router.post("/doubtful-matches/settle", status_code=204)
def settle_match(board: Board, body: MatchRuling, response: Response) -> None:
    """Say that two offers are, or are not, one product. 409 if that contradicts earlier rulings."""
    id = review.settle_match(board.warehouse, body.offer_id, body.other_id, same=body.same)
    offer_undo(board, response, lambda: review.undo_match_rulings(board.warehouse, [id]))


@router.get("/price-rulings")
def list_price_rulings(board: Board, window: Paging) -> Items[HeldPrice]:
    """The held prices that were accepted or rejected, the newest first."""
    return within(window, review.list_decided_prices(board.warehouse))


@router.delete("/price-rulings/{id}", status_code=204)
def undo_price_ruling(board: Board, id: int, ruling: Ruling | None = None) -> None:
    """Take back the ruling on a held price; with `ruling`, only if it is still that one."""
    review.undo_price_rulings(board.warehouse, [id], ruling)


@router.get("/match-rulings")
def list_match_rulings(board: Board, window: Paging) -> Items[Pair]:
    """The pairs of offers that were ruled on, the newest first. Those of one merge or split share a `ruling_id`."""
    return within(window, review.list_decided_matches(board.warehouse)[::-1])


@router.delete("/match-rulings/{id}", status_code=204)
def undo_match_ruling(board: Board, id: int) -> None:
    """Take back an answer, a merge or a split."""
    review.undo_match_rulings(board.warehouse, [id])
