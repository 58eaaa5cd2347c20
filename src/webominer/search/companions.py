"""The products that are often chosen with one: item-to-item collaborative filtering over shelves and named lists."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from webominer.warehouse import Connection
from webominer.warehouse.products.grouping import current_product
from webominer.warehouse.products.shelves import shelves_with
from webominer.warehouse.products.shopping_lists import all_lists

# One shop's link between the two is enough, and so is one short list; one shelf of a linked product is not.
LEAST_SUPPORT = 1
_SECOND_HAND = 0.5
_SHORT = 4  # companions on a list or shelf; with more, each says less


@dataclass(slots=True)
class Companion:
    """A product with its evidence: the shops that link the two, linked products' shelves, and lists with both."""

    product_id: int
    support: float = 0
    shop_ids: set[int] = field(default_factory=set)
    shelves: int = 0
    lists: list[str] = field(default_factory=list)


def companions(connection: Connection, product_id: int) -> list[Companion]:
    """Those with enough support, by cosine: what goes with everything needs more of it."""
    found: dict[int, Companion] = {}

    def credit(id: int, support: float) -> Companion:
        companion = found.setdefault(id, Companion(id))
        companion.support += support
        return companion

    shelves, shown = shelves_with(connection, product_id)
    popularity = defaultdict(int, shown)
    for shelf in shelves:
        if product_id in shelf.products or product_id in shelf.shown:
            for id in shelf.shown - shelf.products if product_id in shelf.products else shelf.products:
                credit(id, 1).shop_ids.add(shelf.shop_id)
    linked = set(found)
    for shelf in (shelf for shelf in shelves if product_id not in shelf.products and shelf.products & linked):
        others = [link for link in shelf.links if product_id not in link]
        for id in frozenset[int]().union(*others):
            credit(id, _SECOND_HAND * min(_SHORT / len(others), 1)).shelves += 1
    for named in all_lists(connection):
        listed = set(filter(None, (current_product(connection, item.product_id) for item in named.items)))
        for id in listed - {product_id}:
            popularity[id] += 1
            if product_id in listed:
                credit(id, min(_SHORT / (len(listed) - 1), 1)).lists.append(named.name)
    supported = (companion for companion in found.values() if companion.support >= LEAST_SUPPORT)
    return sorted(
        supported, key=lambda each: (-each.support / math.sqrt(1 + popularity[each.product_id]), each.product_id)
    )
