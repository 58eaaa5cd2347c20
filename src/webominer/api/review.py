"""The queues that wait for a person, held prices and doubtful matches, and the rulings made on them."""

from collections.abc import Collection

from webominer.api.connections import changing_products, reading_products
from webominer.model import NotFoundError
from webominer.search.corrections import RulingConflictError, rule_on_pair, undo_rulings
from webominer.search.review import Pair, decided_pairs, doubtful_pairs, open_doubts
from webominer.warehouse import Warehouse
from webominer.warehouse.history.quarantine import HeldPrice, held_prices, rule, ruled_prices
from webominer.warehouse.history.timeline import Ruling
from webominer.warehouse.shops import find_shop


def list_held_prices(warehouse: Warehouse, shop: str | None = None, *, settled: bool = False) -> list[HeldPrice]:
    with warehouse.read() as connection:
        return held_prices(connection, shop=find_shop(connection, shop) if shop else None, settled=settled)


def list_decided_prices(warehouse: Warehouse, shop: str | None = None) -> list[HeldPrice]:
    with warehouse.read() as connection:
        return ruled_prices(connection, shop=find_shop(connection, shop) if shop else None)


def settle_prices(
    warehouse: Warehouse, ruling: Ruling, ids: Collection[int], shop: str | None = None, *, overrule: bool = True
) -> int:
    """Rule on the held prices of these ids, or on all of a shop's. Returns how many.

    Without `overrule` a price that was ruled otherwise is an error, as the caller's list may be out of date.
    """
    with warehouse.write() as connection:
        chosen = [held.id for held in held_prices(connection, shop=find_shop(connection, shop))] if shop else ids
        for held in () if overrule else ruled_prices(connection):
            if held.id in chosen and held.ruling != ruling:
                raise RulingConflictError(
                    f"This price of {held.name!r} was {held.ruling} already; if you have changed your mind, "
                    "undo that first, under Review or with `webominer quarantine undo`."
                )
        rule(connection, chosen, ruling)
    return len(set(chosen))


def undo_price_rulings(warehouse: Warehouse, ids: Collection[int], expected: Ruling | None = None) -> None:
    """Forget the rulings on some held prices; with `expected`, only if that is what they are."""
    with warehouse.write() as connection:
        ruled = {held.id for held in ruled_prices(connection) if expected in (None, held.ruling)}
        if unknown := set(ids) - ruled:
            raise NotFoundError("ruling on price", min(unknown), "`webominer quarantine --decided` lists them")
        rule(connection, ids, None)


def list_doubtful_matches(warehouse: Warehouse, limit: int | None = None, offset: int = 0) -> tuple[list[Pair], int]:
    """Some of the pairs in doubt, and how many there are in all."""
    with reading_products(warehouse) as connection:
        doubts = open_doubts(connection)
        return doubtful_pairs(connection, doubts[offset:][:limit]), len(doubts)


def list_decided_matches(warehouse: Warehouse) -> list[Pair]:
    with reading_products(warehouse) as connection:
        return decided_pairs(connection)


def settle_match(warehouse: Warehouse, offer_id: int, other_id: int, *, same: bool) -> int:
    """Rule on two offers, and return the ruling's id. An answer that contradicts earlier ones is an error."""
    with changing_products(warehouse) as connection:
        return rule_on_pair(connection, offer_id, other_id, same=same)


def undo_match_rulings(warehouse: Warehouse, ids: Collection[int]) -> None:
    with changing_products(warehouse) as connection:
        undo_rulings(connection, ids)
