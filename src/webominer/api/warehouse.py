"""Asking a warehouse from Python what the command line asks it."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions
from webominer.api import alerts, baskets, products, review, selling, shops, tables
from webominer.api.reports import own_position
from webominer.exporting import new_file, write_rows
from webominer.model import UsageError
from webominer.model.times import parse_time
from webominer.reports.basket import Basket
from webominer.reports.compare import Comparison
from webominer.reports.history import ProductHistory
from webominer.reports.position import USUAL_MARGIN, Position
from webominer.reports.price_index import Grouping, IndexPoint
from webominer.reports.repricing.import_files import Platform
from webominer.reports.repricing.suggestions import Repricing
from webominer.reports.rivals import USUAL_RIVALS, MapViolation, MissingProduct, SoldOutRivals
from webominer.reports.similar import Similar
from webominer.search.query import Query
from webominer.search.review import Pair
from webominer.values.amounts import parse_amount
from webominer.warehouse import Warehouse
from webominer.warehouse.products.ranking import Sort

if TYPE_CHECKING:
    from webominer.api.discovery import Candidate

Amount = Decimal | int | float | str


def open_warehouse(location: str | Path = "webominer.db") -> "PriceWarehouse":
    """Open an existing warehouse: a SQLite file, or a postgresql:// address. Close it, or use it in `with`."""
    return PriceWarehouse(Warehouse.open(location))


def _decimal(amount: Amount | None) -> Decimal | None:
    return None if amount is None else parse_amount(amount) if isinstance(amount, str) else Decimal(str(amount))


def _several(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _own_query(query: str, filters: dict[str, Any]) -> Query:
    filters["shops"] = _several(filters.get("shops") or ())
    return Query(query, **filters)


class PriceWarehouse:
    """Wherever a `product` is asked for, give its id, or words that find only it."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def compare(
        self, query: str = "", *, sort: Sort = "relevance", limit: int | None = None, offset: int = 0, **filters: Any
    ) -> list[Comparison]:
        """Products with each shop's price, their last year and advice.

        The filters are `category`, `brand`, `min_price`, `max_price`, `currency`, `shops`, `region`, `min_rating`,
        `in_stock`, `on_sale` and `with_shipping`.
        """
        filters |= {name: _decimal(filters.get(name)) for name in ("min_price", "max_price")}
        filters["shops"] = _several(filters.get("shops") or ())
        return list(products.search(self._warehouse, Query(query, **filters), sort, limit, offset).products)

    def history(
        self, product: int | str, *, currency: str | None = None, since: date | str | None = None
    ) -> ProductHistory:
        """Its prices over time at each shop, their statistics and gaps, and `advice`.

        `since` is a date, a datetime, or a text as on the command line, such as "90d".
        """
        return products.history(self._warehouse, product, currency, parse_time(str(since)) if since else None)

    def similar(self, product: int | str, *, currency: str | None = None, limit: int = 6) -> Similar:
        """Its `alternatives`, the cheapest first, and what is `often_chosen_with` it."""
        return products.similar_products(self._warehouse, product, currency, limit)

    def basket(
        self, *items: int | str, list: str | None = None, max_shops: int | None = None, currency: str | None = None
    ) -> Basket:
        """The cheapest way to buy the items and those of a named list. "2x desk lamp" is two of a product."""
        return baskets.basket(self._warehouse, items, list, currency, max_shops)

    def put_on_list(self, name: str, *items: int | str) -> None:
        """Put items on a named list, which is made if need be. "0x desk lamp" takes one off."""
        baskets.put_on_list(self._warehouse, name, items)

    def discover(
        self,
        query: str = "",
        *,
        addresses: str | Sequence[str] = (),
        searxng: str | None = None,
        own: str | None = None,
        delay: float = 1,
    ) -> "list[Candidate]":
        """Read a few pages of each address or search result, and rank the shops among them. Nothing is stored."""
        from webominer.api.discovery import Wanted, discover  # asking about prices needs no HTTP client

        return discover(self._warehouse, Wanted(query, own, _several(addresses), searxng=searxng, delay=delay))

    def set_own_shop(self, shop: str) -> None:
        """Mark a shop as yours. In what is asked about it, `shops` and `region` choose the rivals."""
        shops.change_shop(self._warehouse, shop, own=True)

    def rename_shop(self, shop: str, name: str) -> None:
        shops.rename_shop(self._warehouse, shop, name)

    def position(self, query: str = "", *, margin: float = USUAL_MARGIN, **filters: Any) -> Position:
        """Each of your products against its rivals."""
        return own_position(self._warehouse, _own_query(query, filters), margin)

    def reprice(
        self,
        query: str = "",
        *,
        rules: str | Path | None = None,
        undercut: Amount | None = None,
        min_margin: Amount | None = None,
        **filters: Any,
    ) -> Repricing:
        """A suggested price for each of your products. `rules` is a TOML file; by default the saved rules hold."""
        pricing = selling.Pricing(Path(rules) if rules else None, undercut, min_margin)
        return selling.suggest_prices(self._warehouse, _own_query(query, filters), pricing)

    def write_prices(self, repricing: Repricing, path: str | Path, platform: Platform) -> list[str]:
        """Write the prices that change as CSV for "shopify" or "woocommerce", and say what was left out or assumed."""
        if not (file := selling.price_files(self._warehouse, repricing).get(platform)):
            raise UsageError(f"There is no import file for {platform!r}; choose shopify or woocommerce.")
        with new_file(Path(path)) as stream:
            write_rows(file.columns, file.rows, "csv", stream)
        return list(file.remarks)

    def under_map(self, query: str = "", **filters: Any) -> list[MapViolation]:
        """Rivals' offers under your minimum advertised price."""
        return selling.list_map_violations(self._warehouse, _own_query(query, filters))

    def sold_out_rivals(self, query: str = "", **filters: Any) -> list[SoldOutRivals]:
        """Your products in stock that rivals have sold out of."""
        return selling.list_sold_out_rivals(self._warehouse, _own_query(query, filters))

    def missing_products(self, query: str = "", *, rivals: int = USUAL_RIVALS, **filters: Any) -> list[MissingProduct]:
        """What so many rivals sell and you do not."""
        return selling.list_missing_products(self._warehouse, _own_query(query, filters), rivals)

    def price_index(
        self, query: str = "", *, by: Grouping | None = "brand", since: date | str | None = None, **filters: Any
    ) -> list[IndexPoint]:
        """Your prices against the rivals' over time, where 100 is level: of the whole range, then of each group."""
        start = parse_time(str(since)) if since else None
        return selling.own_price_index(self._warehouse, _own_query(query, filters), by, start)

    def send_report(self, notify: str | Sequence[str] = (), *, since: date | str = "24h") -> list[str]:
        """Send the morning's mail now, by default to the digest's subscribers. Returns what could not be sent."""
        return alerts.send_report(self._warehouse, parse_time(str(since)), _several(notify))

    def sql(self, query: str) -> list[dict[str, Any]]:
        """The rows of one query, which cannot change the warehouse. Values are as the database gives them."""
        with tables.sql(self._warehouse, query) as (_, rows):
            return list(rows)

    def merge(self, product: int | str, *others: int | str) -> int:
        """Make one product of several for good, and return its id."""
        return products.merge(self._warehouse, (product, *others))

    def split(self, offer_id: int, *other_ids: int) -> int:
        """Move offers out of their product for good, and return their new product's id."""
        return products.split(self._warehouse, [offer_id, *other_ids])

    def doubtful_matches(self) -> list[Pair]:
        """The pairs of offers that may or may not be one product, the least certain first."""
        return review.list_doubtful_matches(self._warehouse)[0]

    def settle_match(self, offer_id: int, other_id: int, *, same: bool) -> int:
        """Say that two offers are, or are not, one product, and return the ruling's id."""
        return review.settle_match(self._warehouse, offer_id, other_id, same=same)

    def match_rulings(self) -> list[Pair]:
        """The pairs that answers, merges and splits have ruled on, each with its `ruling_id`."""
        return review.list_decided_matches(self._warehouse)

    def undo_match(self, ruling_id: int) -> None:
        review.undo_match_rulings(self._warehouse, [ruling_id])

    def held_prices(self) -> list[review.HeldPrice]:
        """The prices that wait in quarantine, the newest first."""
        return review.list_held_prices(self._warehouse)

    def settle_price(self, held_id: int, *, accept: bool) -> None:
        """Let a held price into the history, or keep it out. One that was ruled otherwise must be undone first."""
        review.settle_prices(self._warehouse, "accepted" if accept else "rejected", [held_id], overrule=False)

    def price_rulings(self) -> list[review.HeldPrice]:
        """The held prices that were accepted or rejected, each with its `ruling`."""
        return review.list_decided_prices(self._warehouse)

    def undo_price(self, held_id: int) -> None:
        review.undo_price_rulings(self._warehouse, [held_id])

    def watch(
        self,
        product: int | str,
        *,
        below: Amount | None = None,
        drop: Amount | None = None,
        new_low: bool = False,
        back_in_stock: bool = False,
        notify: str | Sequence[str] = (),
        currency: str | None = None,
    ) -> list[int]:
        """Add a watch for each condition, and return their ids. `drop` is in percent; `notify` is Apprise addresses."""
        conditions = Conditions(_decimal(below), _decimal(drop), new_low, back_in_stock)
        added = alerts.add_watches(self._warehouse, product, conditions, _several(notify), currency)
        return [watch.id for watch in added]

    def watch_range(
        self,
        *,
        undercut: bool = False,
        under_map: bool = False,
        by: Amount | None = None,
        brand: str | None = None,
        category: str | None = None,
        notify: str | Sequence[str] = (),
    ) -> list[int]:
        """Watch the rivals of your products for each condition, and return the watches' ids. `by` is in percent."""
        asked = alerts.RangeConditions(undercut, under_map, _decimal(by), brand, category)
        return [watch.id for watch in alerts.add_range_watches(self._warehouse, asked, _several(notify))]

    def edit_watch(self, watch_id: int, *, notify: str | Sequence[str] | None = None, **changes: Any) -> None:
        """Change a watch by the keywords of `watch` or of `watch_range`. What is not given stays."""
        changes |= {name: _decimal(changes[name]) for name in ("below", "drop", "by") if name in changes}
        on_product = Conditions(**{name: changes.pop(name) for name in Conditions.__match_args__ if name in changes})
        targets = None if notify is None else _several(notify)
        alerts.edit_watch(self._warehouse, watch_id, on_product, alerts.RangeConditions(**changes), targets)

    def unwatch(self, watch_id: int) -> None:
        alerts.remove_watches(self._warehouse, [watch_id])

    def check_watches(self) -> list[str]:
        """Check the watches now and send what is unsent. Returns the new alerts' titles."""
        titles = alerts.raise_alerts(self._warehouse)
        deliver_alerts(self._warehouse)
        return titles

    def close(self) -> None:
        self._warehouse.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
