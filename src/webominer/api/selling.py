"""The seller's desk: new prices for the own shop, and its reports on the rivals."""

from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import get_args

from webominer.api.connections import reading_products
from webominer.exporting.workbook import write_sheets
from webominer.model import UsageError
from webominer.reports.changes import changes
from webominer.reports.market import own_shop, read_market
from webominer.reports.morning import desk_sheets, news_sheets, read_desk
from webominer.reports.price_index import Grouping, IndexPoint, price_index
from webominer.reports.repricing.import_files import ImportFile, Platform, import_files
from webominer.reports.repricing.rules import read_overrides
from webominer.reports.repricing.stored_rules import rules_in, saved_rules_of
from webominer.reports.repricing.suggestions import Repricing, reprice
from webominer.reports.rivals import (
    MapViolation,
    MissingProduct,
    SoldOutRivals,
    map_violations,
    missing_products,
    sold_out_rivals,
)
from webominer.search.query import Query, select_offers
from webominer.sources.documents import read_text
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.offers import own_range
from webominer.warehouse.products.search import selected_offers
from webominer.warehouse.shops import all_shops

Setting = Decimal | float | str | None


@dataclass(frozen=True, slots=True)
class Pricing:
    """How to reprice: by the rules in a file, else by the saved ones. The two settings outrank every rule."""

    rules: Path | None = None
    undercut: Setting = None
    min_margin: Setting = None


def _repricing(connection: Connection, query: Query, pricing: Pricing) -> Repricing:
    overrides = read_overrides(undercut=pricing.undercut, min_margin=pricing.min_margin)
    if pricing.rules:
        rules = rules_in(connection, read_text(pricing.rules), str(pricing.rules))
    else:
        rules = saved_rules_of(connection, own_shop(all_shops(connection)))
    is_whole_range = replace(query, shops=(), region=None) == Query()
    found = reprice(read_market(connection, query), replace(rules, overrides=overrides), is_whole_range=is_whole_range)
    is_saved = not pricing.rules and (rules.defaults or rules.rules)
    return replace(found, remarks=("The saved rules were applied.", *found.remarks)) if is_saved else found


def suggest_prices(warehouse: Warehouse, query: Query, pricing: Pricing) -> Repricing:
    """The query's shops and region choose the rivals, and its other filters the own products."""
    with reading_products(warehouse) as connection:
        return _repricing(connection, query, pricing)


def price_files(warehouse: Warehouse, found: Repricing) -> dict[Platform, ImportFile]:
    """The suggestions that change a price as a file for each platform's importer."""
    with warehouse.read() as connection:
        everything = selected_offers(connection, select_offers(connection, Query(shops=(found.shop,))))
        offers = own_range.own_offers(connection, everything)
    return import_files(offers, {each.offer_id: each.suggested_price for each in found.suggestions if each.change})


def list_map_violations(warehouse: Warehouse, query: Query) -> list[MapViolation]:
    with reading_products(warehouse) as connection:
        return map_violations(connection, read_market(connection, query))


def list_sold_out_rivals(warehouse: Warehouse, query: Query) -> list[SoldOutRivals]:
    with reading_products(warehouse) as connection:
        return sold_out_rivals(connection, read_market(connection, query))


def list_missing_products(warehouse: Warehouse, query: Query, least_rivals: int) -> list[MissingProduct]:
    with reading_products(warehouse) as connection:
        return missing_products(connection, query, least_rivals)


def own_price_index(
    warehouse: Warehouse, query: Query, by: Grouping | None, since: datetime | None
) -> list[IndexPoint]:
    if by not in (None, *get_args(Grouping)):
        raise UsageError(f"The index cannot be by {by!r}; choose brand or category.")
    with reading_products(warehouse) as connection:
        return price_index(connection, read_market(connection, query), by, since)


def morning_workbook(warehouse: Warehouse, since: datetime) -> bytes:
    """An xlsx file with a sheet for each report, and the changes `since` then."""
    with reading_products(warehouse) as connection:
        desk = read_desk(connection)
        if desk and isinstance(desk.repricing, str):
            raise UsageError(desk.repricing)
        sheets = [*desk_sheets(connection, desk), *news_sheets(connection, changes(connection, since))]
        write_sheets(sheets, stream := BytesIO())
    return stream.getvalue()


def saved_rules(warehouse: Warehouse) -> str:
    with warehouse.read() as connection:
        return own_range.saved_rules(connection, own_shop(all_shops(connection)).id) or ""


def save_rules(warehouse: Warehouse, rules: str | Path) -> None:
    """Keep a text of rules, or a file's, for when no others are named. An empty one removes them."""
    text, name = (read_text(rules), str(rules)) if isinstance(rules, Path) else (rules, "Your rules")
    with warehouse.write() as connection:
        rules_in(connection, text, name)
        own_range.save_rules(connection, own_shop(all_shops(connection)).id, text)
