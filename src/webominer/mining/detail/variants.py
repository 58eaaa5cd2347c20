"""An item's variants as products, and which of them its page is about."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from webominer.mining.detail.address import item_address, parameters, with_parameters, without_parameters
from webominer.mining.detail.joining import joined
from webominer.mining.detail.options import OptionGroup
from webominer.mining.detail.shown_variants import linked_variants, option_variants
from webominer.mining.detail.subject import Subject
from webominer.mining.embedded import Variant
from webominer.mining.evidence import words
from webominer.mining.products import Context
from webominer.model import Product

_CONTRADICTED = 0.4  # the confidence in variants' prices when the page shows another


def with_variants(
    context: Context,
    subject: Subject,
    item: Product,
    stated: Sequence[Sequence[Variant]],
    groups: Sequence[OptionGroup],
    *,
    can_be_bought: bool,
) -> tuple[Product, tuple[Product, ...]]:
    """The item as the variant that the address names, else the preselected one, else the low end; and all of them.

    They come from the `stated` lists of the page's data and from schema.org, else from options, else from links.
    """
    declared = [one for one in subject.declared.variants if one.offer.price] if subject.declared else []
    in_data = joined([*stated, declared], groups)
    variants = in_data or joined([option_variants(context, subject, groups, item)], ())
    variants = variants or linked_variants(context, subject, can_be_bought=can_be_bought)
    url = item_address(context.document, item, has_variants=bool(variants))
    item = replace(item, url=_address_without_variant(url, variants))
    if not variants:
        return item, ()
    chosen = _chosen(context, subject, variants, groups)
    at = variants.index(chosen) if chosen else None
    prices = {variant.offer.price for variant in variants} - {None}
    is_contradicted = bool(in_data and item.price and len(prices) > 1 and item.price not in prices)
    variants = _with_stock(_reconciled(variants, chosen, item) if in_data or not prices else variants, item)
    products = tuple(_as_product(context, variant, item) for variant in variants)
    if is_contradicted:
        products = tuple(one if one.price == item.price else replace(one, confidence=_CONTRADICTED) for one in products)
    elif at is None and (cheapest := low_end(variants, item.price)):
        at = variants.index(cheapest)
    if at is None:
        return item, products
    own = products[at]
    # An item on which nothing is chosen goes by its own code, if it has one apart from its variants'.
    has_own_code = not chosen and all(item.sku != product.sku for product in products)
    return replace(
        own,
        name=item.name,
        url=item.url,
        sku=(item.sku if has_own_code else own.sku) or own.sku or item.sku,
        availability=own.availability or item.availability,
        confidence=own.confidence or item.confidence,
    ), products


def _chosen(
    context: Context, subject: Subject, variants: Sequence[Variant], groups: Sequence[OptionGroup]
) -> Variant | None:
    """The variant that the address names, else the one that the form has selected, else the declared one."""
    for is_it in _tests(context, subject, groups):
        if len(found := [variant for variant in variants if is_it(variant)]) == 1:
            return found[0]
    return None


def _tests(context: Context, subject: Subject, groups: Sequence[OptionGroup]) -> Iterator[Callable[[Variant], object]]:
    tree, url = context.tree, context.document.url or ""
    asked, path = set(parameters(url)), urlsplit(url).path.rstrip("/")
    values = {value for _, value in asked}

    def has_address(variant: Variant, *, exactly: bool) -> bool:
        own = set(parameters(variant.offer.url))
        is_here = bool(variant.offer.url) and urlsplit(variant.offer.url or "").path.rstrip("/") == path
        return is_here and (own == asked if exactly else bool(own) and own <= asked)

    def is_spelled_by(texts: set[str]) -> Callable[[Variant], bool]:
        spelled = {words(text) for text in texts}
        return lambda variant: all(words(part) in spelled for part in (variant.offer.variant or "").split(" / "))

    yield lambda variant: "#" in url and variant.offer.url == url
    yield lambda variant: has_address(variant, exactly=False)
    yield lambda variant: variant.offer.sku in values or (len(variant.id) > 2 and variant.id in values)
    yield lambda variant: variant.choices and asked.issuperset(variant.choices)
    yield is_spelled_by({value for key, value in asked if not key.endswith(("id", "page", "quantity"))})
    yield lambda variant: has_address(variant, exactly=True)
    selected = [(group.field, choice) for group in groups if not group.is_add_on and (choice := group.selected)]
    fields = (
        node for node in subject.nodes(tree.select("input[type=hidden i]")) if "id" in tree.attr(node, "name").lower()
    )
    posted = {choice.value for _, choice in selected} | {tree.attr(node, "value") for node in fields}
    yield lambda variant: variant.choices and {(f, c.value) for f, c in selected}.issuperset(variant.choices)
    yield is_spelled_by({choice.label for _, choice in selected})
    yield lambda variant: len(variant.id) > 2 and variant.id in posted
    yield lambda variant: subject.declared and variant.offer.sku and variant.offer.sku == subject.declared.product.sku


def low_end(variants: Sequence[Variant], shown: Decimal | None) -> Variant | None:
    """A variant with the price that is shown, else the cheapest; of equals, one in stock."""
    return min(
        (variant for variant in variants if variant.offer.price),
        key=lambda one: (one.offer.price != shown, one.offer.price, one.offer.availability == "OutOfStock"),
        default=None,
    )


def _reconciled(variants: Sequence[Variant], chosen: Variant | None, item: Product) -> list[Variant]:
    """The variants, where the item's visible price, if none has it, replaces that of the chosen one.

    Where the data gives all one price, the visible price is that of all.
    """
    prices = {variant.offer.price for variant in variants}
    if not item.price or item.price in prices:
        return list(variants)
    are_alike = len(prices) == 1 and None not in prices
    shown: dict[str, Any] = {"price": item.price, "regular_price": item.regular_price}
    return [replace(one, offer=replace(one.offer, **shown)) if are_alike or one is chosen else one for one in variants]


def _with_stock(variants: Sequence[Variant], item: Product) -> list[Variant]:
    """Where nothing tells the priced variants' stock apart, each has the item's."""
    if any(variant.offer.availability for variant in variants if variant.offer.price):
        return list(variants)
    stock = item.availability
    return [replace(one, offer=replace(one.offer, availability=stock)) if one.offer.price else one for one in variants]


def _address_without_variant(url: str | None, variants: Sequence[Variant]) -> str | None:
    """The page's address, less the parameters or the fragment that choose among the variants."""
    url = url.partition("#")[0] if url and any(variant.offer.url == url for variant in variants) else url
    asked = [set(parameters(variant.offer.url)) for variant in variants if variant.offer.url]
    names = {key for variant in variants for key, _ in variant.choices}
    names |= {key for key, _ in set.union(*asked) - set.intersection(*asked)} if asked else set()
    codes = {code for variant in variants for code in (variant.id, variant.offer.sku, variant.offer.variant) if code}
    return without_parameters(
        url, names | {key for key, value in parameters(url) if value in codes and key[-2:] != "id"}
    )


def _as_product(context: Context, variant: Variant, item: Product) -> Product:
    """The variant as an offer of its own, with what it shares with its item."""
    offer, label = variant.offer, variant.offer.variant or ""
    name = label if words(item.name) <= words(label) else f"{item.name} {label}"
    shared = ("brand", "description", "image", "rating", "review_count", "seller", "condition", "shipping")
    return replace(
        offer,
        name=name,
        url=offer.url or _platform_address(context, variant, item.url) or item.url,
        currency=(item.currency or offer.currency or context.money.currency("")) if offer.price else None,
        confidence=item.confidence if offer.price else None,
        tax_included=item.tax_included if offer.price else None,
        **{field: getattr(item, field) for field in shared if getattr(offer, field) is None},
    )


def _platform_address(context: Context, variant: Variant, url: str | None) -> str | None:
    """WooCommerce and Shopify open a variant by parameters of the item's address."""
    if variant.choices and all(field.startswith("attribute_") for field, _ in variant.choices):
        return with_parameters(url, variant.choices)
    is_shopify = variant.id.isdigit() and "/products/" in (url or "") and "/cdn/shop/" in context.document.html
    return with_parameters(url, [("variant", variant.id)]) if is_shopify else None
