"""An item's variants: joining what each source says of them, and telling which one the page is about."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from webominer.mining.detail.address import parameters, with_parameters, without_parameters
from webominer.mining.detail.options import OptionGroup
from webominer.mining.detail.subject import Subject
from webominer.mining.embedded import Variant, fill_gaps
from webominer.mining.embedded.variant import label_of
from webominer.mining.evidence import words
from webominer.mining.products import Context
from webominer.model import Product


def joined(sources: Sequence[Sequence[Variant]], groups: Sequence[OptionGroup]) -> list[Variant]:
    """The variants of the first source that has any, with what the other sources add to each.

    A lone variant that no option chooses is how platforms keep a simple product, and so is none.
    """
    lists = [_with_own_codes([_labelled(variant, groups) for variant in source]) for source in sources if source]
    if not lists:
        return []
    variants, *others = lists
    # Data may describe only the variant that is shown, where another source has them all.
    if len(variants) == 1:
        known = set(_keys(variants[0]))
        variants = next(
            (other for other in others if len(other) > 1 and any(known & {*_keys(v)} for v in other)), variants
        )
    for other in lists:
        index = {key: variant for variant in other for key in _keys(variant)}
        variants = [_merged(one, next((index[key] for key in _keys(one) if key in index), one)) for one in variants]
    if len(variants) == 1 and not variants[0].choices:
        return []
    return _told_apart(_with_own_codes(variants))


def _keys(variant: Variant) -> list[tuple[str, str]]:
    offer = variant.offer
    keys = {"id": variant.id, "sku": offer.sku, "gtin": offer.gtin, "label": (offer.variant or "").casefold()}
    return [(kind, key) for kind, key in keys.items() if key]


def _labelled(variant: Variant, groups: Sequence[OptionGroup]) -> Variant:
    """With its id from its address, and its label in the words of the page's own options."""
    number = variant.id or next((value for key, value in parameters(variant.offer.url) if key == "variant"), "")
    names = {(group.field, choice.value): choice.label for group in groups for choice in group.choices}
    label = variant.offer.variant
    if variant.choices and all(choice[1] and choice in names for choice in variant.choices):
        label = label_of(names[choice] for choice in variant.choices)
    label = label or next(
        (name for (_, value), name in names.items() if value and value in (number, variant.offer.sku)), None
    )
    return Variant(replace(variant.offer, variant=label), number, variant.choices)


def _with_own_codes(variants: Sequence[Variant]) -> list[Variant]:
    """Without repeats, and without the codes and addresses that several share, which are the item's."""
    distinct = list(
        {(one.id, one.offer.sku, one.offer.variant, one.offer.url, one.choices): one for one in variants}.values()
    )
    fields = ("sku", "gtin", "mpn", "url")
    counts = Counter((field, getattr(variant.offer, field)) for variant in distinct for field in fields)

    def own(offer: Product) -> Product:
        shared: dict[str, Any] = {field: None for field in fields if counts[field, getattr(offer, field)] > 1}
        return replace(offer, **shared)

    return [replace(variant, offer=own(variant.offer)) for variant in distinct]


def _merged(variant: Variant, twin: Variant) -> Variant:
    if twin is variant:
        return variant
    offer = replace(fill_gaps(variant.offer, twin.offer), variant=variant.offer.variant or twin.offer.variant)
    if offer.price == twin.offer.price:
        offer = replace(offer, regular_price=offer.regular_price or twin.offer.regular_price)
    return Variant(offer, variant.id or twin.id, variant.choices or twin.choices)


def _told_apart(variants: Sequence[Variant]) -> list[Variant]:
    """Where labels are missing or alike, a code serves; what has neither cannot be followed over time."""
    counts, kept = Counter(variant.offer.variant for variant in variants), []
    for variant in variants:
        offer, label = variant.offer, variant.offer.variant
        if not label or counts[label] > 1:
            code = offer.sku or offer.gtin or variant.id
            label = label_of([label, code]) if code else None
        if label and (offer.price or offer.url or offer.availability):
            kept.append(replace(variant, offer=replace(offer, variant=label)))
    return kept


def chosen_variant(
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


def reconciled(variants: Sequence[Variant], chosen: Variant | None, item: Product) -> list[Variant]:
    """The variants, where the item's visible price, if none has it, replaces that of the chosen one.

    Where the data gives all one price, the visible price is that of all.
    """
    prices = {variant.offer.price for variant in variants}
    if not item.price or item.price in prices:
        return list(variants)
    are_alike = len(prices) == 1 and None not in prices
    shown: dict[str, Any] = {"price": item.price, "regular_price": item.regular_price}
    return [replace(one, offer=replace(one.offer, **shown)) if are_alike or one is chosen else one for one in variants]


def with_stock(variants: Sequence[Variant], item: Product) -> list[Variant]:
    """Where nothing tells the priced variants' stock apart, each has the item's."""
    if any(variant.offer.availability for variant in variants if variant.offer.price):
        return list(variants)
    stock = item.availability
    return [replace(one, offer=replace(one.offer, availability=stock)) if one.offer.price else one for one in variants]


def address_without_variant(url: str | None, variants: Sequence[Variant]) -> str | None:
    """The page's address, less the parameters that choose among the variants."""
    asked = [set(parameters(variant.offer.url)) for variant in variants if variant.offer.url]
    names = {key for variant in variants for key, _ in variant.choices}
    names |= {key for key, _ in set.union(*asked) - set.intersection(*asked)} if asked else set()
    codes = {code for variant in variants for code in (variant.id, variant.offer.sku, variant.offer.variant) if code}
    return without_parameters(
        url, names | {key for key, value in parameters(url) if value in codes and key[-2:] != "id"}
    )


def as_product(context: Context, variant: Variant, item: Product) -> Product:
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
