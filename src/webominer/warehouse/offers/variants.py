"""Items with variants: forming them from what a page or a table gives, and pairing variants with stored offers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from webominer.model import Product
from webominer.values.links import link_identity
from webominer.warehouse.offers.identity import pair_off
from webominer.warehouse.offers.likeness import agree, codes, plain_name

_INHERITED = ("currency", "url", "image", "brand", "description", "rating", "review_count", "seller", "condition")
_VARIANT_PARAMETER = re.compile(r"variant|variation|attribute_", re.IGNORECASE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Item:
    """An item and some of its variants; if `complete`, it has no others. Only the variants become offers."""

    product: Product
    variants: tuple[Product, ...]
    complete: bool = False

    @classmethod
    def of(cls, product: Product, variants: Iterable[Product], *, complete: bool = False) -> "Item":
        """The variants get their full names and what only the item states. The item keeps no code: it is theirs."""
        distinct = {(each.sku, each.url, _options(each)): _completed(each, product) for each in variants}
        return cls(replace(product, sku=None, gtin=None), tuple(distinct.values()), complete)


def _completed(variant: Product, item: Product) -> Product:
    inherited = {name: getattr(item, name) for name in _INHERITED if getattr(variant, name) is None}
    has_options = set(_options(variant)) <= set(_WORD.findall(variant.name.casefold()))
    name = variant.name if has_options else f"{variant.name} {variant.variant}"
    return replace(variant, name=name, **inherited)


def items_among(products: Iterable[Product]) -> tuple[list[Product], list[Item]]:
    """Part the rows of a list, catalogue or table into simple products, and items made of those that are variants."""
    simple, grouped = [], defaultdict(list)
    for product in products:
        if product.variant:
            place = product.url and link_identity(without_variant(product.url))
            grouped[_item_name(product), product.currency, place].append(product)
        else:
            simple.append(product)
    items = [
        Item.of(replace(same[0], name=name, url=same[0].url and without_variant(same[0].url)), same)
        for (name, *_), same in grouped.items()
    ]
    return simple, items


def _own_page(variant: Product) -> str | None:
    return variant.url and link_identity(variant.url)


def _item_name(variant: Product) -> str:
    return variant.name.removesuffix(variant.variant or "").rstrip(" -–—,:/|") or variant.name


def without_variant(url: str) -> str:
    path, _, query = url.partition("#")[0].partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _VARIANT_PARAMETER.match(pair))
    return f"{path}?{kept}" if kept else path


def _options(variant: Product) -> tuple[str, ...]:
    return tuple(_WORD.findall((variant.variant or "").casefold()))


def pair_variants(item: Item, stored: Mapping[int, Product]) -> dict[int, int]:
    """Each variant's stored offer, by the variant's place: found by code, else by options, else by own address."""
    item_link = _own_page(item.product)
    clues = (
        lambda variant: codes(variant)[0],
        lambda variant: codes(variant)[1],
        lambda variant: variant.variant and plain_name(variant.variant),
        lambda variant: tuple(sorted(_options(variant))),
        lambda variant: _own_page(variant) != item_link and _own_page(variant),
    )
    return pair_off(dict(enumerate(item.variants)), stored, clues)


def named_variant(card: Product, stored: Mapping[int, Product], item_url: str | None, *, detail: bool) -> int | None:
    """The one variant that a card or page without options is about.

    A list's card must bear its full name: under the item's name it may show any variant's price.
    """
    item_link = item_url and link_identity(item_url)
    by_address = (lambda each: codes(each)[0], lambda each: _own_page(each) != item_link and _own_page(each))
    clues = (lambda each: plain_name(each.name), *(by_address if detail else ()))
    return pair_off({0: card}, stored, clues).get(0)


def heir(parent: Product, variants: Mapping[int, Product], preselected: str | None) -> int:
    """The variant whose history an offer has been keeping: the one of its name or at its price, else the cheapest."""

    def fit(place: int) -> tuple[bool | Decimal, ...]:
        variant = variants[place]
        is_named = plain_name(variant.name) == plain_name(parent.name)
        if not variant.price or variant.price != parent.price:
            return (is_named, False, bool(variant.price), -(variant.price or Decimal(0)))
        same_stock = (variant.availability or "InStock") == (parent.availability or "InStock")
        return (is_named, True, agree(variant.sku, parent.sku), same_stock, variant.variant == preselected)

    return max(variants, key=fit)


def lowest_price(variants: Sequence[Product]) -> Decimal | None:
    return min((variant.price for variant in variants if variant.price), default=None)
