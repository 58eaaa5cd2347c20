"""Previewing an address, and correcting the wrapper that reads its page."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from webominer.api.shops import declare_shop
from webominer.api.wrappers import save_wrapper
from webominer.crawler.preview import preview
from webominer.model import Column, Product, UsageError
from webominer.model.page import PageKind
from webominer.web.api.shapes import Body
from webominer.web.dashboard import Board
from webominer.web.previews import Draft
from webominer.wrappers import Wrapper
from webominer.wrappers.corrections import point_at
from webominer.wrappers.editing import drop, rename

router = APIRouter(prefix="/previews", tags=["Previews"])


class NewPreview(Body):
    url: str


class Example(Body):
    node: int = Field(description="The data-node of the value's element, as /previews/{id}/page shows it.")
    column: str
    value: str


class Rename(Body):
    column: str
    name: str


class Drop(Body):
    column: str


class IsShop(Body):
    is_shop: bool


@dataclass(frozen=True, slots=True)
class ShownPreview:
    """`url` is the page that is shown: `address` itself, or the first list found from it.

    `products` are what would be stored as offers. `columns` and `rows` are the wrapper's table, if it has a `pattern`.
    `is_shop` is the user's word, if any; `priced` says what priced records were taken for when not for goods.
    """

    id: str
    address: str
    url: str | None
    shop: str
    title: str | None
    kind: PageKind
    products: tuple[Product, ...]
    pattern: str | None
    columns: tuple[Column, ...]
    rows: list[dict[str, Any]]
    next_page: str | None
    warnings: tuple[str, ...]
    can_undo: bool
    saved: bool
    is_shop: bool | None = None
    priced: str | None = None


def shown(draft: Draft) -> ShownPreview:
    current = draft.current
    page, outcome = current.page, current.outcome
    table = outcome.reading.record_set(outcome.wrapper) if outcome else None
    return ShownPreview(
        id=draft.id,
        address=current.address,
        url=page.url,
        shop=current.shop,
        title=page.heading or page.title,
        kind=page.kind,
        products=page.products,
        pattern=outcome.wrapper.pattern if outcome else None,
        columns=table.columns if table else (),
        rows=[dict(row) for row in table.rows] if table else [],
        next_page=page.next_page,
        warnings=page.warnings,
        can_undo=len(draft.versions) > 1,
        saved=draft.saved is current,
        is_shop=current.is_shop,
        priced=current.findings.priced or None,
    )


def _wrapper(draft: Draft) -> Wrapper:
    if not draft.current.wrapper:
        raise UsageError("No list has been found on this page; click a value in one, to give an example.")
    return draft.current.wrapper


def _advanced(draft: Draft, wrapper: Wrapper) -> ShownPreview:
    draft.advance(draft.current.read_by(wrapper))
    return shown(draft)


@router.post("", status_code=201)
def add_preview(board: Board, body: NewPreview) -> ShownPreview:
    """Fetch an address, and say what a crawl would mine there. Nothing is stored."""
    return shown(board.drafts.add(preview(board.warehouse, body.url, allow_private=board.access.is_local)))


@router.get("/{id}")
def get_preview(board: Board, id: str) -> ShownPreview:
    """A recent preview, with the edits made so far."""
    return shown(board.drafts.get(id))


@router.post("/{id}/example")
def give_example(board: Board, id: str, body: Example) -> ShownPreview:
    """Make a value of the page the example of a column."""
    with (draft := board.drafts.get(id)).lock:
        wrapper = point_at(draft.current.wrapper, draft.current.document, body.node, body.column, body.value)
        return _advanced(draft, wrapper)


@router.post("/{id}/rename")
def rename_column(board: Board, id: str, body: Rename) -> ShownPreview:
    """Rename a column. Named as a product field, such as price, it supplies that field."""
    with (draft := board.drafts.get(id)).lock:
        return _advanced(draft, rename(_wrapper(draft), body.column, body.name, draft.current.document))


@router.post("/{id}/drop")
def drop_column(board: Board, id: str, body: Drop) -> ShownPreview:
    """Leave a column out."""
    with (draft := board.drafts.get(id)).lock:
        return _advanced(draft, drop(_wrapper(draft), body.column))


@router.post("/{id}/is-shop")
def set_is_shop(board: Board, id: str, body: IsShop) -> ShownPreview:
    """Say whether the site sells goods. One that does not has its lists stored as records, and never as offers."""
    with (draft := board.drafts.get(id)).lock:
        declare_shop(board.warehouse, draft.current.address, body.is_shop)
        draft.versions = [draft.current.as_shop(body.is_shop)]
        return shown(draft)


@router.post("/{id}/undo")
def undo_edit(board: Board, id: str) -> ShownPreview:
    """Take back the last edit."""
    with (draft := board.drafts.get(id)).lock:
        draft.versions = draft.versions[:-1] or draft.versions
        return shown(draft)


@router.post("/{id}/save")
def save(board: Board, id: str) -> ShownPreview:
    """Keep the wrapper for the site's later crawls."""
    with (draft := board.drafts.get(id)).lock:
        save_wrapper(board.warehouse, draft.current.address, _wrapper(draft), start=draft.current.address)
        draft.saved = draft.current
        return shown(draft)
