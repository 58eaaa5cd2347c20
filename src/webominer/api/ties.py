"""Tying rivals' addresses to the own shop's SKUs."""

from collections.abc import Mapping, Sequence

from webominer.api.connections import changing_products
from webominer.search.ties import apply_ties, store_ties
from webominer.warehouse import Warehouse
from webominer.warehouse.products.ties import all_ties
from webominer.warehouse.shops import find_shop

Ties = Mapping[str, Mapping[str, Sequence[str]]]  # the own SKUs, by rival and address
_PROBLEMS_NAMED = 5


def tie_offers(warehouse: Warehouse, ties: Ties | None = None) -> list[str]:
    """Keep some more ties, and match all tied offers. Returns a sentence for each of these that cannot hold yet."""
    ties = ties or {}
    with warehouse.read() as connection:
        if not ties and not all_ties(connection):
            return []
    with changing_products(warehouse) as connection:
        for shop, skus in ties.items():
            store_ties(connection, find_shop(connection, shop).id, skus)
        problems = apply_ties(connection)
    given = {url for skus in ties.values() for url in skus}
    told = [f"{tie.url} is not yet tied to {tie.sku}: {why}." for tie, why in problems.items() if tie.url in given]
    more = len(told) - _PROBLEMS_NAMED
    return [*told[:_PROBLEMS_NAMED], f"Further addresses that are not yet tied: {more:,}."] if more > 0 else told
