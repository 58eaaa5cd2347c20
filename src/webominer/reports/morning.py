"""All of the seller's reports at once, for the morning's mail and workbook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webominer.exporting.workbook import Sheet
from webominer.model import UsageError
from webominer.reports import sheets
from webominer.reports.health import shop_health
from webominer.reports.market import Market, read_market
from webominer.reports.position import Position, position_in
from webominer.reports.price_index import price_index
from webominer.reports.repricing.stored_rules import saved_rules_of
from webominer.reports.repricing.suggestions import Repricing, reprice
from webominer.reports.rivals import MapViolation, SoldOutRivals, map_violations, missing_products, sold_out_rivals
from webominer.search.query import Query
from webominer.warehouse import Connection
from webominer.warehouse.history.changes import Change
from webominer.warehouse.shops import own_shop_id


@dataclass(frozen=True, slots=True)
class Desk:
    """The own shop today. Where the saved rules no longer hold, `repricing` is the sentence that says why."""

    market: Market
    position: Position
    repricing: Repricing | str
    under_map: Sequence[MapViolation]
    sold_out: Sequence[SoldOutRivals]


def read_desk(connection: Connection) -> Desk | None:
    """None if no shop is the user's own."""
    if not own_shop_id(connection):
        return None
    market = read_market(connection)
    try:
        repricing: Repricing | str = reprice(market, saved_rules_of(connection, market.own))
    except UsageError as error:
        repricing = str(error)
    under_map, sold_out = map_violations(connection, market), sold_out_rivals(connection, market)
    return Desk(market, position_in(market), repricing, under_map, sold_out)


def desk_sheets(connection: Connection, desk: Desk | None) -> Iterator[Sheet]:
    if desk:
        yield sheets.position_sheet(desk.position)
        if isinstance(desk.repricing, Repricing):
            yield sheets.repricing_sheet(desk.repricing.suggestions)
        yield sheets.map_sheet(desk.under_map)
        yield sheets.sold_out_sheet(desk.sold_out)
        yield sheets.missing_sheet(missing_products(connection, Query()))
        yield sheets.index_sheet(price_index(connection, desk.market, "brand"), "brand")
        yield sheets.index_sheet(price_index(connection, desk.market, "category"), "category")


def news_sheets(connection: Connection, changes: Sequence[Change]) -> Iterator[Sheet]:
    yield sheets.changes_sheet(changes)
    yield sheets.shops_sheet(shop_health(connection))
