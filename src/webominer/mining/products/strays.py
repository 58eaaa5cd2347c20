"""Blocks that stand among a list's cards and are no products: promotion tiles, banners and footnotes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from webominer.mining.evidence import words
from webominer.mining.products.context import Context
from webominer.mining.products.reading import CardReading

_LEAST_CARDS = 3  # fewer priced cards do not show what is usual
_USUAL = 0.75  # the share of links that have the usual shape


class Addressing:
    """What the addresses of a list's products have in common: their host, and a folder such as /products/."""

    def __init__(self, urls: Iterable[str]) -> None:
        parts = [_parts(url) for url in urls]
        counts = Counter(part for own in parts for part in own)
        self.usual = {part for part, count in counts.items() if count >= max(_USUAL * len(parts), 2)}

    @property
    def names_a_folder(self) -> bool:
        return any(part.endswith("/") for part in self.usual)

    def fits(self, url: str | None) -> bool:
        return not self.usual or (url is not None and self.usual <= _parts(url))


def _parts(url: str) -> set[str]:
    """The host, each folder, and the kind of file."""
    address = urlsplit(url)
    *folders, last = address.path.strip("/").split("/")
    return {address.netloc, *(f"{folder}/" for folder in folders), "." + last.partition(".")[2][-4:]}


def without_strays(context: Context, readings: list[CardReading]) -> list[CardReading]:
    """The cards less those that lack a price where the others have theirs, and lead elsewhere or are slogans."""
    priced = [one for one in readings if one.has_price_tag and not one.pricing.is_doubtful]
    if len(priced) < _LEAST_CARDS or 2 * len(priced) <= len(readings):
        return readings
    path = context.tree.path
    places = Counter(place for one in priced for place in {path[amount.mark.first] for amount in one.pricing.amounts})
    odd = [
        one
        for one in readings
        if not any(places[path[amount.mark.first]] > 1 for amount in one.pricing.amounts) or _is_worded(one, priced)
    ]
    if not odd:
        return readings
    addressing = Addressing(one.product.url for one in priced if one.product.url)
    strays = {one.card for one in odd if _is_stray(one, addressing, context.document.base_url)}
    return [one for one in readings if one.card not in strays]


def _is_worded(reading: CardReading, priced: Sequence[CardReading]) -> bool:
    """Whether the card has no price but in words, such as "Gifts under $25", where the first cards have tags."""
    price = reading.pricing.price
    if price and price.is_tag and "amid unknown words" not in price.evidence:
        return False
    return not price or all(
        one.pricing.price and "amid unknown words" not in one.pricing.price.evidence for one in priced[:3]
    )


def _is_stray(reading: CardReading, addressing: Addressing, page: str) -> bool:
    product, name, amounts = reading.product, reading.naming.name, reading.pricing.amounts
    if product.availability == "OutOfStock":
        return False
    if not amounts and product.url and not addressing.fits(product.url):
        # A product without a price may be filed elsewhere, but under its name, and not beside this list.
        is_named = len(words(product.name) & words(urlsplit(product.url).path)) > 1
        return not is_named or any(part.endswith("/") for part in _parts(product.url) & _parts(page) - addressing.usual)
    if not addressing.fits(product.url):
        is_tag = reading.has_price_tag and all("amid unknown words" not in amount.evidence for amount in amounts)
        # A product that is sold elsewhere, or has no page, still has a plain price, and one photo.
        return not is_tag or len(amounts) > 6 or reading.photo is None
    is_slogan = bool(name and amounts) and all(name and amount.mark.first in name.nodes for amount in amounts)
    return is_slogan and (not addressing.names_a_folder or reading.photo is None)
