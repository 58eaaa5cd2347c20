"""Storing a mined page: its fetch, its offers and their sightings, and its other tuples."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, select

from webominer.model import Capture, Page, Product
from webominer.values.links import digest
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import LOW_CONFIDENCE, MIN_CONFIDENCE
from webominer.warehouse.history.timeline import Sighting, history_values
from webominer.warehouse.offers.lists import note_listed
from webominer.warehouse.offers.storing import identify
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.runs.tuples import store_tuples
from webominer.warehouse.schema.history import fetches, sightings
from webominer.warehouse.schema.shops import runs
from webominer.warehouse.shops import Shop, lock_shop

CATEGORY_SEPARATOR = " > "
_FETCH_OF_CAPTURE = select(fetches.c.id).where(
    *(column == bindparam(column.name) for column in fetches.c["shop_id", "url_key", "fetched_at", "digest"])
)

_UNFINISHED_LOAD_OF_CAPTURE = (
    _FETCH_OF_CAPTURE.with_only_columns(runs.c.id, runs.c.started_at)
    .join_from(fetches, runs)
    .where(runs.c.kind == "load", runs.c.status.in_(("running", "limited")))
)


def store_page(connection: Connection, run: Run, capture: Capture, page: Page) -> int:
    """Store a page and return its fetch's id. Only a product list's or an item page's own products become offers."""
    lock_shop(connection, run.shop.id)
    replaced = forget_capture(connection, run.shop, capture)
    fetch_id = add_fetch(connection, run, capture, page.kind)
    products = page.products if page.kind in ("product_list", "product") else ()
    detail = page.kind == "product"
    categories = dict.fromkeys((product.name for product in products), _category(page))
    found = identify(connection, run.shop.id, products, capture.at, categories, detail=detail, run_id=run.id)
    if capture.list_url and not detail:
        found = note_listed(connection, run.shop.id, run.id, capture.list_url, found)
    seen = sightings_at(run, fetch_id, capture.at, found, replaced)
    corrected = history.supersede(connection, seen, run.id, capture.at) if run.kind == "crawl" else set()
    history.record(connection, seen, also_rebuild=corrected | replaced.keys())
    store_tuples(connection, run.shop.id, page, capture.url, capture.at)
    return fetch_id


def _identity(shop: Shop, capture: Capture) -> dict[str, object]:
    return {"shop_id": shop.id, "url_key": digest(capture.url), "fetched_at": capture.at, "digest": capture.digest}


def unfinished_load_of(connection: Connection, shop: Shop, capture: Capture) -> Run | None:
    """The load that stored this capture, if that has not come to its end."""
    row = connection.execute(_UNFINISHED_LOAD_OF_CAPTURE, _identity(shop, capture)).first()
    return Run(row.id, shop, "load", row.started_at, resumed=True) if row else None


def forget_capture(connection: Connection, shop: Shop, capture: Capture) -> dict[int, Sighting]:
    """Delete an earlier mining of the same capture, and return its sightings by offer. Rebuild those offers."""
    if not (fetch_id := connection.scalar(_FETCH_OF_CAPTURE, _identity(shop, capture))):
        return {}
    before = history.sightings_where(connection, sightings.c.fetch_id == fetch_id)
    connection.execute(delete(fetches).where(fetches.c.id == fetch_id))
    return {seen.offer_id: seen for seen in before}


def add_fetch(connection: Connection, run: Run, capture: Capture, kind: str) -> int:
    row = _identity(run.shop, capture) | {"run_id": run.id, "url": capture.url, "kind": kind}
    return int(connection.execute(insert(fetches).returning(fetches.c.id), row).scalar_one())


def sightings_at(
    run: Run, fetch_id: int, at: datetime, found: Mapping[int, Product], replaced: Mapping[int, Sighting]
) -> list[Sighting]:
    """A sighting for each offer found. The user's ruling on a `replaced` one carries over if the price is the same."""
    seen = []
    for id, item in found.items():
        doubt = LOW_CONFIDENCE if item.confidence is not None and item.confidence < MIN_CONFIDENCE else None
        ruling = replaced[id].ruling if id in replaced and replaced[id].price == item.price else None
        seen.append(Sighting(id, run.id, fetch_id, at, **history_values(item), doubt=doubt, ruling=ruling))
    return seen


def _category(page: Page) -> str | None:
    """The breadcrumbs, which on a product's page may end with the product itself; else a list's heading."""
    if page.kind == "product_list":
        return CATEGORY_SEPARATOR.join(page.breadcrumbs) or page.heading
    names = {product.name for product in page.products} | {page.heading}
    return CATEGORY_SEPARATOR.join(crumb for crumb in page.breadcrumbs if crumb not in names) or None
