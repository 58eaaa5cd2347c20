"""Taking back a removal or a ruling, and signing out."""

from collections.abc import Callable

from fastapi import APIRouter, HTTPException, Request, Response

from webominer.web.access import cookie_name
from webominer.web.dashboard import Board, Dashboard, remember

router = APIRouter(tags=["Session"])
_KEPT = 100


def offer_undo(board: Dashboard, response: Response, undo: Callable[[], object]) -> None:
    """Name, in the answer's `Undo` header, an address that takes this request back."""
    response.headers["Undo"] = f"/api/v1/undos/{remember(board.undos, undo, _KEPT)}"


@router.post("/undos/{id}", status_code=204)
def undo_request(board: Board, id: str) -> None:
    """Take back a recent removal or ruling, by the address in its answer's `Undo` header."""
    if not (undo := board.undos.pop(id, None)):
        raise HTTPException(404, "That can no longer be undone, or has been already.")
    undo()


@router.post("/sign-out", status_code=204)
def sign_out(request: Request, response: Response) -> None:
    """Have this browser forget the token."""
    response.delete_cookie(cookie_name(request), httponly=True)
