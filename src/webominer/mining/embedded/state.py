"""Products in the data that a framework leaves in the page, such as `__NEXT_DATA__`. No script is run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from webominer.document import Document
from webominer.mining.embedded import values
from webominer.mining.embedded.offers import availability_of
from webominer.mining.embedded.scripts import nested_objects, script_data
from webominer.mining.embedded.values import amount_of, code_of, flag_of, gtin_of, number_of, text_of
from webominer.mining.evidence import overlap, words
from webominer.mining.money import MoneyFormat
from webominer.model import Availability, Product
from webominer.vocabulary import data_keys as keys

_PLAIN_WORDS = re.compile("[A-Za-z0-9 ]+")  # what JSON never escapes
_ASIDE, _OTHERS = re.compile(keys.ASIDE), re.compile(f"{keys.ASIDE}|{keys.NOT_A_LISTING}")
_NAME_KEYS, _PRICE_KEYS = frozenset(keys.NAME), frozenset(keys.PRICE)
_INNER_REGULAR = keys.REGULAR_AMOUNT + keys.REGULAR_PRICE + keys.AMOUNT
_DEEPEST_PRICE = _DEEPEST_NAME = 3
_SAME_NAME = 0.9
# Nothing on the page vouches for these prices.
_CONFIDENCE = 0.75


@dataclass(frozen=True, slots=True)
class StateList:
    """The products under one chain of keys. `is_aside` when that chain calls them recommendations or the like."""

    products: tuple[Product, ...]
    is_aside: bool


def state_lists(document: Document, money: MoneyFormat, naming: Sequence[str] = ()) -> list[StateList]:
    """The longest first. With `naming`, only scripts that have part of one of those names are read."""
    reader, found = StateReader(document, money), dict[str, dict[Product, None]]()
    clues = [max(_PLAIN_WORDS.findall(name), key=len, default="") for name in naming]
    for state in script_data(document, lambda text: "rice" in text and any(clue in text for clue in clues or [""])):
        for trail, item in nested_objects(state, lambda item: _has_name_and_price(tuple(item))):
            if product := reader.product(plain(item)):
                found.setdefault(trail, {})[product] = None
    lists = [StateList(tuple(products), bool(_OTHERS.search(trail.lower()))) for trail, products in found.items()]
    return sorted(lists, key=lambda found: -len(found.products))


def stated_item(document: Document, money: MoneyFormat, name: str, number: str | None) -> Product | None:
    """The first product in the page's scripts that has this name or this number, and a price."""
    reader, own = StateReader(document, money), words(name)
    clues = [max(_PLAIN_WORDS.findall(name), key=len, default=""), number or name]

    def is_wanted(script: str) -> bool:
        return "rice" in script and any(clue in script for clue in clues)

    for state in script_data(document, is_wanted, anywhere=True):
        for trail, item in nested_objects(state, lambda item: _has_price(tuple(item)), inside=True):
            is_it = overlap(words(_name_of(item := plain(item))), own) > _SAME_NAME or (
                number and number in item.values()
            )
            if is_it and not is_aside(trail) and (offer := reader.offer(item)).price:
                return offer
    return None


def _name_of(item: dict[str, Any]) -> str:
    """An object's own name, else that in the part of it which describes the product."""
    for _ in range(_DEEPEST_NAME):
        if name := text_of(first(item, keys.NAME)):
            return name
        item = plain(inner) if isinstance(inner := first(item, keys.DESCRIBING), dict) else {}
    return ""


@lru_cache(maxsize=4096)
def _has_price(names: tuple[str, ...]) -> bool:
    return not _PRICE_KEYS.isdisjoint(plain_keys(names))


def is_aside(trail: str) -> bool:
    """Whether these keys lead to recommendations, the cart or the like."""
    return bool(_ASIDE.search(trail.lower()))


@lru_cache(maxsize=4096)
def plain_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.lower().replace("_", "").replace("-", "") for name in names)


@lru_cache(maxsize=4096)
def _has_name_and_price(names: tuple[str, ...]) -> bool:
    own = plain_keys(names)
    return not _NAME_KEYS.isdisjoint(own) and not _PRICE_KEYS.isdisjoint(own)


def plain(item: dict[str, Any]) -> dict[str, Any]:
    """The object with its keys spelled as `data_keys` has them."""
    return dict(zip(plain_keys(tuple(item)), item.values(), strict=True))


def first(item: dict[str, Any], names: tuple[str, ...]) -> Any:
    """The value of the first of these keys that has one."""
    return next(filter(None, map(item.get, names)), None)


class StateReader:
    def __init__(self, document: Document, money: MoneyFormat) -> None:
        self.document, self.money = document, money

    def product(self, item: dict[str, Any]) -> Product | None:
        """The product that an object with plain keys stands for, when it has a name and a price."""
        offer = self.offer(item)
        return offer if offer.name and offer.price else None

    def offer(self, item: dict[str, Any]) -> Product:
        """Whatever an object with plain keys says of a product or a variant."""
        if flag_of(item.get("onsale")) is False:  # a sale price may be kept for later
            item = {key: value for key, value in item.items() if not key.startswith("saleprice")}
        price, currency = self._amount(item, keys.PRICE, keys.AMOUNT + keys.PRICE)
        regular, _ = self._amount(item, keys.REGULAR_PRICE + keys.PRICE, _INNER_REGULAR)
        link = text_of(first(item, keys.URL)) or ""
        image = text_of(first(item, keys.IMAGE[:-1]), *keys.IMAGE) or ""
        return Product(
            name=text_of(first(item, keys.NAME)) or "",
            price=price,
            regular_price=regular if price and regular and regular > price else None,
            currency=(currency or self.money.currency("")) if price else None,
            url=self.document.absolute(link) if "/" in link else None,
            image=self.document.absolute(image) if "/" in image else None,
            brand=text_of(first(item, keys.BRAND), "name"),
            sku=code_of(first(item, keys.SKU)),
            mpn=code_of(first(item, keys.MPN)),
            gtin=gtin_of(first(item, keys.GTIN)),
            availability=_availability(item),
            seller=text_of(first(item, keys.SELLER), "name"),
            confidence=_CONFIDENCE,
        )

    def _amount(
        self, item: dict[str, Any], outer: tuple[str, ...], inner: tuple[str, ...]
    ) -> tuple[Decimal | None, str | None]:
        """Follow price keys down to a number, noting the currency on the way."""
        currency, names = None, outer
        # Storefronts that pair a handle with whole-number prices keep them in cents.
        in_cents = "handle" in item and not item.keys().isdisjoint(("compareatprice", "pricemin", "variants"))
        in_cents |= not item.keys().isdisjoint(keys.BESIDE_MINOR_UNITS)
        for _ in range(_DEEPEST_PRICE + 1):
            currency = values.currency_of(first(item, keys.CURRENCY), self.money) or currency
            name = next(filter(item.get, names), "")
            value = next(iter(values.listed(item.get(name))), None)
            if not isinstance(value, dict):
                amount = amount_of(value, self.money, currency)
                if amount and isinstance(value, int) and (name in keys.IN_MINOR_UNITS or in_cents):
                    digits = item.get("fractiondigits")
                    amount = amount.scaleb(-digits if digits in (0, 3) else -2)
                written = self.money.read(value) if isinstance(value, str) else None
                return amount, currency or (written[1] if written else None)
            item, names, in_cents = plain(value), inner, False
        return None, None


def _availability(item: dict[str, Any]) -> Availability | None:
    """By a flag, else by a status word, else by the count in stock."""
    item = item | {key: value for part in keys.STOCK for key, value in plain(_object(item.get(part))).items()}
    for names, meaning in ((keys.IN_STOCK, True), (keys.SOLD_OUT, False)):
        for flag in (item[name] for name in names if isinstance(item.get(name), bool)):
            return "InStock" if flag == meaning else "OutOfStock"
    if status := availability_of(first(item, keys.STOCK_STATUS)):
        return status
    if first(item, keys.UNLIMITED) is True or item.get("manageinventory") is False:
        return "InStock"
    counts = (number_of(item.get(name)) for name in keys.STOCK_COUNT)
    return next(("InStock" if count else "OutOfStock" for count in counts if count is not None), None)


def _object(value: Any) -> dict[str, Any]:
    """A stock object, whose `quantity` is the count in stock; elsewhere that word counts what is bought."""
    return {"stock" if key == "quantity" else key: part for key, part in value.items()} if type(value) is dict else {}
