"""A product's variants, where a choice on the page gives each its own price."""

import re
from dataclasses import replace
from decimal import Decimal

from webominer.document.prices import find_price
from webominer.mining.detail.subject import Subject
from webominer.mining.embedded.values import amount_of, code_of
from webominer.mining.products import Context
from webominer.mining.products.traits import SOLD_OUT
from webominer.model import Product

_SURCHARGE = re.compile(r"[+]\s?\D{0,4}\d")
_EDGES = " -–—:/|()+,"


def shown_variants(context: Context, subject: Subject, product: Product) -> tuple[Product, ...]:
    """The options of the first list box, else the labels of the first radio group, that name prices."""
    tree = context.tree
    groups = [tree.find("option", select) for select in subject.nodes(tree.find("select"))]
    labels = {tree.attr(label, "for"): label for label in subject.nodes(tree.find("label"))}
    radios: dict[str, list[int]] = {}
    for node in subject.nodes(tree.select("input[type=radio]")):
        label = labels.get(tree.attr(node, "id") or "\0", tree.parent[node])
        radios.setdefault(tree.attr(node, "name"), []).append(label)
    for choices in (*groups, *radios.values()):
        variants = [variant for node in choices if (variant := _variant(context, node, product))]
        prices = [variant.price for variant in variants]
        # Delivery and warranty choices name prices too, but never the product's own.
        if len(variants) > 1 and (product.price in prices or all(_SURCHARGE.search(tree.text(n)) for n in choices[1:])):
            return tuple(variants)
    return ()


def _variant(context: Context, node: int, product: Product) -> Product | None:
    tree = context.tree
    text = tree.text(node)
    price: Decimal | None = amount_of(tree.attr(node, "data-price"), context.money, product.currency)
    label = text
    if found := find_price(text):
        price, label = context.money.amount(found[1], product.currency), found[2]
        if _SURCHARGE.search(text):
            price = product.price + price if product.price else None
    sold_out = SOLD_OUT.search(label.lower())
    if sold_out:
        label = label[: sold_out.start()] + label[sold_out.end() :]
    if not (label := label.strip(_EDGES)) or not (price or sold_out):
        return None
    return replace(
        Product(f"{product.name} {label}", price or None, url=product.url, brand=product.brand),
        currency=product.currency if price else None,
        sku=code_of(tree.attr(node, "data-sku")),
        availability="OutOfStock" if sold_out or tree.has_attr(node, "disabled") else product.availability,
    )
