"""Whether two readings at one shop are of the same item, judged by codes, name, photo and price.

An address proves nothing alone: shops redirect dead ones to other products, and use them again.
"""

import re
from enum import IntEnum

from webominer.model import Product
from webominer.values.links import link_core, link_identity

_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_PHOTO_SIZE = re.compile(
    r"[-_/]\d{2,4}x\d{0,4}(?=[._/@])|@\dx|\.(?:jpe?g|png|webp|avif|gif)(?=\?)|(?<=[?&])(?:w|h|width|height|v)=[^&#]*&?",
    re.IGNORECASE,
)
_NO_PHOTO = re.compile(r"place_?holder|no[-_]?(?:image|photo|picture)|not[-_]found|coming[-_]soon", re.IGNORECASE)
_SHORTEST_STEM = 4  # "lamp" and "lamps" are one word; "pro" and "projector" are not


class Names(IntEnum):
    """How alike two names are."""

    UNRELATED = 0
    AKIN = 1  # they share a word other than the brand
    REWORDED = 2  # words were only added or dropped
    EQUAL = 3


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split())


def photo_identity(url: str | None) -> str | None:
    """The same text for every size and format of one photo; None for a placeholder."""
    if not url or _NO_PHOTO.search(url):
        return None
    return _PHOTO_SIZE.sub("", link_identity(url))


def differ(one: object, other: object) -> bool:
    """Whether both are known, and are not equal."""
    return bool(one and other and one != other)


def agree(one: object, other: object) -> bool:
    """Whether both are known, and are equal."""
    return bool(one and one == other)


def codes(product: Product) -> tuple[str | None, str | None]:
    """The SKU and the GTIN, spelled so that they can be compared."""
    return product.sku and plain_name(product.sku), product.gtin and product.gtin.lstrip("0")


def compare_names(seen: Product, known: Product) -> Names:
    ours, theirs = (_WORD.findall(plain_name(each.name).removesuffix("...")) for each in (seen, known))
    if ours == theirs:
        return Names.EQUAL
    brand = set(_WORD.findall(plain_name(f"{seen.brand or ''} {known.brand or ''}")))
    short, long = sorted((ours, theirs), key=lambda words: len("".join(words)))
    is_cut_off = bool(short) and not short[-1].isdecimal() and "".join(long).startswith("".join(short))
    if set(short) - brand and (is_cut_off or all(_has_word(long, word) for word in short)):
        return Names.REWORDED
    # Few cards state their brand, but names begin with it.
    start = next((n for n, (one, other) in enumerate(zip(short, long, strict=False)) if one != other), len(short))
    shared = any(_has_word(long[start:], word) for word in short[start:] if word not in brand and len(word) > 1)
    return Names.AKIN if shared else Names.UNRELATED


def _has_word(words: list[str], word: str) -> bool:
    is_stem = len(word) >= _SHORTEST_STEM and not word.isdecimal()
    return word in words or (is_stem and any(o[:-1] == word or word[:-1] == o or o[:-2] == word for o in words))


def _same_numbers(seen: Product, known: Product) -> bool:
    """A new wording may add or drop numbers, but 128 GB turning into 256 GB is another item."""
    ours, theirs = (set(_NUMBER.findall(each.name)) for each in (seen, known))
    return ours <= theirs or theirs <= ours


def _same_price(seen: Product, known: Product) -> bool:
    return bool(known.price) and known.price in (seen.price, seen.regular_price)


def is_same_item(seen: Product, known: Product, *, same_link: bool | None = None) -> bool:
    """Whether the item that a known offer's address now leads to is still that offer's.

    The name or a code settles it. The more of the name has changed, the more the photo or the price must vouch for
    it, and they must do more after a redirect than under the same link.
    """
    pairs = list(zip(codes(seen), codes(known), strict=True))
    names = compare_names(seen, known)
    if names is Names.EQUAL or any(agree(*pair) for pair in pairs):
        return True
    if differ(*pairs[1]) or not _same_numbers(seen, known):
        return False
    if same_link is None:
        same_link = not (seen.url and known.url) or link_core(seen.url or "") == link_core(known.url or "")
    photos = photo_identity(seen.image), photo_identity(known.image)
    photo, price = agree(*photos), _same_price(seen, known)
    looks_other = differ(*photos) or differ(*pairs[0])
    if names is Names.REWORDED:
        return photo or price or (same_link and not looks_other)
    if same_link:
        return (price and not looks_other) or (photo and names is Names.AKIN)
    return names is Names.AKIN and photo and price


def is_page_of_card(page: Product, card: Product) -> bool:
    """Whether an item's page is about the card that links to it. They word things differently, so any sign will do."""
    words = [set(_WORD.findall(plain_name(each.name))[1:]) for each in (page, card)]
    photo = agree(photo_identity(page.image), photo_identity(card.image))
    return photo or _same_price(page, card) or bool(words[0] & words[1]) or is_same_item(page, card, same_link=True)


def is_successor(new: Product, old: Product) -> bool:
    """Whether an offer that has appeared at a new address is one that has left its old one.

    With no link between them, it takes a code, or two of name, photo and price.
    """
    terms = ((new.currency, old.currency), (new.seller, old.seller), (new.condition or "new", old.condition or "new"))
    pairs = list(zip(codes(new), codes(old), strict=True))
    if any(differ(*pair) for pair in (*terms, *pairs)):
        return False
    names = compare_names(new, old)
    if any(agree(*pair) for pair in pairs):
        return names is not Names.UNRELATED or agree(*pairs[1]) or _same_price(new, old)
    if not _same_numbers(new, old) or differ(new.variant, old.variant):
        return False
    photos = photo_identity(new.image), photo_identity(old.image)
    if agree(*photos):
        return names >= Names.REWORDED or (names is Names.AKIN and _same_price(new, old))
    return names is Names.EQUAL and _same_price(new, old) and not differ(*photos)
