"""The queues that wait for a person: held prices and doubtful matches."""

from collections.abc import Collection

from webominer.api.connections import changing_products, reading_products
from webominer.search.corrections import rule_on_pair
from webominer.search.review import Pair, decided_pairs, doubtful_pairs
from webominer.warehouse import Warehouse
from webominer.warehouse.history.quarantine import HeldPrice, held_prices, rule
from webominer.warehouse.history.timeline import Ruling
from webominer.warehouse.products.rulings import open_doubts
from webominer.warehouse.shops import find_shop


def list_held_prices(warehouse: Warehouse, shop: str | None = None, *, settled: bool = False) -> list[HeldPrice]:
    with warehouse.read() as connection:
        return held_prices(connection, shop=find_shop(connection, shop) if shop else None, settled=settled)


def settle_prices(warehouse: Warehouse, ruling: Ruling, ids: Collection[int], shop: str | None = None) -> int:
    """Rule on the held prices of these ids, or on all of a shop's. Returns how many."""
    with warehouse.write() as connection:
        chosen = [held.id for held in held_prices(connection, shop=find_shop(connection, shop))] if shop else ids
        rule(connection, chosen, ruling)
    return len(set(chosen))


def list_doubtful_matches(warehouse: Warehouse, limit: int | None = None, offset: int = 0) -> tuple[list[Pair], int]:
    """Some of the pairs in doubt, and how many there are in all."""
    with reading_products(warehouse) as connection:
        return doubtful_pairs(connection, limit=limit, offset=offset), len(open_doubts(connection))


def list_decided_matches(warehouse: Warehouse) -> list[Pair]:
    with reading_products(warehouse) as connection:
        return decided_pairs(connection)


def settle_match(warehouse: Warehouse, offer_id: int, other_id: int, *, same: bool) -> None:
    with changing_products(warehouse) as connection:
        rule_on_pair(connection, offer_id, other_id, same=same)
