"""Storing a mined page: its fetch, its offers and their sightings, and its other tuples."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, exists, select

from webominer.model import Capture, Page, Product
from webominer.values.links import digest
from webominer.warehouse.database.batches import insert_numbered
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.corrections import correct, earlier_reading
from webominer.warehouse.history.timeline import Sighting, history_values
from webominer.warehouse.offers.draft import Source
from webominer.warehouse.offers.lists import note_listed
from webominer.warehouse.offers.storing import known_offers, overlooked, store_offers
from webominer.warehouse.offers.variants import Item, items_among
from webominer.warehouse.products.shelves import store_shelf
from webominer.warehouse.runs.lifecycle import Run, last_finished_crawl
from webominer.warehouse.runs.tuples import store_tuples
from webominer.warehouse.runs.unchanged import cards_digest, confirm_offers, unchanged_since
from webominer.warehouse.schema.history import fetches
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import runs
from webominer.warehouse.shops import Shop, lock_shop

CATEGORY_SEPARATOR = " > "
_OF_CAPTURE = [column == bindparam(column.name) for column in fetches.c["shop_id", "url_key", "fetched_at", "digest"]]
_FETCH_OF_CAPTURE = Prepared(select(fetches.c.id).where(*_OF_CAPTURE))
_READ_BY_OTHER_RUN = Prepared(
    select(
        exists().where(
            fetches.c.shop_id == bindparam("shop"),
            fetches.c.url_key == bindparam("key"),
            fetches.c.run_id != bindparam("run"),
        )
    )
)
_UNFINISHED_LOAD_OF_CAPTURE = Prepared(
    select(runs.c.id, runs.c.started_at)
    .join_from(fetches, runs)
    .where(*_OF_CAPTURE, runs.c.kind == "load", (runs.c.status == "running") | (runs.c.status == "limited"))
)


def store_page(connection: Connection, run: Run, capture: Capture, page: Page, misread: Sequence[Product] = ()) -> int:
    """Store a page and return its fetch's id. Only a product list's or an item page's own products become offers.

    `misread` is what the page's wrapper read on it before it was corrected.
    """
    lock_shop(connection, run.shop.id)
    cards = cards_digest(capture, page.products) if page.kind == "product_list" else None
    if cards and not misread and (last := unchanged_since(connection, run.shop.id, capture, cards)):
        fetch_id = add_fetch(connection, run, capture, page.kind, last[1])
        confirm_offers(connection, run.shop.id, run.id, capture, last[0], fetch_id)
    else:
        fetch_id = _store_products(connection, run, capture, page, misread, cards)
    store_tuples(connection, run.shop.id, page, capture.url, capture.at)
    return fetch_id


def _store_products(
    connection: Connection, run: Run, capture: Capture, page: Page, misread: Sequence[Product], cards: str | None
) -> int:
    shop_id, detail = run.shop.id, page.kind == "product"
    products = page.products if detail or page.kind == "product_list" else ()
    categories = dict.fromkeys((product.name for product in products), _category(page))
    fetched = capture.url if detail and run.kind == "crawl" else None
    source = Source(shop_id, capture.at, categories, detail, run.id, fetched, capture.asked_url if detail else None)
    same_bytes = earlier_reading(connection, shop_id, capture) if products else {}
    before: Mapping[int, Product | Sighting] = (
        known_offers(connection, source, misread) if misread and not same_bytes else same_bytes
    )
    replaced = forget_capture(connection, run.shop, capture)

    found = store_offers(connection, replace(source, read_before=before.keys()), *_items(page, products))
    if same_bytes or misread:
        found.quiet |= overlooked(found, () if same_bytes else misread)
    is_new_variant = detail and len(found.created) < len(found.offers)
    if found.created and not is_new_variant and _is_newly_reached(connection, run, capture):
        found.quiet |= found.created
    if capture.list_url and not detail:
        found.offers = note_listed(connection, shop_id, run.id, capture.list_url, found.offers)
    corrected = correct(connection, shop_id, capture, page.kind, before, found.offers, by_user=bool(misread))
    fetch_id = add_fetch(connection, run, capture, page.kind, cards and f"{cards} {len(found.offers)}")
    seen = sightings_at(run, fetch_id, capture.at, found.offers, replaced, found.quiet | corrected)
    known = [each for each in seen if each.offer_id not in found.created]
    disputed = history.supersede(connection, known, run.id, capture.at) if run.kind == "crawl" else set()
    seen += [Sighting(id, run.id, fetch_id, capture.at, gone=True) for id in sorted(found.gone)]
    history.record(connection, seen, begun=found.begun, also_rebuild=disputed | corrected | replaced.keys())
    if not detail:
        _drop_misread(connection, run, fetch_id, capture.at, before.keys() - found.offers.keys(), len(found.offers))
    if detail and products:
        store_shelf(connection, shop_id, fetch_id, capture.url, capture.at, page)
    return fetch_id


def _items(page: Page, products: Sequence[Product]) -> tuple[list[Product], list[Item]]:
    if page.kind == "product" and products and page.variants:
        return [], [Item.of(products[0], page.variants, complete=True)]
    return items_among(products)


def _is_newly_reached(connection: Connection, run: Run, capture: Capture) -> bool:
    """Whether only the crawl is new to this page: no crawl has read it, and none with these settings has finished.

    What it shows was then probably there before, and is no news.
    """
    if run.kind != "crawl" or last_finished_crawl(connection, run, same_scope=True):
        return False
    return not _READ_BY_OTHER_RUN.scalar(connection, shop=run.shop.id, key=digest(capture.url), run=run.id)


def _drop_misread(
    connection: Connection, run: Run, fetch_id: int, at: datetime, lost: Collection[int], found: int
) -> None:
    """End, as no news, the few offers that a list gave only while it was misread: a banner taken for a card."""
    if 0 < len(lost) < found:
        simple = (offers.c.id.in_(lost), offers.c.item_key.is_(None), offers.c.last_seen < run.started_at)
        ids = connection.scalars(select(offers.c.id).where(*simple, offers.c.gone_at.is_(None))).all()
        history.record(connection, [Sighting(id, run.id, fetch_id, at, gone=True, quiet=True) for id in ids])


def _identity(shop: Shop, capture: Capture) -> dict[str, object]:
    return {"shop_id": shop.id, "url_key": digest(capture.url), "fetched_at": capture.at, "digest": capture.digest}


def unfinished_load_of(connection: Connection, shop: Shop, capture: Capture) -> Run | None:
    """The load that stored this capture, if that has not come to its end."""
    rows = _UNFINISHED_LOAD_OF_CAPTURE.run(connection, **_identity(shop, capture))
    return Run(rows[0].id, shop, "load", rows[0].started_at, resumed=True) if rows else None


def forget_capture(connection: Connection, shop: Shop, capture: Capture) -> dict[int, Sighting]:
    """Delete an earlier mining of the same capture, and return its sightings by offer. Rebuild those offers."""
    if not (fetch_id := _FETCH_OF_CAPTURE.scalar(connection, **_identity(shop, capture))):
        return {}
    before = history.sightings_of_fetch(connection, fetch_id)
    connection.execute(delete(fetches).where(fetches.c.id == fetch_id))
    return {seen.offer_id: seen for seen in before}


def add_fetch(connection: Connection, run: Run, capture: Capture, kind: str, cards: str | None = None) -> int:
    row = _identity(run.shop, capture) | {"run_id": run.id, "kind": kind, "cards": cards}
    return insert_numbered(connection, fetches, {"url": [capture.url]}, row)[0]


def sightings_at(
    run: Run,
    fetch_id: int,
    at: datetime,
    found: Mapping[int, Product],
    replaced: Mapping[int, Sighting],
    quiet: Collection[int] = (),
) -> list[Sighting]:
    """A sighting for each offer found. The user's ruling on a `replaced` one carries over if the price is the same."""
    seen = []
    for id, item in found.items():
        before = replaced.get(id)
        ruling = before.ruling if before and before.price == item.price else None
        is_quiet = id in quiet or (before and before.quiet)
        read = {**history_values(item), "confidence": item.confidence}
        seen.append(Sighting(id, run.id, fetch_id, at, **read, ruling=ruling, quiet=is_quiet or None))
    return seen


def _category(page: Page) -> str | None:
    """The breadcrumbs, which on a product's page may end with the product itself; else a list's heading."""
    if page.kind == "product_list":
        return CATEGORY_SEPARATOR.join(page.breadcrumbs) or page.heading
    names = {product.name for product in page.products} | {page.heading}
    return CATEGORY_SEPARATOR.join(crumb for crumb in page.breadcrumbs if crumb not in names) or None
