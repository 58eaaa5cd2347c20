"""Repricing rules read against a warehouse, whose shops they may name."""

from functools import cache

from webominer.reports.repricing.rules import Rules, read_rules
from webominer.warehouse import Connection
from webominer.warehouse.offers.own_range import saved_rules
from webominer.warehouse.shops import Shop, all_shops, shop_called


def rules_in(connection: Connection, text: str, name: str) -> Rules:
    @cache
    def rival_named(typed: str) -> str:
        if (shop := shop_called(connection, typed)) and not shop.own:
            return shop.name
        rivals = ", ".join(shop.name for shop in all_shops(connection) if not shop.own)
        raise ValueError(f"names {typed!r}, which is no rival; " + (f"choose from {rivals}" if rivals else "crawl it"))

    return read_rules(text, name, rival_named)


def saved_rules_of(connection: Connection, shop: Shop) -> Rules:
    return rules_in(connection, saved_rules(connection, shop.id) or "", "The saved rules")
