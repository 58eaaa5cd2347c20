"""Searching for products, their history, and correcting a match. A `product` is an id, or words that find only it."""

from collections.abc import Collection, Iterable
from datetime import datetime

from webominer.api.connections import changing_products, reading_products
from webominer.model import UsageError
from webominer.reports.compare import Results, compare, find_product
from webominer.reports.history import ProductHistory, product_history
from webominer.reports.similar import Similar, similar
from webominer.search.corrections import existing_product, merge_products, split_offers
from webominer.search.query import Query
from webominer.warehouse import Warehouse
from webominer.warehouse.history.prices import StoredOffer, currencies, offers_by_id, offers_by_product
from webominer.warehouse.offers.merging import join_histories, part_histories, sole_offers
from webominer.warehouse.products.ranking import Sort


def search(
    warehouse: Warehouse, query: Query, sort: Sort = "relevance", limit: int | None = None, offset: int = 0
) -> Results:
    with reading_products(warehouse) as connection:
        return compare(connection, query, sort=sort, limit=limit, offset=offset)


def history(
    warehouse: Warehouse, product: int | str, currency: str | None = None, since: datetime | None = None
) -> ProductHistory:
    with reading_products(warehouse) as connection:
        return product_history(connection, find_product(connection, product), currency=currency, since=since)


def similar_products(warehouse: Warehouse, product: int | str, currency: str | None = None, limit: int = 6) -> Similar:
    with reading_products(warehouse) as connection:
        return similar(connection, find_product(connection, product), currency, limit)


def offers(warehouse: Warehouse, ids: Iterable[int]) -> dict[int, StoredOffer]:
    with warehouse.read() as connection:
        return offers_by_id(connection, ids)


def currencies_in_use(warehouse: Warehouse) -> list[str]:
    with warehouse.read() as connection:
        return currencies(connection)


def merge(warehouse: Warehouse, products: Iterable[int | str]) -> int:
    """Make one product of several, and return its id. Offers that followed each other at a shop get one history."""
    with changing_products(warehouse) as connection:
        ids = [find_product(connection, each) for each in products]
        strays = sole_offers(connection, ids)
        merged = merge_products(connection, ids)
        join_histories(connection, merged, strays)
        return merged


def split(warehouse: Warehouse, offer_ids: Collection[int], of_product: int | None = None) -> int:
    """Move offers to a new product for good, and return its id. With `of_product`, they must be that product's."""
    with changing_products(warehouse) as connection:
        if of_product is not None:
            id = existing_product(connection, of_product)
            if strangers := set(offer_ids) - {offer.id for offer in offers_by_product(connection, [id])[id]}:
                raise UsageError(f"Offer {min(strangers)} is not one of product {id}'s; look at the product again.")
        return split_offers(connection, part_histories(connection, offer_ids))
