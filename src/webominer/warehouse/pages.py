"""Storing a mined page: its fetch, its offers and their sightings, and its other tuples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from webominer.model import Page, Product
from webominer.warehouse import history
from webominer.warehouse.links import digest
from webominer.warehouse.lists import note_listed
from webominer.warehouse.offers import identify
from webominer.warehouse.runs import Run
from webominer.warehouse.schema.fetches import fetches
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.shops import Shop, lock_shop
from webominer.warehouse.suspicion import LOW_CONFIDENCE, MIN_CONFIDENCE
from webominer.warehouse.timeline import Sighting
from webominer.warehouse.tuples import store_tuples

CATEGORY_SEPARATOR = " > "


@dataclass(frozen=True, slots=True)
class Capture:
    """One reading of one address. Address, time and `digest` (of the bytes) together identify it.

    `list_url` is the first page of the list that this page belongs to. Only a crawl knows it.
    """

    url: str
    at: datetime
    digest: str = ""
    list_url: str | None = None
    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True, slots=True)
class StoredPage:
    fetch_id: int
    offer_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Fetch:
    id: int
    fetched_at: datetime
    digest: str
    kind: str
    next_page: str | None
    etag: str | None
    last_modified: str | None
    repeats_id: int | None


def store_page(connection: Connection, run: Run, capture: Capture, page: Page) -> StoredPage:
    """Only the products of a product list or a product's page become offers; stray teasers do not."""
    lock_shop(connection, run.shop.id)
    replaced = forget_capture(connection, run.shop, capture)
    fetch_id = add_fetch(connection, run, capture, page.kind, next_page=page.next_page)
    products = page.products if page.kind in ("product_list", "product") else ()
    detail = page.kind == "product"
    categories = dict.fromkeys((product.name for product in products), _category(page))
    found = identify(connection, run.shop.id, products, capture.at, categories, detail=detail)
    seen = sightings_at(run, fetch_id, capture.at, found, replaced)
    history.record(connection, seen, also_rebuild=replaced)
    if capture.list_url and not detail:
        note_listed(connection, run.shop.id, run.id, capture.list_url, found)
    store_tuples(connection, run.shop.id, page, capture.url, capture.at)
    return StoredPage(fetch_id, tuple(found))


def confirm_page(connection: Connection, run: Run, capture: Capture) -> StoredPage | None:
    """Store a 304: what the address last showed is seen again. None when nothing of it is stored."""
    lock_shop(connection, run.shop.id)
    if not (last := last_fetch(connection, run.shop, capture.url)):
        return None
    before = history.sightings_where(connection, sightings.c.fetch_id == last.id)
    fetch_id = last.id
    if capture.at > last.fetched_at:
        etag, modified = capture.etag or last.etag, capture.last_modified or last.last_modified
        capture = replace(capture, digest=last.digest, etag=etag, last_modified=modified)
        original = last.repeats_id or last.id
        fetch_id = add_fetch(connection, run, capture, last.kind, next_page=last.next_page, repeats_id=original)
        again = [replace(seen, run_id=run.id, fetch_id=fetch_id, seen_at=capture.at, held=None) for seen in before]
        history.record(connection, again)
    offer_ids = tuple(seen.offer_id for seen in before)
    if capture.list_url and last.kind == "product_list":
        note_listed(connection, run.shop.id, run.id, capture.list_url, offer_ids)
    return StoredPage(fetch_id, offer_ids)


def _of_address(shop: Shop, url: str) -> ColumnElement[bool]:
    return (fetches.c.shop_id == shop.id) & (fetches.c.url_key == digest(url))


def last_fetch(connection: Connection, shop: Shop, url: str) -> Fetch | None:
    """The newest stored reading of an address, whose validators make a request conditional."""
    query = select(*fetches.c[tuple(Fetch.__dataclass_fields__)]).where(_of_address(shop, url))
    row = connection.execute(query.order_by(fetches.c.fetched_at.desc(), fetches.c.id.desc()).limit(1)).first()
    return Fetch(*row) if row else None


def _same_capture(shop: Shop, capture: Capture) -> ColumnElement[bool]:
    return _of_address(shop, capture.url) & (fetches.c.fetched_at == capture.at) & (fetches.c.digest == capture.digest)


def forget_capture(connection: Connection, shop: Shop, capture: Capture) -> dict[int, Sighting]:
    """Delete an earlier mining of the same capture, and return its sightings by offer. Rebuild those offers."""
    if not (fetch_id := connection.scalar(select(fetches.c.id).where(_same_capture(shop, capture)))):
        return {}
    before = history.sightings_where(connection, sightings.c.fetch_id == fetch_id)
    connection.execute(update(fetches).where(fetches.c.repeats_id == fetch_id).values(repeats_id=None))
    connection.execute(delete(fetches).where(fetches.c.id == fetch_id))
    return {seen.offer_id: seen for seen in before}


def add_fetch(
    connection: Connection,
    run: Run,
    capture: Capture,
    kind: str,
    *,
    next_page: str | None = None,
    repeats_id: int | None = None,
) -> int:
    row = {
        "shop_id": run.shop.id,
        "run_id": run.id,
        "url": capture.url,
        "url_key": digest(capture.url),
        "fetched_at": capture.at,
        "digest": capture.digest,
        "kind": kind,
        "next_page": next_page,
        "etag": capture.etag,
        "last_modified": capture.last_modified,
        "repeats_id": repeats_id,
    }
    return int(connection.execute(insert(fetches).returning(fetches.c.id), row).scalar_one())


def sightings_at(
    run: Run, fetch_id: int, at: datetime, found: Mapping[int, Product], replaced: Mapping[int, Sighting]
) -> list[Sighting]:
    """The user's ruling on a `replaced` sighting carries over when the price is the same."""
    seen = []
    for id, item in found.items():
        doubt = LOW_CONFIDENCE if item.confidence is not None and item.confidence < MIN_CONFIDENCE else None
        ruling = replaced[id].ruling if id in replaced and replaced[id].price == item.price else None
        prices = (item.price, item.regular_price, item.availability)
        seen.append(Sighting(id, run.id, fetch_id, at, *prices, doubt=doubt, ruling=ruling))
    return seen


def _category(page: Page) -> str | None:
    """The breadcrumbs, which on a product's page may end with the product itself; else a list's heading."""
    if page.kind == "product_list":
        return CATEGORY_SEPARATOR.join(page.breadcrumbs) or page.heading
    names = {product.name for product in page.products} | {page.heading}
    return CATEGORY_SEPARATOR.join(crumb for crumb in page.breadcrumbs if crumb not in names) or None
