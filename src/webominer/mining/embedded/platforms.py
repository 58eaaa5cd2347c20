"""Variants in those shop platforms' formats that are more than a list of priced objects."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import product as combinations
from typing import Any

from webominer.document import Document
from webominer.mining.embedded.state import StateReader, plain
from webominer.mining.embedded.values import code_of, decode, gtin_of, listed, objects, text_of
from webominer.mining.embedded.variant import Variant, label_of
from webominer.model import Availability, Product

Data = dict[str, Any]

# An object with one of these keys may be in one of the formats.
PLATFORM_KEYS = frozenset(("optionPrices", "variant_prices", "basePrice", "productItems"))
MOST_VARIANTS = 500
_SIGNED_NUMBER = re.compile(r"-?\d{1,12}(?:\.\d+)?", re.ASCII)
_PRESTASHOP_VARIABLE = re.compile(r"\bvar (combinations|productPrice|taxRate|displayPrice|allowBuyWhenOutOfStock) ?= ?")


def platform_variants(reader: StateReader, data: Data) -> list[Variant]:
    """The variants of a Magento, Bagisto or Wix product; none for any other object."""
    if "productItems" in data:
        return list(_wix(reader, data))
    if "optionPrices" in data or "variant_prices" in data:
        return list(_magento(reader, data))
    return list(_magento_1(reader, data)) if "basePrice" in data else []


def woocommerce_variants(reader: StateReader, variations: Any) -> Iterator[Variant]:
    """From `data-product_variations`. The values of attributes are slugs, which only the form's lists spell out."""
    for item in objects(variations):
        if item.get("variation_is_visible") is not False:
            attributes = _mapping(item.get("attributes")).items()
            choices = tuple((field, text) for field, value in attributes if (text := text_of(value)))
            offer = replace(reader.offer(plain(item)), variant=label_of(value for _, value in choices))
            yield Variant(offer, text_of(item.get("variation_id")) or "", choices)


def _mapping(value: Any) -> Data:
    """An object by its keys; PHP writes an empty one as a list."""
    return value if isinstance(value, dict) else {}


def _number(value: Any) -> Decimal:
    text = text_of(value) or ""
    return Decimal(text) if _SIGNED_NUMBER.fullmatch(text) else Decimal(0)


def _priced(reader: StateReader, price: Decimal, regular: Decimal) -> Product:
    return reader.offer({"price": round(price, 2), "regularprice": round(regular, 2)})


def _options_by_child(config: Data) -> dict[str, list[tuple[str, Data]]]:
    """For each child product of a Magento configuration, its attributes' ids and their options."""
    attributes = config.get("attributes")
    children: dict[str, list[tuple[str, Data]]] = {}
    for attribute in objects(list(attributes.values()) if isinstance(attributes, dict) else attributes):
        for option in objects(attribute.get("options")):
            for child in listed(option.get("products")):
                children.setdefault(str(child), []).append((str(attribute.get("id")), option))
    return children


def _child(offer: Product, child: str, options: list[tuple[str, Data]]) -> Variant:
    label = label_of(text_of(option.get("label")) for _, option in options)
    choices = tuple((f"super_attribute[{attribute}]", str(option.get("id"))) for attribute, option in options)
    return Variant(replace(offer, variant=label), child, choices)


def _magento(reader: StateReader, config: Data) -> Iterator[Variant]:
    """From `jsonConfig` or `spConfig`. Children that are sold out are left out, unless `salable` tells them apart."""
    prices = _mapping(config.get("optionPrices") or config.get("variant_prices"))
    groups = (ids for options in _mapping(config.get("salable")).values() for ids in _mapping(options).values())
    salable = {str(child) for ids in groups for child in listed(ids)}
    for child, options in _options_by_child(config).items():
        own = plain(_mapping(prices.get(child)))
        final, old = own.get("finalprice") or own.get("final"), own.get("oldprice") or own.get("regular")
        offer = reader.offer({"price": final, "regularprice": old, "sku": _mapping(config.get("sku")).get(child)})
        stock: Availability | None = ("InStock" if child in salable else "OutOfStock") if salable else None
        yield _child(replace(offer, availability=stock), child, options)


def _magento_1(reader: StateReader, config: Data) -> Iterator[Variant]:
    """From `Product.Config`, where each option adds to the base price."""
    for child, options in _options_by_child(config).items():
        price = sum((_number(option.get("price")) for _, option in options), _number(config.get("basePrice")))
        old = sum((_number(option.get("oldPrice")) for _, option in options), _number(config.get("oldPrice")))
        yield _child(_priced(reader, price, old), child, options)


def _wix(reader: StateReader, product: Data) -> Iterator[Variant]:
    """`comparePrice` is, despite its name, the price during a sale. Unmanaged variants share the product's terms."""
    groups = [objects(option.get("selections")) for option in objects(product.get("options"))]
    names = {str(one.get("id")): text_of(one.get("description") or one.get("value")) for row in groups for one in row}
    items = [item for item in objects(product.get("productItems")) if item.get("optionsSelections")]
    if not items and groups:
        shared = next(iter(objects(product.get("productItems"))), product) | {"id": "", "sku": ""}
        rows = zip(combinations(*groups), range(MOST_VARIANTS), strict=False)
        items = [shared | {"optionsSelections": [one.get("id") for one in row]} for row, _ in rows]
    for item in items:
        if item.get("isVisible") is not False:
            offer = reader.offer(plain(item) | {"saleprice": item.get("comparePrice"), "formattedprice": None})
            label = label_of(names.get(str(selection)) for selection in listed(item.get("optionsSelections")))
            yield Variant(replace(offer, variant=label), text_of(item.get("id")) or "")


def prestashop_variants(reader: StateReader, document: Document) -> Iterator[Variant]:
    """From the script variables of PrestaShop 1.6, where a combination's `price` is a surcharge before tax."""
    script = next((text for _, text in document.scripts if "var combinations" in text), "")
    values = {found[1]: decode(script, found.end()) for found in _PRESTASHOP_VARIABLE.finditer(script)}
    shown = _number(values.get("productPrice"))
    tax = 1 if _number(values.get("displayPrice")) else 1 + _number(values.get("taxRate")) / 100
    for key, item in _mapping(values.get("combinations")).items() if shown else ():
        item = _mapping(item)
        attributes = _mapping(item.get("attributes_values"))
        # A reduction that applies to one combination alone is worked out by the shop's script.
        is_reduced = _number(item.get("price")) and item.get("specific_price")
        price = Decimal(0) if is_reduced else shown + _number(item.get("price")) * tax
        can_be_bought = _number(item.get("quantity")) > 0 or values.get("allowBuyWhenOutOfStock") is True
        offer = replace(
            _priced(reader, price, price),
            variant=label_of(map(text_of, attributes.values())),
            sku=code_of(item.get("reference")),
            gtin=gtin_of(item.get("ean13")),
            availability="InStock" if can_be_bought else "OutOfStock",
        )
        groups = (f"group_{group}" for group in attributes)
        yield Variant(offer, key, tuple(zip(groups, map(str, listed(item.get("attributes"))), strict=False)))
