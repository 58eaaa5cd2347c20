"""What else to look at beside a product: alternatives to it, and what is often chosen with it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise

from webominer.matching.quantities import Quantity, split_quantities
from webominer.matching.words import fold
from webominer.model.times import now
from webominer.reports.history import product_image, product_name
from webominer.reports.offers import ShopOffer, cheapest_first, shop_offer
from webominer.search.companions import Companion, companions
from webominer.search.query import Query, product_currency, select_offers
from webominer.search.rates import money
from webominer.search.terms import stem
from webominer.warehouse import Connection
from webominer.warehouse.database.batches import batches
from webominer.warehouse.history.prices import StoredOffer, offers_by_product
from webominer.warehouse.products.ranking import first_products
from webominer.warehouse.products.search import Subject, subjects
from webominer.warehouse.shops import all_shops

_MOST_WEIGHED = 60  # of the cheapest products that have the kind's word
_PACK_RATIO = 2  # what is sold by weight or volume may come in half or twice the size
_CLOTHING_SIZE = re.compile(r"(?<![\w'’])(?<!\d )(?:X{0,3}[SL]|M|[2-5]XL)(?![\w'’.-])")


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Another product, at its best offer in stock."""

    product_id: int
    name: str
    price: Decimal
    currency: str | None
    unit_price: Decimal | None
    unit: str | None
    shop: str
    url: str | None
    image: str | None
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Similar:
    """`alternatives` are of the product's kind and size, the cheapest first. Either list may be empty."""

    product_id: int
    name: str
    alternatives: tuple[Suggestion, ...]
    often_chosen_with: tuple[Suggestion, ...]


def similar(connection: Connection, product_id: int, currency: str | None = None, limit: int = 6) -> Similar:
    stored = offers_by_product(connection, [product_id])[product_id]
    currency = product_currency(connection, {offer.currency for offer in stored}, currency)
    return Similar(
        product_id,
        product_name(stored, currency),
        tuple(_alternatives(connection, stored, currency, limit)),
        tuple(_chosen_with(connection, product_id, currency, limit)),
    )


def _offers(stored: Iterable[StoredOffer], currency: str | None) -> list[ShopOffer]:
    shown = (shop_offer(offer, currency, now()) for offer in stored)
    return cheapest_first([offer for offer in shown if offer and offer.currency == currency], currency)


def _best(stored: Iterable[StoredOffer], currency: str | None) -> ShopOffer | None:
    return next((offer for offer in _offers(stored, currency) if offer.in_stock), None)


def _suggestion(stored: Sequence[StoredOffer], best: ShopOffer, reasons: Iterable[str]) -> Suggestion:
    return Suggestion(
        product_id=stored[0].product_id,
        name=product_name(stored, best.currency),
        price=best.price,
        currency=best.currency,
        unit_price=best.unit_price,
        unit=best.unit,
        shop=best.shop,
        url=best.url,
        image=product_image(stored),
        reasons=(*reasons, *([f"price last seen on {best.last_seen:%Y-%m-%d}"] if best.stale else ())),
    )


def _kinds(stored: Iterable[StoredOffer], subject_of: Mapping[int, Subject]) -> list[str]:
    """What a product is, the most agreed word first: its category if its name has that, else its last noun."""
    found: list[str] = []
    for words, kind, accessory in (subject_of[offer.id] for offer in stored if offer.id in subject_of):
        noun, shelf = (kind[0], kind[-1]) if kind else ("", "")
        # In "lamp shade", the category's word only describes the noun.
        describes = (shelf, noun) in pairwise(words)
        found += accessory[-1:] or [shelf if shelf in words and not describes else noun]
    return sorted(dict.fromkeys(filter(None, found)), key=found.count, reverse=True)


def _quantities(stored: Iterable[StoredOffer]) -> Iterator[Quantity]:
    return (quantity for offer in stored for quantity in split_quantities(fold(offer.name))[0])


def _is_same_size(size: Quantity, others: Iterable[Quantity], by_unit_price: bool) -> bool:
    alike = (other for other in others if other.dimension == size.dimension)
    if by_unit_price:
        return any(size.size / _PACK_RATIO <= other.size <= size.size * _PACK_RATIO for other in alike)
    return any(map(size.agrees_with, alike))


def _clothing_sizes(stored: Iterable[StoredOffer]) -> set[str]:
    return {size for offer in stored for size in _CLOTHING_SIZE.findall(offer.variant or "")}


def _alternatives(
    connection: Connection, stored: Sequence[StoredOffer], currency: str | None, limit: int
) -> list[Suggestion]:
    id = stored[0].product_id
    name = product_name(stored, currency)  # its words and units are the reader's
    ours = sorted(stored, key=lambda offer: offer.name != name)
    mine = _best(stored, currency) or next(iter(_offers(stored, currency)), None)
    kind, size = next(iter(_kinds(ours, subjects(connection, [id]))), None), next(_quantities(ours), None)
    if not kind:
        return []
    word = next(
        (word for word in re.findall(r"\w+", fold(" ".join(each.name for each in ours))) if stem(word) == kind), kind
    )
    by_unit = bool(mine and mine.unit in ("kg", "l"))
    written = f"{size.amount:g} {size.unit}" if size else ""
    selection = select_offers(
        connection, Query(f"{word} {'' if by_unit else written}", currency=currency, in_stock=True)
    )
    ids = [hit.product_id for hit in first_products(connection, selection, "price", _MOST_WEIGHED)]
    # They come by price. Unless a unit price orders them otherwise, the first few that fit will do.
    wanted = _MOST_WEIGHED if mine and mine.unit else limit
    clothing = _clothing_sizes(ours)
    fitting = (
        (offers, best)
        for offers in _of_kind(connection, (other for other in ids if other != id), kind, wanted + 1)
        if (not size or _is_same_size(size, _quantities(offers), by_unit))
        and clothing <= _clothing_sizes(offers)
        and (best := _best(offers, currency))
    )
    found = list(islice(fitting, wanted))
    has_units = len({best.unit for _, best in found}) == 1 or by_unit
    found.sort(key=lambda each: ((has_units and each[1].unit_price) or each[1].price, each[0][0].product_id))
    reasons = [f"same kind: {word}", *([f"same size: {written}"] if size and not by_unit else ())]
    return [_suggestion(offers, best, [*reasons, *_price_reason(mine, best)]) for offers, best in found[:limit]]


def _of_kind(connection: Connection, ids: Iterable[int], kind: str, step: int) -> Iterator[list[StoredOffer]]:
    """The offers of each of these products that is of a kind, read `step` products at a time."""
    for some in batches(ids, step):
        offers, subject_of = offers_by_product(connection, some), subjects(connection, some)
        yield from (offers[id] for id in some if kind in _kinds(offers[id], subject_of))


def _price_reason(mine: ShopOffer | None, other: ShopOffer) -> Iterator[str]:
    if not mine:
        return
    if mine.unit_price and other.unit_price and mine.unit == other.unit:
        gap, per = other.unit_price - mine.unit_price, f" per {mine.unit}"
    else:
        gap, per = other.price - mine.price, ""
    yield (
        f"{money(abs(gap), other.currency)} {'cheaper' if gap < 0 else 'dearer'}{per}"
        if gap
        else f"the same price{per}"
    )


def _chosen_with(connection: Connection, product_id: int, currency: str | None, limit: int) -> list[Suggestion]:
    found = companions(connection, product_id)[:_MOST_WEIGHED]
    offers = offers_by_product(connection, (each.product_id for each in found))
    shops = {shop.id: shop.name for shop in all_shops(connection)} if found else {}
    suggestions: list[Suggestion] = []
    items: set[str] = set()
    for companion in found:
        stored = offers[companion.product_id]
        keys = {offer.item_key for offer in stored if offer.item_key}  # one variant stands for its item
        if (best := _best(stored, currency)) and items.isdisjoint(keys) and len(suggestions) < limit:
            suggestions.append(_suggestion(stored, best, _evidence(companion, shops)))
            items |= keys
    return suggestions


def _evidence(companion: Companion, shops: dict[int, str]) -> Iterator[str]:
    if companion.shop_ids:
        yield f"recommended together by {', '.join(sorted(shops[id] for id in companion.shop_ids))}"
    if companion.shelves:
        yield f"shown on {companion.shelves} page{'s' * (companion.shelves > 1)} of products that go with it"
    if companion.lists:
        yield f"with it on your list {', '.join(companion.lists)}"
