"""The user's merges and splits. An offer that one of them touched is never moved again by matching."""

from collections.abc import Collection, Iterable
from itertools import product as all_pairs

from webominer.model import NotFoundError, UsageError
from webominer.warehouse import Connection
from webominer.warehouse.products import grouping as products
from webominer.warehouse.products.grouping import Member
from webominer.warehouse.products.rulings import store_rulings


def merge_products(connection: Connection, product_ids: Iterable[int]) -> int:
    """Make one product of several, and return its id, which is the first one's."""
    products.lock_grouping(connection)
    ids = list(dict.fromkeys(existing_product(connection, id) for id in product_ids))
    members = products.members_by_product(connection, ids)
    kept, joined = ids[0], [member.id for member in members[ids[0]]]
    for id in ids[1:]:
        moved = [member.id for member in members[id]]
        store_rulings(connection, all_pairs(joined, moved), same=True)
        products.assign_products(connection, dict.fromkeys(moved, kept))
        products.redirect(connection, id, kept)
        joined += moved
    return kept


def split_offers(connection: Connection, offer_ids: Collection[int]) -> int:
    """Move some offers of one product into a new product, and return its id."""
    products.lock_grouping(connection)
    homes = {member.product_id or 0 for member in _existing_offers(connection, offer_ids)}
    if len(homes) != 1:
        raise UsageError("These offers belong to different products already; split the offers of one at a time.")
    home = homes.pop()
    staying = [member.id for member in products.members_by_product(connection, [home])[home]]
    staying = [id for id in staying if id not in offer_ids]
    if not staying:
        raise UsageError(f"Product {home} would have no offer left; name only the offers that do not belong to it.")
    store_rulings(connection, all_pairs(offer_ids, staying), same=False)
    new = products.new_product(connection)
    products.assign_products(connection, dict.fromkeys(offer_ids, new))
    return new


def rule_on_pair(connection: Connection, offer_id: int, other_id: int, *, same: bool) -> None:
    """Say that two offers are, or are not, one product: their products are merged, or the first offer is split off."""
    products.lock_grouping(connection)
    ours, theirs = (member.product_id or 0 for member in _existing_offers(connection, [offer_id, other_id]))
    if same and ours != theirs:
        merge_products(connection, sorted((ours, theirs)))
    elif not same and ours == theirs:
        split_offers(connection, [offer_id])
    store_rulings(connection, [(offer_id, other_id)], same=same)


def existing_product(connection: Connection, product_id: int) -> int:
    """The id under which a product is now kept. An unknown product is an error."""
    if current := products.current_product(connection, product_id):
        return current
    raise NotFoundError("product", product_id, "`webominer compare WORDS` shows each product's number")


def _existing_offers(connection: Connection, offer_ids: Collection[int]) -> list[Member]:
    found = products.members_by_id(connection, offer_ids)
    for id in offer_ids:
        if id not in found or not found[id].product_id:
            raise UsageError(f"There is no offer {id}; `webominer compare WORDS` shows each offer's number.")
    return [found[id] for id in offer_ids]
