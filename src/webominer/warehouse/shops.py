"""Shops and their settings."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from webominer.model import UsageError
from webominer.values.links import shop_name
from webominer.warehouse.database.engines import is_sqlite, upsert
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.schema.shops import former_names, shops

_NAMES_SHOWN = 10
_LONGEST_NAME = 100
MISSED_VISITS = 2  # one late or slow crawl is not yet staleness


@dataclass(frozen=True, slots=True)
class Shop:
    """A shop's settings. `tax_rate` is in percent. `own` marks the user's own shop, of which there is at most one.

    `shipping` is its delivery fee for an order under `free_shipping_from`; both are stated as its prices are.
    """

    id: int
    name: str
    url: str | None = None
    region: str | None = None
    language: str | None = None
    currency: str | None = None
    tax_included: bool | None = None
    tax_rate: Decimal | None = None
    recrawl_seconds: int | None = None
    own: bool = False
    shipping: Decimal | None = None
    free_shipping_from: Decimal | None = None
    is_shop: bool | None = None


def stale_after(recrawl_seconds: int | None) -> timedelta:
    """How long a price may go unseen and still be relied on: a week, or longer at a shop that is read less often."""
    return max(timedelta(days=7), timedelta(seconds=MISSED_VISITS * (recrawl_seconds or 0)))


def ensure_shop(connection: Connection, name: str, **settings: Any) -> Shop:
    """The shop of this name or former name, made if need be. Each given setting (a field of `Shop`) is stored."""
    if connection.scalar(select(shops.c.id).where(shops.c.name == name)) is None:
        name = renamed.name if (renamed := _once_called(connection, name)) else name
        connection.execute(upsert(connection, shops).values(name=name).on_conflict_do_nothing())
    if settings.get("own"):
        connection.execute(update(shops).where(shops.c.own, shops.c.name != name).values(own=False))
    if given := {setting: value for setting, value in settings.items() if value is not None}:
        connection.execute(update(shops).where(shops.c.name == name).values(given))
    return Shop(**connection.execute(select(shops).where(shops.c.name == name)).one()._mapping)


def _once_called(connection: Connection, *names: str) -> Shop | None:
    folded = {name.casefold() for name in names}
    query = select(shops).join(former_names).where(former_names.c.name.in_(folded))
    return Shop(**row._mapping) if (row := connection.execute(query).first()) else None


def names_of(connection: Connection, shop: Shop) -> set[str]:
    """A shop's name and its former names, in lower case."""
    former = select(former_names.c.name).where(former_names.c.shop_id == shop.id)
    return {shop.name.casefold(), *connection.scalars(former)}


def change_name(connection: Connection, shop: Shop, name: str) -> Shop:
    """Give a shop a new name. The old one goes on leading to it, until another shop is given that."""
    if name == shop.name:
        return shop
    if not (name := " ".join(name.split())) or "://" in name or len(name) > _LONGEST_NAME:
        raise UsageError(f"That cannot be a shop's name; give up to {_LONGEST_NAME} characters, and no address.")
    if any(other.id != shop.id and other.name.casefold() == name.casefold() for other in all_shops(connection)):
        raise UsageError(f"Another shop is called {name} already; choose a different name.")
    old, new = shop.name.casefold(), name.casefold()
    connection.execute(delete(former_names).where(former_names.c.name.in_((old, new))))
    if old != new:
        connection.execute(former_names.insert().values(name=old, shop_id=shop.id))
    connection.execute(update(shops).where(shops.c.id == shop.id).values(name=name))
    return replace(shop, name=name)


def clear_settings(connection: Connection, shop_id: int, names: Collection[str]) -> None:
    if names:
        connection.execute(update(shops).where(shops.c.id == shop_id).values(dict.fromkeys(names)))


def all_shops(connection: Connection) -> list[Shop]:
    return sorted((Shop(**row._mapping) for row in connection.execute(select(shops))), key=lambda shop: shop.name)


def own_shop_id(connection: Connection) -> int | None:
    id: int | None = connection.scalar(select(shops.c.id).where(shops.c.own))
    return id


def _shops_like(connection: Connection, url: str, host: str) -> list[Shop]:
    """An archive may bring thousands of hosts, so each must not fetch all the others. SQLite folds only ASCII."""
    like = (shops.c.name == url) | (func.lower(shops.c.name) == host) | shops.c.url.icontains(host, autoescape=True)
    return [Shop(**row._mapping) for row in connection.execute(select(shops).where(like).order_by(shops.c.name))]


def shop_called(connection: Connection, typed: str) -> Shop | None:
    """The shop that a person means: by its name in any letter case, else by a former name, else by an address."""
    host = shop_name(typed) if "://" in typed else typed.strip().casefold().removeprefix("www.")
    known = _shops_like(connection, typed, host) if "://" in typed and host.isascii() else all_shops(connection)
    named = [shop for shop in known if shop.name == typed] or [shop for shop in known if shop.name.casefold() == host]
    if named:
        return named[0]
    if renamed := _once_called(connection, typed.strip(), host):
        return renamed
    # `/de` and `/fr` of one host may be two shops; the one whose own address is most like this one is meant.
    steps = set(enumerate(typed.split("/")))
    on_host = {shop: shop.url for shop in known if shop.url and shop_name(shop.url) == host}
    return max(on_host, key=lambda shop: len(steps.intersection(enumerate(on_host[shop].split("/")))), default=None)


def shop_for(connection: Connection, typed: str) -> Shop:
    """As `shop_called`, but an unknown shop is made."""
    return shop_called(connection, typed) or ensure_shop(connection, shop_name(typed) if "://" in typed else typed)


def find_shop(connection: Connection, typed: str) -> Shop:
    """As `shop_called`, but an unknown shop is an error that names the known ones."""
    if shop := shop_called(connection, typed):
        return shop
    names = [shop.name for shop in all_shops(connection)]
    choice = ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
    raise WarehouseError(f"There is no shop {typed!r}; " + (f"choose from {choice}." if names else "load one first."))


def lock_shop(connection: Connection, shop_id: int) -> None:
    """Make other writers to this shop wait for the transaction's end. SQLite has only one writer anyway."""
    if not is_sqlite(connection):
        connection.execute(select(shops.c.id).where(shops.c.id == shop_id).with_for_update(key_share=True))
