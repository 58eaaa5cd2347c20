"""Asking a warehouse from Python what the command line asks it."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions
from webominer.api import alerts, baskets, products, review, tables
from webominer.model.times import parse_time
from webominer.reports.basket import Basket
from webominer.reports.compare import Comparison
from webominer.reports.history import ProductHistory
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
