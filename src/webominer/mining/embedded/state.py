"""Products in the data that a framework leaves in the page, such as `__NEXT_DATA__`. No script is run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from webominer.document import Document
from webominer.mining.embedded import values
from webominer.mining.embedded.schema_org import availability_of
from webominer.mining.embedded.values import amount_of, code_of, decode, gtin_of, text_of
from webominer.mining.money import MoneyFormat
from webominer.model import Availability, Product
from webominer.vocabulary import data_keys as keys

_STATE = re.compile(
    r"(?:__\w+__|[sS]tate|STATE|[dD]ata|DATA|[pP]roducts?)[\"'\]]{0,2}\s?=\s?(?:JSON\.parse\()?(?=[{\[\"])"
)
_STREAMED = re.compile(r"self\.__next_f\.push\((?=\[)")
_STREAM_ROW = re.compile(r"^[0-9a-f]+:([\[{].*)", re.MULTILINE)
_PLAIN_WORDS = re.compile("[A-Za-z0-9 ]+")  # what JSON never escapes
_ASIDE = re.compile(keys.ASIDE)
_NAME_KEYS, _PRICE_KEYS = frozenset(keys.NAME), frozenset(keys.PRICE)
_INNER_REGULAR = keys.REGULAR_AMOUNT + keys.REGULAR_PRICE + keys.AMOUNT
_MOST_STATES = 4  # in one script
_DEEPEST_PRICE = 3
# Nothing on the page vouches for these prices.
_CONFIDENCE = 0.75


@dataclass(frozen=True, slots=True)
class StateList:
    """The products under one chain of keys. `is_aside` when that chain calls them recommendations or the like."""

    products: tuple[Product, ...]
    is_aside: bool


def state_lists(document: Document, money: MoneyFormat, naming: Sequence[str] = ()) -> list[StateList]:
    """The longest first. With `naming`, only scripts that have part of one of those names are read."""
    reader, found = _Reader(document, money), dict[str, dict[Product, None]]()
    clues = [max(_PLAIN_WORDS.findall(name), key=len, default="") for name in naming]
    for state in _states(document, clues or [""]):
        for trail, item in _product_objects(state):
            if product := reader.product(item):
                found.setdefault(trail, {})[product] = None
    lists = [StateList(tuple(products), bool(_ASIDE.search(trail.lower()))) for trail, products in found.items()]
    return sorted(lists, key=lambda found: -len(found.products))


def _states(document: Document, clues: list[str]) -> Iterator[Any]:
    stream = []
    for kind, text in document.scripts:
        if streamed := _STREAMED.match(text):
            stream += [part for part in values.listed(decode(text, streamed.end())) if isinstance(part, str)]
        elif "ld+json" in kind or "rice" not in text or not any(clue in text for clue in clues):
            continue
        elif "json" in kind:
            yield decode(text.lstrip())
        else:
            yield from _assigned(text)
    rows = "".join(stream)
    yield from (decode(row[1]) for row in _STREAM_ROW.finditer(rows) if "rice" in row[1])


def _assigned(script: str) -> Iterator[Any]:
    # State is assigned near the top of its script; searching whole bundles would cost more than all mining.
    for assignment in list(_STATE.finditer(script, 0, 2000))[:_MOST_STATES]:
        state = decode(script, assignment.end())
        yield decode(state) if isinstance(state, str) else state


@lru_cache(maxsize=4096)
def _plain_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.lower().replace("_", "").replace("-", "") for name in names)


@lru_cache(maxsize=4096)
def _has_name_and_price(names: tuple[str, ...]) -> bool:
    plain = _plain_keys(names)
    return not _NAME_KEYS.isdisjoint(plain) and not _PRICE_KEYS.isdisjoint(plain)


def _plain(item: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(_plain_keys(tuple(item)), item.values(), strict=True))


def _product_objects(state: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Objects with a name and a price, and the keys that lead to each, less those keys that are ids."""
    stack: list[tuple[str, Any]] = [("", state)]
    while stack:
        trail, value = stack.pop()
        if type(value) is list:
            stack += [(trail, item) for item in reversed(value) if type(item) in (dict, list)]
        elif type(value) is dict:
            if _has_name_and_price(tuple(value)):
                yield trail, _plain(value)
                continue
            for key, item in reversed(value.items()):
                if type(item) in (dict, list) and item:
                    stack.append((f"{trail[-200:]}.{key}" if key.replace("_", "").isalpha() else trail, item))


def _first(item: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((item[name] for name in names if item.get(name)), None)


class _Reader:
    def __init__(self, document: Document, money: MoneyFormat) -> None:
        self.document, self.money = document, money

    def product(self, item: dict[str, Any]) -> Product | None:
        name = text_of(_first(item, keys.NAME))
        price, currency = self._amount(item, keys.PRICE, keys.AMOUNT + keys.PRICE)
        if not name or not price:
            return None
        regular, _ = self._amount(item, keys.REGULAR_PRICE + keys.PRICE, _INNER_REGULAR)
        link = text_of(_first(item, keys.URL)) or ""
        image = text_of(_first(item, keys.IMAGE[:-1]), *keys.IMAGE) or ""
        return Product(
            name=name,
            price=price,
            regular_price=regular if regular and regular > price else None,
            currency=currency or self.money.currency(""),
            url=self.document.absolute(link) if "/" in link else None,
            image=self.document.absolute(image) if "/" in image else None,
            brand=text_of(_first(item, keys.BRAND), "name"),
            sku=code_of(_first(item, keys.SKU)),
            mpn=code_of(_first(item, keys.MPN)),
            gtin=gtin_of(_first(item, keys.GTIN)),
            availability=_availability(item),
            seller=text_of(_first(item, keys.SELLER), "name"),
            confidence=_CONFIDENCE,
        )

    def _amount(
        self, item: dict[str, Any], outer: tuple[str, ...], inner: tuple[str, ...]
    ) -> tuple[Decimal | None, str | None]:
        """Follow price keys down to a number, noting the currency on the way."""
        currency, names = None, outer
        # Storefronts that pair a handle with whole-number prices keep them in cents.
        in_cents = "handle" in item and not item.keys().isdisjoint(("compareatprice", "pricemin", "variants"))
        for _ in range(_DEEPEST_PRICE + 1):
            currency = values.currency_of(_first(item, keys.CURRENCY), self.money) or currency
            name = next((name for name in names if item.get(name)), "")
            value = next(iter(values.listed(item.get(name))), None)
            if not isinstance(value, dict):
                amount = amount_of(value, self.money, currency)
                if amount and isinstance(value, int) and (name in keys.IN_MINOR_UNITS or in_cents):
                    digits = item.get("fractiondigits")
                    amount = amount.scaleb(-digits if digits in (0, 3) else -2)
                written = self.money.read(value) if isinstance(value, str) else None
                return amount, currency or (written[1] if written else None)
            item, names, in_cents = _plain(value), inner, False
        return None, None


def _availability(item: dict[str, Any]) -> Availability | None:
    for names, meaning in ((keys.IN_STOCK, True), (keys.SOLD_OUT, False)):
        for flag in (item[name] for name in names if isinstance(item.get(name), bool)):
            return "InStock" if flag == meaning else "OutOfStock"
    return availability_of(item.get("availability") or item.get("stockstatus"))
