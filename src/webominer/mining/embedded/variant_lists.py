"""Lists of variants in the data of scripts and attributes. A page may hold those of several products."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from webominer.document import NONE, Document
from webominer.mining.embedded import platforms
from webominer.mining.embedded.scripts import nested_objects, script_data
from webominer.mining.embedded.state import StateReader, first, is_aside, plain, plain_keys
from webominer.mining.embedded.values import decode, listed, objects, text_of
from webominer.mining.embedded.variant import Variant, label_in, label_of
from webominer.mining.evidence import overlap, words
from webominer.mining.money import MoneyFormat
from webominer.model import Product
from webominer.vocabulary import data_keys as keys

_LIST_KEY = re.compile(rf"(?:{keys.VARIANT_LISTS})\Z")
# Plain searches, which are many times faster than one pattern, for scripts that are worth decoding.
_CLUES = ("ariants", "ariations", '"option1"', "izes\\", 'izes"', 'kus"', "ombinations", "hildProducts")
_ATTRIBUTES = ("data-variants", "data-variations", "data-product", "data-product-json", "data-context", "data-page")
_WOOCOMMERCE = "data-product_variations"
_OTHER_NAME = 0.5  # the overlap of words under which a name is that of another product


@dataclass(frozen=True, slots=True)
class VariantList:
    """`owner` is what the data says of the product that has them; `node` the element that holds the data, or NONE.

    `is_native` when the format is one that a platform writes only for the product of the page.
    """

    variants: tuple[Variant, ...]
    owner: Product
    node: int = NONE
    is_aside: bool = False
    is_native: bool = False


def variant_lists(document: Document, money: MoneyFormat, item_name: str) -> Iterator[VariantList]:
    """`item_name` is cut from the start of variants' names, to leave their labels."""
    reader, tree = _Reader(StateReader(document, money), item_name), document.tree
    for node in tree.select(", ".join(f"[{name}]" for name in (_WOOCOMMERCE, *_ATTRIBUTES))):
        if found := tuple(platforms.woocommerce_variants(reader.state, decode(tree.attr(node, _WOOCOMMERCE)))):
            yield VariantList(found, Product(""), node, is_native=True)
        for value in tree.attr_values(node, _ATTRIBUTES):
            if value.startswith(("[", "{")):
                yield from (replace(one, node=node) for one in reader.lists(decode(value)))
    if found := tuple(platforms.prestashop_variants(reader.state, document)):
        yield VariantList(found, Product(""), is_native=True)
    for data in script_data(document, _may_have_variants, anywhere=True):
        yield from reader.lists(data)


def _may_have_variants(script: str) -> bool:
    return "rice" in script and any(clue in script for clue in (*_CLUES, *platforms.PLATFORM_KEYS))


@lru_cache(maxsize=4096)
def _list_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name, bare in zip(names, plain_keys(names), strict=True) if _LIST_KEY.search(bare))


def _may_own_variants(item: dict[str, Any]) -> bool:
    return bool(_list_keys(tuple(item))) or not platforms.PLATFORM_KEYS.isdisjoint(item)


def _entries(value: Any) -> list[dict[str, Any]]:
    """The objects of a list, of a GraphQL connection, or of a table by id."""
    if isinstance(value, dict):
        value = first(value, ("nodes", "edges", "items", "data")) or list(value.values())
    entries = (entry.get("node", entry) for entry in objects(value)[: platforms.MOST_VARIANTS])
    return [plain(entry) for entry in entries if isinstance(entry, dict)]


def _option_value(value: Any) -> str | None:
    if isinstance(value, dict):
        inner = plain(value)
        value = first(inner, keys.OPTION_VALUE) or inner.get("values")
        value = next(iter(listed(value)), None)
    return text_of(value, *keys.OPTION_VALUE)


class _Reader:
    def __init__(self, state: StateReader, item_name: str) -> None:
        self.state, self.item_name, self.address = state, item_name, state.document.base_url

    def lists(self, data: Any) -> Iterator[VariantList]:
        if isinstance(data, list) and (variants := self._variants(data, Product(""))):
            yield VariantList(variants, Product(""))
        for trail, item in nested_objects(data, _may_own_variants, inside=True):
            keys_of_lists = [
                key for key in _list_keys(tuple(item)) if isinstance(item[key], (list, dict)) and item[key]
            ]
            if (not keys_of_lists and platforms.PLATFORM_KEYS.isdisjoint(item)) or not (
                owner := self._owner(plain(item))
            ):
                continue
            if native := platforms.platform_variants(self.state, item):
                yield VariantList(tuple(native), owner, is_aside=is_aside(trail), is_native=not owner.name)
                continue
            for key in keys_of_lists:
                if variants := self._variants(item[key], owner):
                    named = owner if owner.name else replace(owner, name=_shared_name(item[key]))
                    yield VariantList(variants, named, is_aside=is_aside(trail))

    def _owner(self, item: dict[str, Any]) -> Product | None:
        """The product that has the lists, unless its name and address are another's. Its `url` may be a bare handle."""
        name, url = text_of(first(item, keys.NAME)), text_of(first(item, ("handle", "slug", "urlpart", *keys.URL)))
        if name and overlap(words(name), words(self.item_name)) < _OTHER_NAME and not (url and url in self.address):
            return None
        return replace(self.state.offer(item), url=url)

    def _variants(self, value: Any, owner: Product) -> tuple[Variant, ...]:
        entries = _entries(value)
        # Entries with lists of their own are sibling products, such as the other colours.
        if any(len(_entries(entry[key])) > 1 for entry in entries[:3] for key in _list_keys(tuple(entry))):
            return ()
        variants = []
        for entry in entries:
            offer = self.state.offer(entry)
            if not offer.price and offer.sku and offer.availability:
                offer = replace(offer, price=owner.price, regular_price=owner.regular_price, currency=owner.currency)
            if offer.price:
                number = (text_of(first(entry, keys.VARIANT_ID)) or "").rpartition("/")[2]
                variants.append(Variant(replace(offer, variant=self._label(entry, owner)), number))
        return tuple(variants)

    def _label(self, entry: dict[str, Any], owner: Product) -> str | None:
        options = first(entry, keys.OPTION_LISTS)
        values = list(options.values()) if isinstance(options, dict) else listed(options)
        label = label_of(map(_option_value, values)) if len(values) <= len(keys.OPTIONS) // 2 else None
        label = label or label_of(_option_value(next(iter(listed(entry.get(key))), None)) for key in keys.OPTIONS)
        if not label and entry.get("publictitle", "") is not None:
            label = label_in(label_in(text_of(first(entry, keys.VARIANT_NAME)), owner.name), self.item_name)
        return None if (label or "").lower() in keys.NO_OPTIONS else label


def _shared_name(value: Any) -> str:
    """The product's name, where only its variants give it: as "Name - Label", or under `product`."""
    entry = _entries(value)[0]
    if name := text_of(entry.get("product"), "title", "name") if isinstance(entry.get("product"), dict) else None:
        return name
    return (
        (text_of(entry.get("name")) or "").removesuffix(f" - {entry['publictitle']}") if "publictitle" in entry else ""
    )
