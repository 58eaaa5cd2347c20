"""Baskets and named lists. An item is a product's id or words, after a quantity if there is one: "2x desk lamp"."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from webominer.alerts.delivery import check_targets, shown_target
from webominer.alerts.watches import Conditions
from webominer.api.connections import changing_products, reading_products
from webominer.model import NotFoundError, UsageError
from webominer.reports.basket import Basket, current_items, plan_basket
from webominer.reports.compare import NoMatchError, find_product
from webominer.reports.history import product_name
from webominer.search.query import display_currency
from webominer.sources.wanted_items import split_quantity
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.history.prices import offers_by_product
from webominer.warehouse.products import shopping_lists as stored
from webominer.warehouse.products.shopping_lists import ListItem, ShoppingList

MOST_ITEMS, MOST_OF_ONE, LONGEST_NAME = 200, 9999, 100
Item = int | str


@dataclass(frozen=True, slots=True)
class NamedList:
    """`below` is the target of its watch, if it has one. `notify` leaves out the secrets in its addresses."""

    id: int
    name: str
    items: tuple[ListItem, ...]
    below: Decimal | None
    currency: str | None
    notify: tuple[str, ...]


def _item(connection: Connection, typed: Item) -> ListItem:
    words, quantity = (typed, 1) if isinstance(typed, int) else split_quantity(typed)
    if not words or quantity > MOST_OF_ONE:
        raise UsageError(
            f"{typed!r} is no item; give a product's words or number, after a quantity up to {MOST_OF_ONE}."
        )
    if words != typed:  # "6 x 330 ml Cola" may be a product's own name
        with suppress(UsageError):
            whole = _counted(connection, typed, 1)
            if whole.name.casefold() == str(typed).casefold():
                return whole
    return _counted(connection, words, quantity)


def _counted(connection: Connection, product: Item, quantity: int) -> ListItem:
    id = find_product(connection, product)
    return ListItem(id, product_name(offers_by_product(connection, [id])[id]), quantity)


def _named(connection: Connection, name: int | str, *, locking: bool = False) -> ShoppingList:
    """The list of this id or name, in any letter case."""
    key = name if isinstance(name, int) else " ".join(name.split()).casefold()
    for each in stored.all_lists(connection, locking=locking):
        if key in (each.id, each.name.casefold()):
            return each
    raise NotFoundError("list", repr(name), "`webominer list show` names them")


def _shown(connection: Connection, named: ShoppingList) -> NamedList:
    items, notify = tuple(current_items(connection, named.items)), tuple(map(shown_target, named.targets))
    return NamedList(named.id, named.name, items, named.below, named.currency, notify)


def basket(
    warehouse: Warehouse,
    items: Iterable[Item] = (),
    named: int | str | None = None,
    currency: str | None = None,
    max_shops: int | None = None,
) -> Basket:
    """The cheapest way to buy some items and those of a named list. Words that fit no product count as missing."""
    if max_shops is not None and max_shops < 1:
        raise UsageError(f"Nothing can be bought at {max_shops} shops; allow one or more.")
    with reading_products(warehouse) as connection:
        chosen = _named(connection, named) if named else None
        wanted = list(chosen.items) if chosen else []
        for place, typed in enumerate(items, 1):
            try:
                wanted.append(_item(connection, typed))
            except NoMatchError:
                wanted.append(ListItem(-place, str(typed), 1))
        if not (wanted or chosen) or len(wanted) > MOST_ITEMS:
            raise UsageError(f"A basket holds 1 to {MOST_ITEMS} items, as in: webominer basket '2x desk lamp' 31")
        wanted = [item for item in wanted if item.quantity]
        return plan_basket(connection, wanted, currency or (chosen.currency if chosen else None), max_shops)


def named_lists(warehouse: Warehouse) -> list[NamedList]:
    with warehouse.read() as connection:
        return [_shown(connection, each) for each in stored.all_lists(connection)]


def named_list(warehouse: Warehouse, name: int | str) -> NamedList:
    with warehouse.read() as connection:
        return _shown(connection, _named(connection, name))


def put_on_list(warehouse: Warehouse, name: int | str, items: Iterable[Item]) -> NamedList:
    """Put items on a list, which is made if its name is new. A new quantity replaces the old; 0 removes."""
    with changing_products(warehouse) as connection:
        given = current_items(connection, [_item(connection, typed) for typed in items])
        try:
            named = _named(connection, name, locking=True)
        except NotFoundError:
            if isinstance(name, int):
                raise
            if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
                raise UsageError(f"A list needs a name of 1 to {LONGEST_NAME} letters, such as office.") from None
            named = _named(connection, stored.create_list(connection, name))
        ids = {item.product_id for item in given}
        kept = [item for item in named.items if current_items(connection, [item])[0].product_id not in ids]
        if len(kept := [item for item in (*kept, *given) if item.quantity]) > MOST_ITEMS:
            raise UsageError(f"A list holds up to {MOST_ITEMS} items; start another.")
        stored.set_items(connection, named.id, kept)
        return _shown(connection, _named(connection, named.id))


def take_off_list(warehouse: Warehouse, name: int | str, items: Iterable[Item]) -> NamedList:
    """Take items off a list, by a product's id or by words of its name there; its offers may have been removed."""
    with warehouse.write() as connection:
        named = _named(connection, name, locking=True)
        kept = [(item, current_items(connection, [item])[0].product_id) for item in named.items]
        for typed in items:
            words = str(typed).casefold().split()
            meant = {id for item, id in kept if str(id) == str(typed)}
            meant = meant or {id for item, id in kept if all(word in item.name.casefold() for word in words)}
            if len(meant) != 1:
                count = "several items" if meant else "no item"
                raise UsageError(f"{typed!r} fits {count} of {named.name}; give its number from `webominer list show`.")
            kept = [(item, id) for item, id in kept if id not in meant]
        stored.set_items(connection, named.id, [item for item, _ in kept])
        return _shown(connection, _named(connection, named.id))


def remove_list(warehouse: Warehouse, name: int | str) -> ShoppingList:
    """Delete a list, and return what `restore_list` needs."""
    with warehouse.write() as connection:
        stored.delete_list(connection, (named := _named(connection, name)).id)
    return named


def restore_list(warehouse: Warehouse, named: ShoppingList) -> None:
    with warehouse.write() as connection:
        if any(each.name.casefold() == named.name.casefold() for each in stored.all_lists(connection)):
            raise UsageError(f"There is a new list called {named.name}; delete it first.")
        id = stored.create_list(connection, named.name)
        stored.set_items(connection, id, named.items)
        stored.change_list(
            connection, id, below=named.below, currency=named.currency, targets=named.targets, met=named.met
        )


def restore_item(warehouse: Warehouse, list_id: int, item: ListItem) -> None:
    with warehouse.write() as connection:
        items = _named(connection, list_id, locking=True).items
        stored.set_items(connection, list_id, [*(each for each in items if each.product_id != item.product_id), item])


def watch_list(
    warehouse: Warehouse,
    name: int | str,
    below: Decimal | None,
    notify: Sequence[str] = (),
    currency: str | None = None,
) -> NamedList:
    """Have an alert raised when a list's basket costs `below` or less. None ends the watch."""
    if below is not None:
        Conditions(below).each()
    check_targets(notify)
    with changing_products(warehouse) as connection:
        named = _named(connection, name, locking=True)
        if below and not currency:
            currency = plan_basket(connection, named.items, named.currency).currency
        watch = {
            "below": below,
            "currency": display_currency(connection, currency) if below else None,
            "targets": list(notify) if below else [],
        }
        if any(getattr(named, key) != value for key, value in watch.items()):
            stored.change_list(connection, named.id, **watch, met=False)
        return _shown(connection, _named(connection, named.id))
