"""Products, reviews and breadcrumbs in schema.org's terms, from JSON-LD, microdata and OpenGraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from webominer.document import Document
from webominer.mining.embedded.linked_data import MOST_ITEMS, Graph, Item, types_of
from webominer.mining.embedded.merging import fill_gaps
from webominer.mining.embedded.offers import OfferReader, availability_of, condition_of
from webominer.mining.embedded.values import code_of, currency_of, gtin_of, number_of, objects, text_of
from webominer.mining.embedded.variant import Variant, label_in, label_of
from webominer.mining.money import MoneyFormat
from webominer.model import Product, Review

_PRODUCT_TYPES = frozenset(("product", "productgroup", "individualproduct", "productmodel", "vehicle", "car"))
_ARTICLE_TYPES = ("article", "newsarticle", "blogposting", "discussionforumposting", "techarticle", "recipe")
_LIST_TYPES = ("collectionpage", "searchresultspage", "offercatalog")
_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")
_OPTION_KEYS = ("color", "size", "material", "pattern", "suggestedAge", "suggestedGender")


@dataclass(frozen=True, slots=True)
class Declared:
    """A product as the markup gives it, on the terms of its likeliest offer.

    `listed` says that it is an entry of a list. `offers` are all its offers, of which a page shows one.
    """

    product: Product
    listed: bool = False
    variants: tuple[Variant, ...] = ()
    reviews: tuple[Review, ...] = ()
    offers: tuple[Product, ...] = ()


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
    graph = Graph(document)
    reader = _Reader(document, graph, money)
    items, types, breadcrumbs = list[tuple[Item, bool]](), set[str](), tuple[str, ...]()
    for item, kinds, in_list in _typed_items(graph.roots):
        types |= kinds
        if _is_product(item, kinds):
            items.append((item, in_list))
        elif "offer" in kinds and (offered := graph.items(item.get("itemOffered"))):
            items.append((offered[0] | {"offers": item}, in_list))
        elif "breadcrumblist" in kinds:
            breadcrumbs = breadcrumbs or _breadcrumbs(graph, item)
    products = (reader.declared(item, in_list) for item, in_list in _grouped(graph, items))
    named = tuple(declared for declared in products if declared.product.name or declared.product.price)
    return Markup(named, reader.open_graph(), breadcrumbs, frozenset(types))


def _is_product(item: Item, kinds: set[str]) -> bool:
    return bool(kinds & _PRODUCT_TYPES or ("book" in kinds and "offers" in item))


def _typed_items(roots: list[Any]) -> Iterator[tuple[Item, set[str], bool]]:
    """Every object with its types and whether it is in a list, in page order, without looking inside products."""
    stack = [(root, False) for root in reversed(roots)]
    for _ in range(MOST_ITEMS):
        if not stack:
            return
        value, in_list = stack.pop()
        if isinstance(value, list):
            stack += [(item, in_list) for item in reversed(value)]
        elif isinstance(value, dict):
            kinds = types_of(value)
            yield value, kinds, in_list
            if not _is_product(value, kinds) and "itemOffered" not in value:
                inside = in_list or "itemListElement" in value
                stack += [(part, inside) for part in reversed(value.values()) if isinstance(part, (dict, list))]
            elif not in_list:
                offers = [offer for group in objects(value.get("offers")) for offer in objects(group.get("offers"))]
                stack += [(offer, True) for offer in reversed(offers) if "itemOffered" in offer]


def _grouped(graph: Graph, items: list[tuple[Item, bool]]) -> list[tuple[Item, bool]]:
    """The products, with those that stand beside their `ProductGroup` moved into its `hasVariant`."""
    groups = {key: item for item, _ in items for key in _group_keys(graph, item)}
    held = {id(variant) for item, _ in items for variant in graph.items(item.get("hasVariant"))}
    members = defaultdict[int, list[Item]](list)
    kept = []
    for item, in_list in items:
        parent = next(iter(graph.items(item.get("isVariantOf"))), {})
        keys = [
            *_group_keys(graph, parent),
            graph.key(item.get("isVariantOf")),
            text_of(item.get("inProductGroupWithID")),
        ]
        group = next((groups[key] for key in keys if key in groups and groups[key] is not item), None)
        if id(item) in held:
            continue
        if group is None and parent.get("name") and not in_list:
            group = parent
            groups |= dict.fromkeys(_group_keys(graph, parent), parent)
            kept.append((parent, False))
        if group is None or in_list:
            kept.append((item, in_list))
        else:
            members[id(group)].append(item)
    return [
        (item | {"hasVariant": members[id(item)] + graph.items(item.get("hasVariant"))}, in_list)
        if id(item) in members
        else (item, in_list)
        for item, in_list in kept
    ]


def _group_keys(graph: Graph, item: Item) -> list[str]:
    if "productgroup" not in types_of(item) and "hasVariant" not in item:
        return []
    return [key for key in (graph.key(item), text_of(item.get("productGroupID")), text_of(item.get("name"))) if key]


def _breadcrumbs(graph: Graph, item: Item) -> tuple[str, ...]:
    steps = sorted(graph.items(item.get("itemListElement")), key=lambda step: number_of(step.get("position")) or 0)
    names = (text_of(step.get("name")) or text_of(graph.items(step.get("item")), "name") for step in steps)
    return tuple(filter(None, names))


def _rating_of(rating: Any) -> float | None:
    for item in objects(rating)[:1]:
        value, best = number_of(item.get("ratingValue")), number_of(item.get("bestRating")) or 5
        if value and value <= best:
            return round(5 * value / best, 2)
    return None


class _Reader:
    def __init__(self, document: Document, graph: Graph, money: MoneyFormat) -> None:
        self.document, self.graph, self.money = document, graph, money
        self.offers = OfferReader(graph, money)

    def declared(self, item: Item, in_list: bool) -> Declared:
        own = self._described(item)
        offers = self._offered(item, own)
        members = [member for member in self.graph.items(item.get("hasVariant")) if member.keys() - {"@type", "url"}]
        variants = self._members(members, own) if members else _as_variants(offers, own)
        offers = [offer for offer in offers if offer.price] or [variant.offer for variant in variants] or offers
        product = fill_gaps(own, _likeliest(offers, own), codes=len(variants) < 2)
        reviews = map(self._review, self.graph.items(item.get("review") or item.get("reviews")))
        kept = tuple(review for review in reviews if review.text or review.title)
        return Declared(product, in_list, tuple(variants), kept, tuple(offers))

    def _members(self, members: list[Item], group: Product) -> list[Variant]:
        """A group's variants, labelled by their option values when those tell them apart, else by their names."""
        options = [self._options(member) for member in members]
        # Further properties describe more than they choose, so only those that vary count.
        varying = {
            name for row in options for name in row if name in _OPTION_KEYS[:2] or row[name] != options[0].get(name)
        }
        labels = [label_of(value for name, value in row.items() if name in varying) for row in options]
        names = [label_in(text_of(member.get("name")), group.name) for member in members]
        variants = []
        for member, label in zip(members, max(labels, names, key=lambda row: len({*row} - {None})), strict=True):
            own = self._described(member)
            offer = fill_gaps(own, _likeliest(self._offered(member, own), own))
            variants.append(Variant(replace(offer, variant=label)))
        return variants

    def _options(self, item: Item) -> dict[str, str]:
        pairs = [(key, item.get(key)) for key in _OPTION_KEYS]
        pairs += [
            (str(more.get("name")), more.get("value")) for more in self.graph.items(item.get("additionalProperty"))
        ]
        return {name: text for name, value in pairs if (text := text_of(value, "name"))}

    def _offered(self, item: Item, own: Product) -> list[Product]:
        offers = []
        for offer in self.offers.offers(item):
            described = self._described(offer)
            for offered in self.graph.items(offer.get("itemOffered"))[:1]:
                options = label_of(text_of(offered.get(key), "name") for key in _OPTION_KEYS[:2])
                described = replace(fill_gaps(described, self._described(offered)), variant=options)
            offers.append(self.offers.terms(offer, replace(described, name=described.name or own.name)))
        return offers

    def _address(self, value: Any) -> str | None:
        return self.document.absolute(text_of(value, "url", "contentUrl", "@id") or "")

    def _described(self, item: Item) -> Product:
        rating = next(iter(self.graph.items(item.get("aggregateRating"))), {})
        count = number_of(rating.get("reviewCount") or rating.get("ratingCount"))
        image = item.get("image")
        return Product(
            name=text_of(item.get("name")) or "",
            url=self._address(item.get("url")),
            image=self._address(self.graph.first(image) if isinstance(image, dict) else image),
            brand=text_of(self.graph.first(brand), "name") if (brand := _brand(item)) else None,
            sku=code_of(item.get("sku")) or code_of(item.get("productID")),
            mpn=code_of(item.get("mpn")),
            gtin=next(filter(None, (gtin_of(item[key]) for key in _GTIN_KEYS if key in item)), None),
            description=text_of(item.get("description")),
            rating=_rating_of(rating),
            review_count=None if count is None else int(count),
            condition=condition_of(item.get("itemCondition")),
        )

    def _review(self, item: Item) -> Review:
        return Review(
            text=text_of(item.get("reviewBody") or item.get("description")),
            title=text_of(item.get("name") or item.get("headline")),
            author=text_of(self.graph.first(item.get("author")), "name"),
            rating=_rating_of(item.get("reviewRating")),
            date=text_of(item.get("datePublished") or item.get("dateCreated")),
        )

    def open_graph(self) -> Product | None:
        meta = self.document.meta

        def value(*names: str) -> str | None:
            return next((meta[key] for name in names for key in (f"product:{name}", f"og:{name}") if key in meta), None)

        currency = currency_of(value("sale_price:currency", "price:currency"), self.money)
        price = self.offers.amount([value("sale_price:amount"), value("price:amount")], currency)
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
            condition=condition_of(value("condition")),
        )


def _brand(item: Item) -> Any:
    return item.get("brand") or item.get("manufacturer")


def _as_variants(offers: Sequence[Product], own: Product) -> list[Variant]:
    """Several offers are variants when they differ in what is sold, and not in who sells it, its state or currency."""
    goods = {(offer.sku, offer.gtin, offer.name, offer.variant, offer.url) for offer in offers}
    terms = {(offer.seller, offer.condition, offer.currency) for offer in offers if offer.price}
    if len(goods) < 2 or len(terms) > 1:
        return []
    return [Variant(replace(offer, variant=offer.variant or label_in(offer.name, own.name))) for offer in offers]


def _likeliest(offers: Sequence[Product], own: Product) -> Product:
    """The offer for this very SKU, else the cheapest of those that are new and in stock."""

    def rank(offer: Product) -> tuple[bool, bool, bool, bool, Decimal]:
        is_other, is_used = not own.sku or offer.sku != own.sku, offer.condition not in (None, "new")
        return offer.price is None, is_other, is_used, offer.availability == "OutOfStock", offer.price or Decimal(0)

    return min(offers, key=rank, default=own)
