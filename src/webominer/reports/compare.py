"""The answer to a query: products, each with every shop's price."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from decimal import Decimal
from typing import Any, get_args

from webominer.matching.regrouping import Groups
from webominer.matching.words import fold, squash
from webominer.model import UsageError
from webominer.reports.advice import YEAR, Advice, advise
from webominer.reports.history import Prices, product_image, product_name
from webominer.reports.offers import ShopOffer, current_offers, pooled_rating
from webominer.reports.spans import Span, Statistics, statistics, within
from webominer.search.corrections import existing_product
from webominer.search.query import Query, select_offers
from webominer.warehouse import Connection
from webominer.warehouse.database.batches import batches
from webominer.warehouse.history.prices import Past, StoredOffer, offers_by_product, pasts
from webominer.warehouse.products.grouping import current_product
from webominer.warehouse.products.ranking import Hit, Sort, ranked_products
from webominer.warehouse.products.search import Selection, shown_offers

_OFFER_FIELDS = [field.name for field in fields(ShopOffer)]
_RELEASED = _OFFER_FIELDS.index("held") + 1  # later fields come last, so that no column of a user's sheet moves
OFFER_COLUMNS = ("product_id", "product", *_OFFER_FIELDS[:_RELEASED], "advice", *_OFFER_FIELDS[_RELEASED:])
_CHOICES_WEIGHED = 50
_CHOICES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Comparison:
    """One product with the offers that pass the filters, cheapest first.

    `price` is the lowest in stock, and `spread` the highest price less the lowest; stale prices count only when all
    are. `year` and `trend` describe the lowest price at the chosen shops over its last twelve months. An `accessory`
    merely goes with what was asked for. `total` is the lowest known price with delivery. A `variant` is one of an
    `item`'s, and shares some of its `item_keys` with the others.
    """

    product_id: int
    name: str
    price: Decimal | None
    currency: str | None
    spread: Decimal | None
    rating: float | None
    review_count: int
    image: str | None
    accessory: bool
    offers: tuple[ShopOffer, ...]
    year: Statistics | None
    advice: Advice
    trend: tuple[Span, ...] = field(repr=False)
    total: Decimal | None = None
    item: str | None = None
    variant: str | None = None
    item_keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Results:
    """One page of `total` products found. `remarks` say what a reader must know about the amounts."""

    products: tuple[Comparison, ...]
    total: int
    currency: str | None
    remarks: tuple[str, ...]


def compare(
    connection: Connection, query: Query, *, sort: Sort = "relevance", limit: int | None = None, offset: int = 0
) -> Results:
    if sort not in get_args(Sort):
        raise UsageError(f"Products cannot be sorted by {sort!r}; choose from {', '.join(get_args(Sort))}.")
    selection = select_offers(connection, query)
    hits, total = ranked_products(connection, selection, sort, limit, offset)
    found = []
    for some in batches(hits):
        ids = [hit.product_id for hit in some]
        stored = offers_by_product(connection, ids)
        shown = shown_offers(connection, selection, ids)
        past = pasts(connection, (offer.id for offers in stored.values() for offer in offers))
        found += [_comparison(hit, stored[hit.product_id], past, shown, selection) for hit in some]
    return Results(tuple(found), total, selection.currency, tuple(_remarks(found, selection)))


def _remarks(products: Sequence[Comparison], selection: Selection) -> Iterator[str]:
    if days := sorted({offer.rate_date for product in products for offer in product.offers if offer.rate_date}):
        when = f"{days[0]} to {days[-1]}" if len(days) > 1 else days[0]
        yield f"Converted prices use the ECB reference rates of {when}."
    shown = [offer for product in products for offer in product.offers]
    if taxed := _shops(offer for offer in shown if offer.tax_added):
        yield f"Tax is added to the prices of {taxed}."
    if net := _shops(offer for offer in shown if offer.before_tax):
        yield f"The prices of {net} are before tax; give the rate with `webominer shop set SHOP --tax-rate PERCENT`."
    if selection.basis.with_shipping and (unknown := _shops(offer for offer in shown if offer.shipping is None)):
        yield f"Delivery from {unknown} is unknown; give it with `webominer shop set SHOP --shipping AMOUNT`."
    lacking = [currency for currency, daily in selection.basis.rates.items() if not any(daily.factors)]
    if lacking and (selection.min_price is not None or selection.max_price is not None):
        yield (
            f"The ECB has no rate between {selection.currency} and {', '.join(lacking)}, so the price limit left "
            f"those offers out; see them with --currency {lacking[0]}."
        )


def _shops(offers: Iterable[ShopOffer]) -> str:
    return ", ".join(sorted({offer.shop for offer in offers}))


def _comparison(
    hit: Hit, stored: Sequence[StoredOffer], past: Mapping[int, Past], shown: set[int], selection: Selection
) -> Comparison:
    # A shop that is too dear today still belongs to the product's past; one in another town does not.
    chosen = [offer for offer in stored if selection.shop_ids is None or offer.shop_id in selection.shop_ids]
    history = Prices.of(chosen, past, selection.currency, with_shipping=selection.basis.with_shipping)
    offers = [offer for offer in history.offers if offer.offer_id in shown]
    current = current_offers(offers, selection.currency)
    prices, buyable = [offer.price for offer in current], [offer for offer in current if offer.in_stock] or current
    variants = [offer for offer in chosen if offer.item_key and offer.variant]
    trend = within(history.lowest, history.lowest[-1].end - YEAR) if history.lowest else []
    rating, review_count = pooled_rating(history.offers)
    return Comparison(
        product_id=hit.product_id,
        name=product_name(chosen, selection.currency),
        price=min((offer.price for offer in buyable), default=None),
        currency=selection.currency,
        spread=max(prices) - min(prices) if prices else None,
        rating=rating,
        review_count=review_count,
        image=product_image(chosen),
        accessory=hit.accessory,
        offers=tuple(offers),
        year=statistics(trend),
        advice=advise(offers, history.lowest, selection.currency, with_shipping=selection.basis.with_shipping)
        if len(offers) < len(history.offers)
        else history.advice,
        trend=tuple(trend),
        total=min((offer.total for offer in buyable if offer.total is not None), default=None),
        item=variants[0].item_name if variants else None,
        variant=variants[0].variant if variants else None,
        item_keys=tuple(dict.fromkeys(offer.item_key for offer in variants if offer.item_key)),
    )


def by_item(products: Sequence[Comparison]) -> list[list[Comparison]]:
    """The products in their order, but with the variants of one item together where the first of them stands."""
    first: dict[str, int] = {}
    items = Groups((first.setdefault(key, at), at) for at, product in enumerate(products) for key in product.item_keys)
    return [
        [products[at] for at in sorted(items[start])] for start in range(len(products)) if start == min(items[start])
    ]


def offer_rows(products: Iterable[Comparison]) -> Iterator[dict[str, Any]]:
    """A flat table with `OFFER_COLUMNS`, one row an offer."""
    for product in products:
        shared = {"product_id": product.product_id, "product": product.name, "advice": product.advice.verdict}
        yield from (shared | asdict(offer) for offer in product.offers)


class NoMatchError(UsageError):
    """Words that fit no product."""


def find_product(connection: Connection, wanted: int | str) -> int:
    """The one product that a number or some words mean, gone or not. Words that fit several are an error."""
    typed = str(wanted).strip()
    number = typed.removeprefix("#")
    if number.isdecimal() and len(number) < 20 and (current := current_product(connection, int(number))):
        return current
    if isinstance(wanted, int):
        return existing_product(connection, wanted)
    if number.isdecimal() and number != typed:
        return existing_product(connection, int(number[:20]))
    selection = select_offers(connection, Query(typed), include_gone=True)
    hits, total = ranked_products(connection, selection, "relevance", _CHOICES_WEIGHED, 0)
    if not hits and number.isdecimal():
        return existing_product(connection, int(number[:20]))
    if not hits:
        raise NoMatchError(f"No product matches {typed!r}; try fewer words, or a number from `webominer compare`.")
    stored = offers_by_product(connection, (hit.product_id for hit in hits))
    name = squash(fold(typed))
    exact = [hit for hit in hits if any(squash(fold(offer.name)) == name for offer in stored[hit.product_id])]
    choices = [hit.product_id for hit in exact or [hit for hit in hits if not hit.accessory] or hits]
    if len(choices) == 1:
        return choices[0]
    listed = "; ".join(f"{id} ({product_name(stored[id], selection.currency)})" for id in choices[:_CHOICES_SHOWN])
    raise UsageError(f"{typed!r} matches {total} products; add words, or give one's number: {listed}.")
