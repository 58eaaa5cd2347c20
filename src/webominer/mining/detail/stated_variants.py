"""Which of the variant lists in a page's data are its item's."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from urllib.parse import unquote, urlsplit

from webominer.document import NONE
from webominer.mining.detail.address import parameters
from webominer.mining.detail.options import OptionGroup
from webominer.mining.detail.subject import Subject, is_in_a_teaser
from webominer.mining.embedded import Variant, VariantList, variant_lists
from webominer.mining.evidence import Evidence, held, overlap, weigh, words
from webominer.mining.products import Context

WEIGHTS = {
    "the owner has the item's name": 3.0,
    "the owner has another name": -2.5,
    "the owner has the page's address": 3.0,
    "a platform's own format": 2.0,
    "in the item's part of the page": 1.0,
    "in another product's part of the page": -4.0,
    "the form or the address has a variant's id": 2.0,
    "a variant has a declared code": 2.0,
    "a variant has a price that is shown": 0.5,
    "kept as a recommendation": -3.0,
    "has labels": 0.3,
    "has stock": 0.2,
}
_ENOUGH = 2.0
_SAME_NAME, _OTHER_NAME = 0.85, 0.4
_SHORTEST_ID = 3  # a shorter number may be a quantity


def stated_variants(
    context: Context, subject: Subject, groups: Sequence[OptionGroup], declared_prices: set[Decimal]
) -> list[list[Variant]]:
    """The lists that are the item's, the surest first."""
    tree, document = context.tree, context.document
    if not (lists := list(variant_lists(document, context.money, subject.name))):
        return []
    marks = (context.marks[at] for span in subject.spans for at in context.mark_range(*span))
    shown = declared_prices | {context.money.read_mark(mark)[0] for mark in marks}
    lists = [_in_whole_units(found, shown) for found in lists]
    ids = {tree.attr(node, "value") for node in subject.nodes(tree.find("input"))}
    ids |= {choice.value for group in groups for choice in group.choices} | {
        value for _, value in parameters(document.url)
    }
    addresses = {_last_part(url) for url in (document.url, document.head_link("canonical")) if url} - {""}
    declared = subject.declared
    codes = {offer.sku for offer in (declared.product, *declared.offers)} - {None} if declared else set()

    def evidence(found: VariantList) -> Evidence:
        offers, likeness = (
            [variant.offer for variant in found.variants],
            overlap(words(found.owner.name), words(subject.name)),
        )
        tests = {
            "the owner has the item's name": likeness >= _SAME_NAME and likeness,
            "the owner has another name": found.owner.name and likeness < _OTHER_NAME,
            "the owner has the page's address": _last_part(found.owner.url or "") in addresses,
            "a platform's own format": found.is_native,
            "in the item's part of the page": subject.nodes([found.node]),
            "in another product's part of the page": found.node != NONE
            and _is_another_products(context, subject, found.node),
            "the form or the address has a variant's id": any(
                len(v.id) >= _SHORTEST_ID and v.id in ids for v in found.variants
            ),
            "a variant has a declared code": any(offer.sku in codes for offer in offers),
            "a variant has a price that is shown": any(offer.price in shown for offer in offers),
            "kept as a recommendation": found.is_aside,
            "has labels": any(offer.variant for offer in offers),
            "has stock": any(offer.availability for offer in offers),
        }
        return held(tests)

    scored = [(weigh(evidence(found), WEIGHTS), found) for found in lists]
    scored.sort(key=lambda pair: -pair[0])
    return [list(found.variants) for score, found in scored if score >= _ENOUGH]


def _last_part(url: str) -> str:
    try:
        return unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    except ValueError:
        return ""


def _is_another_products(context: Context, subject: Subject, node: int) -> bool:
    is_in_a_card = subject.start < node < context.document.zones.body_stop and not subject.nodes([node])
    return is_in_a_card or is_in_a_teaser(context, subject, node)


def _in_whole_units(found: VariantList, shown: set[Decimal]) -> VariantList:
    """Prices that are a hundred times those on the page are in cents."""
    prices = {variant.offer.price for variant in found.variants if variant.offer.price}
    if prices & shown or not any(price.scaleb(-2) in shown for price in prices):
        return found

    def scaled(variant: Variant) -> Variant:
        price, regular = (amount and amount.scaleb(-2) for amount in (variant.offer.price, variant.offer.regular_price))
        return replace(variant, offer=replace(variant.offer, price=price, regular_price=regular))

    return replace(found, variants=tuple(map(scaled, found.variants)))
