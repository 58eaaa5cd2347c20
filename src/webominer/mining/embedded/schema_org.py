"""Products, reviews and breadcrumbs in schema.org's terms, from JSON-LD, microdata and OpenGraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from webominer.document import Document
from webominer.mining.embedded import values
from webominer.mining.embedded.merging import fill_gaps
from webominer.mining.embedded.values import amount_of, code_of, gtin_of, listed, number_of, objects, text_of
from webominer.mining.money import MoneyFormat
from webominer.model import Availability, Condition, Product, Review

Item = dict[str, Any]

_PRODUCT_TYPES = frozenset(("product", "productgroup", "individualproduct", "productmodel", "vehicle", "car"))
_ARTICLE_TYPES = ("article", "newsarticle", "blogposting", "discussionforumposting", "techarticle", "recipe")
_LIST_TYPES = ("collectionpage", "searchresultspage", "offercatalog")
_SOLD_OUT = re.compile(r"out.?of.?stock|sold.?out|discontinued|^oos$")
_IN_STOCK = re.compile(r"in.?stock|limitedavailability|onlineonly|instoreonly|pre.?order|presale|backorder|madetoorder")
_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")
_CONDITIONS: tuple[Condition, ...] = ("refurbished", "used", "new")
_JSON_START = re.compile(r"\{|\[\s*\{")  # comments and CDATA markers may come first
_MOST_ITEMS = 20_000


@dataclass(frozen=True, slots=True)
class Declared:
    """A product as the markup gives it. `listed` says that it is an entry of a list."""

    product: Product
    listed: bool = False
    variants: tuple[Product, ...] = ()
    reviews: tuple[Review, ...] = ()


@dataclass(frozen=True, slots=True)
class Markup:
    """`types` are all the schema.org types on the page, in lower case. A product's name may be empty here."""

    products: tuple[Declared, ...]
    open_graph: Product | None
    breadcrumbs: tuple[str, ...]
    types: frozenset[str]

    @property
    def is_article(self) -> bool:
        return not self.types.isdisjoint(_ARTICLE_TYPES)

    @property
    def is_list(self) -> bool:
        return not self.types.isdisjoint(_LIST_TYPES)


def read_markup(document: Document, money: MoneyFormat) -> Markup:
    reader = _Reader(document, money)
    products, types, breadcrumbs = list[Declared](), set[str](), tuple[str, ...]()
    for item, kinds, in_list in _typed_items([*json_ld(document), *document.microdata]):
        types |= kinds
        if _is_product(item, kinds):
            products += reader.declared(item, in_list)
        elif "offer" in kinds and objects(item.get("itemOffered")):
            products += reader.declared(objects(item["itemOffered"])[0] | {"offers": item}, in_list)
        elif "breadcrumblist" in kinds:
            breadcrumbs = breadcrumbs or _breadcrumbs(item)
    return Markup(tuple(products), reader.open_graph(), breadcrumbs, frozenset(types))


def json_ld(document: Document) -> Iterator[Any]:
    for kind, text in document.scripts:
        if "ld+json" in kind and (start := _JSON_START.search(text)):
            yield values.decode(text, start.start())


def _is_product(item: Item, kinds: set[str]) -> bool:
    return bool(kinds & _PRODUCT_TYPES or ("book" in kinds and "offers" in item))


def _typed_items(roots: list[Any]) -> Iterator[tuple[Item, set[str], bool]]:
    """Every object with a type, in page order, without looking inside products."""
    stack = [(root, False) for root in reversed(roots)]
    for _ in range(_MOST_ITEMS):
        if not stack:
            return
        value, in_list = stack.pop()
        if isinstance(value, list):
            stack += [(item, in_list) for item in reversed(value)]
        elif isinstance(value, dict):
            kinds = {str(kind).rpartition("/")[2].lower() for kind in listed(value.get("@type"))}
            yield value, kinds, in_list
            if not _is_product(value, kinds) and "itemOffered" not in value:
                inside = in_list or "itemListElement" in value
                stack += [(part, inside) for part in reversed(value.values()) if isinstance(part, (dict, list))]
            elif not in_list:
                offers = [offer for group in objects(value.get("offers")) for offer in objects(group.get("offers"))]
                stack += [(offer, True) for offer in reversed(offers) if "itemOffered" in offer]


def _breadcrumbs(item: Item) -> tuple[str, ...]:
    steps = sorted(objects(item.get("itemListElement")), key=lambda step: number_of(step.get("position")) or 0)
    names = (text_of(step.get("name")) or text_of(objects(step.get("item")), "name") for step in steps)
    return tuple(filter(None, names))


def availability_of(value: Any) -> Availability | None:
    text = (text_of(value, "@id") or "").lower()
    return "OutOfStock" if _SOLD_OUT.search(text) else "InStock" if _IN_STOCK.search(text) else None


def _condition_of(value: Any) -> Condition | None:
    text = (text_of(value, "@id") or "").lower().rpartition("/")[2]
    return next((condition for condition in _CONDITIONS if text.startswith(condition)), None)


def _rating_of(rating: Any) -> float | None:
    for item in objects(rating)[:1]:
        value, best = number_of(item.get("ratingValue")), number_of(item.get("bestRating")) or 5
        if value and value <= best:
            return round(5 * value / best, 2)
    return None


def _review(item: Item) -> Review:
    return Review(
        text=text_of(item.get("reviewBody") or item.get("description")),
        title=text_of(item.get("name") or item.get("headline")),
        author=text_of(item.get("author"), "name"),
        rating=_rating_of(item.get("reviewRating")),
        date=text_of(item.get("datePublished") or item.get("dateCreated")),
    )


class _Reader:
    def __init__(self, document: Document, money: MoneyFormat) -> None:
        self.document, self.money = document, money

    def declared(self, item: Item, in_list: bool) -> list[Declared]:
        own = self._described(item)
        offers = [self._offered(offer, own) for offer in self._offers(item)]
        variants = [
            fill_gaps(self._with_offers(variant, own.name), replace(own, sku=None, gtin=None, mpn=None))
            for variant in objects(item.get("hasVariant"))
        ]
        if not variants and len({(offer.sku, offer.name) for offer in offers}) > 1:
            variants = offers
        product = fill_gaps(own, _best(offers or variants, own), codes=len(variants) < 2)
        reviews = map(_review, objects(item.get("review") or item.get("reviews")))
        kept = tuple(review for review in reviews if review.text or review.title)
        return [Declared(product, in_list, tuple(variants), kept)] if product.name or product.price else []

    def _with_offers(self, item: Item, parent_name: str) -> Product:
        own = self._described(item)
        if not own.name:
            traits = filter(None, (text_of(item.get(key), "name") for key in ("color", "size", "material")))
            own = replace(own, name=" ".join([parent_name, *traits]))
        return fill_gaps(own, _best([self._offered(offer, own) for offer in self._offers(item)], own))

    @staticmethod
    def _offers(item: Item) -> list[Item]:
        groups = objects(item.get("offers") or item.get("Offers")) or ([item] if "price" in item else [])
        return [offer for group in groups for offer in objects(group.get("offers")) or [group]]

    def _address(self, value: Any) -> str | None:
        return self.document.absolute(text_of(value, "url", "contentUrl", "@id") or "")

    def _described(self, item: Item) -> Product:
        rating = next(iter(objects(item.get("aggregateRating"))), {})
        count = number_of(rating.get("reviewCount") or rating.get("ratingCount"))
        return Product(
            name=text_of(item.get("name")) or "",
            url=self._address(item.get("url")),
            image=self._address(item.get("image")),
            brand=text_of(item.get("brand") or item.get("manufacturer"), "name"),
            sku=code_of(item.get("sku")) or code_of(item.get("productID")),
            mpn=code_of(item.get("mpn")),
            gtin=next(filter(None, (gtin_of(item[key]) for key in _GTIN_KEYS if key in item)), None),
            description=text_of(item.get("description")),
            rating=_rating_of(rating),
            review_count=None if count is None else int(count),
            condition=_condition_of(item.get("itemCondition")),
        )

    def _offered(self, offer: Item, own: Product) -> Product:
        specifications = objects(offer.get("priceSpecification"))
        plain = [s for s in specifications if not {"priceType", "validForMemberTier", "referenceQuantity"} & s.keys()]
        struck = [s for s in specifications if re.search("List|Strikethrough|MSRP", str(s.get("priceType")))]
        sources = [offer, *plain]
        currency = next(filter(None, (values.currency_of(s.get("priceCurrency"), self.money) for s in sources)), None)
        price = self._amount([s.get(key) for s in sources for key in ("price", "lowPrice")], currency)
        regular = self._amount([s.get("price") for s in struck], currency)
        described = self._described(offer)
        return replace(
            described,
            name=described.name or own.name,
            price=price,
            regular_price=regular if price and regular and regular > price else None,
            currency=(currency or self.money.currency("")) if price else None,
            availability=availability_of(offer.get("availability")),
            seller=text_of(offer.get("seller"), "name"),
        )

    def _amount(self, candidates: list[Any], currency: str | None) -> Decimal | None:
        return next(filter(None, (amount_of(value, self.money, currency) for value in candidates if value)), None)

    def open_graph(self) -> Product | None:
        meta = self.document.meta

        def value(*names: str) -> str | None:
            return next((meta[key] for name in names for key in (f"product:{name}", f"og:{name}") if key in meta), None)

        currency = values.currency_of(value("sale_price:currency", "price:currency"), self.money)
        price = self._amount([value("sale_price:amount"), value("price:amount")], currency)
        if not price and "product" not in meta.get("og:type", "").lower():
            return None
        return Product(
            name=text_of(value("title")) or "",
            price=price,
            currency=(currency or self.money.currency("")) if price else None,
            image=self._address(value("image")),
            brand=text_of(value("brand")),
            sku=code_of(value("retailer_item_id")),
            gtin=gtin_of(value("ean", "upc", "isbn")),
            availability=availability_of(value("availability")),
            condition=_condition_of(value("condition")),
        )


def _best(offers: list[Product], own: Product) -> Product:
    """The offer for this very SKU, else the cheapest of those in stock."""

    def rank(offer: Product) -> tuple[bool, bool, bool, Decimal]:
        is_other = not own.sku or offer.sku != own.sku
        return offer.price is None, is_other, offer.availability == "OutOfStock", offer.price or Decimal(0)

    return min(offers, key=rank, default=own)
