"""Shelves: the products that an item's page recommends, stored as links between offers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, exists, func, select

from webominer.model import Page
from webominer.warehouse.database.batches import batches, insert_rows
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.offers.identity import link_key
from webominer.warehouse.schema.history import fetches
from webominer.warehouse.schema.offers import offer_keys, offers
from webominer.warehouse.schema.shopping import shelf_links

_LONGEST_SHELF = 24
_MOST_SHELVES = 500  # of those that show one product
# What a shop shows on this share of its pages, it shows whatever the page is about. With fewer pages, none can tell.
_EVERYWHERE, _FEWEST_PAGES = 0.75, 3
_KEYS = select(offer_keys.c.key).join(offers).where(offers.c.product_id == bindparam("product_id"))
_PAGES = select(shelf_links.c.page_key).distinct().order_by("page_key").limit(_MOST_SHELVES)
# A product's own pages, those that show it, and those that it shows.
_LINKED_PAGES = (
    Prepared(_PAGES.where(shelf_links.c.page_key.in_(_KEYS))),
    Prepared(_PAGES.where(shelf_links.c.other_key.in_(_KEYS))),
    Prepared(select(shelf_links.c.other_key).where(shelf_links.c.page_key.in_(_KEYS))),
)


@dataclass(frozen=True, slots=True)
class Shelf:
    """The products of a page, and those of each link on its shelf. An item with variants is several products."""

    shop_id: int
    products: frozenset[int]
    links: tuple[frozenset[int], ...]

    @property
    def shown(self) -> frozenset[int]:
        return frozenset[int]().union(*self.links)


def store_shelf(connection: Connection, shop_id: int, fetch_id: int, url: str, at: datetime, page: Page) -> None:
    """Replace the stored shelf of an item's page, unless it comes from a later reading."""
    if not (page_key := link_key(shop_id, page.products[0].url or url)):
        return
    of_page = shelf_links.c.page_key == page_key
    if connection.scalar(
        select(exists().where(of_page, shelf_links.c.fetch_id == fetches.c.id, fetches.c.fetched_at > at))
    ):
        return
    connection.execute(delete(shelf_links).where(of_page))
    others = {link_key(shop_id, other.url) for other in page.related_products[:_LONGEST_SHELF]} - {None, page_key}
    row = {"page_key": page_key, "shop_id": shop_id, "fetch_id": fetch_id}
    insert_rows(connection, shelf_links, [{**row, "other_key": key} for key in others])


def shelves_with(connection: Connection, product_id: int) -> tuple[list[Shelf], dict[int, int]]:
    """The shelves of a product and of those linked with it, and on how many shelves each of their products stands.

    Links that their shop shows on nearly every page are left out.
    """
    pages = {page for query in _LINKED_PAGES for page in query.scalars(connection, product_id=product_id)}
    links = [
        row
        for some in batches(pages)
        for row in connection.execute(select(shelf_links).where(shelf_links.c.page_key.in_(some)))
    ]
    if not links:
        return [], {}
    by_shop = select(shelf_links.c.shop_id, func.count(shelf_links.c.page_key.distinct())).group_by("shop_id")
    shop_pages = dict(
        connection.execute(by_shop.where(shelf_links.c.shop_id.in_({row.shop_id for row in links}))).all()
    )
    shown = _times_shown(connection, pages | {row.other_key for row in links})
    products = _products_by_key(connection, pages | shown.keys())
    by_page = defaultdict(list)
    for row in links:
        count = shop_pages[row.shop_id]
        if count >= _FEWEST_PAGES and shown[row.other_key] <= _EVERYWHERE * (count - 1) and products[row.other_key]:
            by_page[row.shop_id, row.page_key].append(frozenset(products[row.other_key]))
    popularity: defaultdict[int, int] = defaultdict(int)
    for key, count in shown.items():
        for id in products[key]:
            popularity[id] += count
    return [Shelf(shop, frozenset(products[page]), tuple(own)) for (shop, page), own in by_page.items()], popularity


def _times_shown(connection: Connection, keys: Collection[str]) -> dict[str, int]:
    query = select(shelf_links.c.other_key, func.count()).group_by("other_key")
    return {
        key: count
        for some in batches(keys)
        for key, count in connection.execute(query.where(shelf_links.c.other_key.in_(some)))
    }


def _products_by_key(connection: Connection, keys: Iterable[str]) -> defaultdict[str, set[int]]:
    query = select(offer_keys.c.key, offers.c.product_id).join(offers).where(offers.c.product_id.is_not(None))
    found = defaultdict(set)
    for some in batches(keys):
        for key, id in connection.execute(query.where(offer_keys.c.key.in_(some))):
            found[key].add(id)
    return found
