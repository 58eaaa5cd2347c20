"""Users' named lists of products."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.schema.shopping import shopping_list_items, shopping_lists


@dataclass(frozen=True, slots=True)
class ListItem:
    product_id: int
    name: str
    quantity: int


@dataclass(frozen=True, slots=True)
class ShoppingList:
    """A named list. With `below`, it is watched: `met` says that its basket cost no more at the last check."""

    id: int
    name: str
    below: Decimal | None
    currency: str | None
    targets: list[str]
    met: bool
    items: tuple[ListItem, ...]


def all_lists(connection: Connection, *, locking: bool = False) -> list[ShoppingList]:
    """Every list, by name. `locking` makes other writers wait for the transaction's end."""
    query = select(shopping_lists).order_by(shopping_lists.c.id)
    rows = connection.execute(query.with_for_update() if locking else query).all()
    items = defaultdict(list)
    for row in connection.execute(select(shopping_list_items).order_by(shopping_list_items.c.place)):
        items[row.list_id].append(ListItem(row.product_id, row.name, row.quantity))
    found = (ShoppingList(**row._mapping, items=tuple(items[row.id])) for row in rows)
    return sorted(found, key=lambda each: each.name.casefold())


def create_list(connection: Connection, name: str) -> int:
    creating = insert(shopping_lists).values(name=name, targets=[], met=False).returning(shopping_lists.c.id)
    return int(connection.execute(creating).scalar_one())


def set_items(connection: Connection, list_id: int, items: Sequence[ListItem]) -> None:
    connection.execute(delete(shopping_list_items).where(shopping_list_items.c.list_id == list_id))
    rows = [{"list_id": list_id, "place": place, **asdict(item)} for place, item in enumerate(items)]
    insert_rows(connection, shopping_list_items, rows)


def change_list(connection: Connection, list_id: int, **columns: Any) -> None:
    connection.execute(update(shopping_lists).where(shopping_lists.c.id == list_id).values(columns))


def delete_list(connection: Connection, list_id: int) -> None:
    connection.execute(delete(shopping_lists).where(shopping_lists.c.id == list_id))
