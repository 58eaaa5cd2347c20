"""Variants that a page shows: as options with prices or surcharges, or as links to pages of their own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from itertools import product as combinations
from urllib.parse import parse_qsl, urlsplit

from webominer.document import NONE, facts
from webominer.document.tree import within
from webominer.mining.detail.address import VARIANT_PARAMETER, with_parameters
from webominer.mining.detail.options import Choice, OptionGroup
from webominer.mining.detail.subject import Subject
from webominer.mining.embedded import Variant
from webominer.mining.embedded.values import amount_of
from webominer.mining.embedded.variant import label_in, label_of
from webominer.mining.phrases import Phrases
from webominer.mining.products import Context
from webominer.model import Product
from webominer.vocabulary import item_words

# OpenCart, osCommerce and Zen Cart, and nopCommerce show every surcharge, so an option without one costs nothing.
_SURCHARGE_FIELD = re.compile(r"(?:option|id)\[\d+\]|product_attribute_[\d_]+")
# PrestaShop and Shopware 5 answer an address that has these fields with the page of that variant.
_ADDRESS_FIELD = re.compile(r"group\[\d+\]")
_VARIANTS = Phrases(item_words.VARIANTS)
_MOST_COMBINATIONS = 250
_MOST_PAGES = 60  # more would take too many requests to price
_REACH = 2000  # characters from the title to the links
_LONGEST_LABEL = 40


def option_variants(context: Context, subject: Subject, groups: Sequence[OptionGroup], item: Product) -> list[Variant]:
    """By options' own prices, else by surcharges, else by a table of prices, else as addresses that have the prices."""
    groups = [group for group in groups if not group.is_add_on]
    found = _priced(groups, item) or _surcharged(groups, item) or _tabulated(context, subject, groups)
    return found or _addressed(groups, item) or _switched(context, subject, groups, item)


def _variant(groups: Sequence[OptionGroup], row: Sequence[Choice], offer: Product) -> Variant:
    offer = replace(
        offer,
        variant=label_of(choice.label for choice in row),
        sku=row[0].sku if len(row) == 1 else None,
        availability="OutOfStock" if any(choice.is_sold_out for choice in row) else offer.availability,
    )
    return Variant(offer, choices=tuple((group.field, one.value) for group, one in zip(groups, row, strict=True)))


def _rows(groups: Sequence[OptionGroup], most: int) -> list[tuple[Choice, ...]]:
    """Every combination of one choice from each group; none when there are too many."""
    rows = list(islice(combinations(*(group.choices for group in groups)), most + 1))
    return rows if groups and len(rows) <= most else []


def _priced(groups: Sequence[OptionGroup], item: Product) -> list[Variant]:
    # A choice of something else names prices too, but never the item's own.
    for group in groups:
        prices = [choice.price for choice in group.choices if choice.price]
        is_named = bool(prices) and "variant" in group.field
        is_own = item.price in prices if item.price else prices and item.availability != "OutOfStock"
        if (is_named or (len(prices) > 1 and is_own)) and not any(choice.is_from for choice in group.choices):
            marks_stock = any(choice.is_sold_out for choice in group.choices)
            offer = Product("", availability="InStock" if marks_stock else None)
            return [
                _variant([group], [choice], replace(offer, price=choice.price, regular_price=choice.regular_price))
                for choice in group.choices
                if choice.price or choice.is_sold_out
            ]
    return []


def _surcharged(groups: Sequence[OptionGroup], item: Product) -> list[Variant]:
    own = [
        group
        for group in groups
        if _SURCHARGE_FIELD.fullmatch(group.field) or any(choice.surcharge for choice in group.choices)
    ]
    variants = []
    for row in _rows(own, _MOST_COMBINATIONS) if item.price else ():
        extra = sum((choice.surcharge or 0 for choice in row), Decimal(0))
        price, regular = (
            base + extra if base and base + extra > 0 else None for base in (item.price, item.regular_price)
        )
        variants.append(_variant(own, row, Product("", price, regular, availability=item.availability)))
    return variants


def _tabulated(context: Context, subject: Subject, groups: Sequence[OptionGroup]) -> list[Variant]:
    """Sylius's way: an empty element for each variant, with the options' values and the price as data attributes."""
    tree, variants = context.tree, []
    for node in subject.nodes(tree.select("div[data-value]:empty")) if groups else ():
        values = set(tree.attrs(node).values())
        pairs = [(group, choice) for group in groups for choice in group.choices if choice.value in values - {""}]
        if pairs and (found := context.money.read(tree.attr(node, "data-value"))):
            regular = amount_of(tree.attr(node, "data-original-price"), context.money, found[1])
            offer = Product("", found[0], regular if regular and regular > found[0] else None, found[1])
            variants.append(_variant([group for group, _ in pairs], [choice for _, choice in pairs], offer))
    return variants


def _addressed(groups: Sequence[OptionGroup], item: Product) -> list[Variant]:
    own = [group for group in groups if _ADDRESS_FIELD.fullmatch(group.field)]
    variants = (_variant(own, row, Product("")) for row in _rows(own, _MOST_PAGES) if item.url)
    return [replace(one, offer=replace(one.offer, url=with_parameters(item.url, one.choices))) for one in variants]


def _switched(context: Context, subject: Subject, groups: Sequence[OptionGroup], item: Product) -> list[Variant]:
    """In Shopware 6 each variant has a page of its own, which names no other's address: this page's variant alone."""
    tree = context.tree
    forms = subject.nodes(tree.select("[data-variant-switch]"))[:1] if groups else []
    own = [group for group in groups for form in forms if form < group.choices[0].span[0] < tree.end[form]]
    row = [group.selected for group in own if group.selected]
    if not own or len(row) < len(own):
        return []
    variant = _variant(own, row, Product("", item.price, item.regular_price, gtin=item.gtin))
    return [replace(variant, offer=replace(variant.offer, sku=item.sku, availability=item.availability))]


def linked_variants(context: Context, subject: Subject, *, can_be_bought: bool) -> list[Variant]:
    """Links to this page with another option in the address, else to the children of an item that is not itself sold.

    Links from an item that can be bought to other pages lead to its siblings, which are items of their own.
    """
    tree = context.tree
    anchors = [
        anchor
        for anchor in subject.nodes(tree.find("a"))
        if anchor > subject.title and tree.text_length(subject.start, anchor) < _REACH and context.document.href(anchor)
    ]
    links = _option_links(context, anchors) or ([] if can_be_bought else _child_links(context, subject, anchors))
    offers = {
        url: Product("", url=url, variant=label_in(label, subject.name) or urlsplit(url).path.strip("/").split("/")[-1])
        for label, url in links
    }
    return [Variant(offer) for offer in offers.values()] if len(offers) <= _MOST_PAGES else []


def _option_links(context: Context, anchors: Sequence[int]) -> list[tuple[str, str]]:
    """Only when one parameter varies: with several, no link names a whole variant."""
    tree, here = context.tree, urlsplit(context.document.url or "")
    by_parameter = defaultdict[str, dict[str, tuple[str, str]]](dict)
    for anchor in anchors:
        there = urlsplit(url := context.document.href(anchor) or "")
        label = tree.text(anchor) or next(iter(tree.attr_values(anchor, ("aria-label", "title"))), "")
        if there.query and there[:3] == here[:3] and 0 < len(label) <= _LONGEST_LABEL:
            for name, value in parse_qsl(there.query):
                if VARIANT_PARAMETER.match(name):
                    by_parameter[name].setdefault(value, (label, url))
    varying = [links for links in by_parameter.values() if len(links) > 1]
    return list(varying[0].values()) if len(varying) == 1 else []


def _child_links(context: Context, subject: Subject, anchors: Sequence[int]) -> list[tuple[str, str]]:
    """A run of links under a heading such as "Variants", or of links named as the item with something added."""
    tree, name = context.tree, subject.name.lower()
    for run in _runs(context, anchors):
        texts = [tree.text(anchor) for anchor in run]
        before = within(tree.texts, subject.start, run[0])[-1:]
        is_headed = any(_VARIANTS.is_all(tree.value[node].lower()) and tree.anchor[node] == NONE for node in before)
        are_named = len(run) > 1 and all(text.lower().startswith(name) and len(text) > len(name) for text in texts)
        if (is_headed or are_named) and not tree.facts[run[0]] & facts.NAV:
            return [(text, context.document.href(anchor) or "") for text, anchor in zip(texts, run, strict=True)]
    return []


def _runs(context: Context, anchors: Sequence[int]) -> Iterator[list[int]]:
    """Text links with one tag path and no words between them."""
    tree, run = context.tree, list[int]()
    for anchor in (anchor for anchor in anchors if tree.text_length(anchor)):
        if run and (tree.path[anchor] != tree.path[run[-1]] or tree.text_length(tree.end[run[-1]], anchor) > 2):
            yield run
            run = []
        run.append(anchor)
    if run:
        yield run
