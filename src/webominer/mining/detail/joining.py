"""Joining what several sources say of an item's variants."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from webominer.mining.detail.address import VARIANT_PARAMETER, parameters
from webominer.mining.detail.options import OptionGroup
from webominer.mining.embedded import Variant, fill_gaps
from webominer.mining.embedded.variant import label_of
from webominer.mining.evidence import words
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
    label, other = variant.offer.variant or "", twin.offer.variant
    is_slug = label.islower() and words(label) == words(other or "")
    offer = replace(fill_gaps(variant.offer, twin.offer), variant=label if label and not is_slug else other)
    if offer.price == twin.offer.price:
        offer = replace(offer, regular_price=offer.regular_price or twin.offer.regular_price)
    return Variant(offer, variant.id or twin.id, variant.choices or twin.choices)


def _option_in(url: str | None) -> str | None:
    """The option that an address names by a parameter or a fragment."""
    named = (value for key, value in parameters(url) if VARIANT_PARAMETER.match(key))
    return label_of(named) or (url or "").partition("#")[2] or None


def _told_apart(variants: Sequence[Variant]) -> list[Variant]:
    """Where labels are missing or alike, a code serves; what has neither cannot be followed over time."""
    counts, kept = Counter(variant.offer.variant for variant in variants), []
    for variant in variants:
        offer, label = variant.offer, variant.offer.variant
        if not label or counts[label] > 1:
            code = offer.sku or offer.gtin or variant.id or _option_in(offer.url)
            label = label_of([label, code]) if code else None
        if label and (offer.price or offer.url or offer.availability):
            kept.append(replace(variant, offer=replace(offer, variant=label)))
    return kept
