"""An item's own address, whichever of its addresses the page was opened by."""

import re
from collections.abc import Iterable
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from webominer.document import Document
from webominer.mining.evidence import overlap, words
from webominer.model import Product
from webominer.vocabulary.item_words import VARIANT_PARAMETERS

VARIANT_PARAMETER = re.compile(VARIANT_PARAMETERS, re.IGNORECASE)
_ID_IN_ADDRESS = re.compile(r"(?:[/_-]p?|id=)(\d{6,14})(?:\.html?|/)?$")


def parameters(url: str | None) -> list[tuple[str, str]]:
    return parse_qsl(urlsplit(url or "").query)


def with_parameters(url: str | None, added: Iterable[tuple[str, str]]) -> str | None:
    if not url:
        return None
    return urlsplit(url)._replace(query=urlencode(dict([*parameters(url), *added])), fragment="").geturl()


def without_parameters(url: str | None, names: set[str]) -> str | None:
    kept = [pair for pair in parameters(url) if pair[0] not in names]
    return urlsplit(url)._replace(query=urlencode(kept)).geturl() if url and len(kept) < len(parameters(url)) else url


def item_address(document: Document, item: Product, *, has_variants: bool) -> str | None:
    """The canonical address when it plainly names the same item, else the page's.

    Shops also point it at their front page, a category, a bare script or a sibling, which would make many items one.
    """
    canonical = document.absolute(document.head_link("canonical"))
    if not document.url or not canonical:
        return document.url or canonical
    here, there = urlsplit(document.url), urlsplit(canonical)
    if there.netloc.lower().removeprefix("www.") != here.netloc.lower().removeprefix("www."):
        return document.url
    loses_variant = not has_variants and _loses_variant(here, there, item)
    if loses_variant or not _is_same_item(here, there, words(item.name), has_variants=has_variants):
        return document.url
    return there._replace(scheme=here.scheme, netloc=here.netloc, fragment="").geturl()


def _loses_variant(here: SplitResult, there: SplitResult, item: Product) -> bool:
    """Whether only the page's address names a variant: in a parameter, or in a folder after the item's name."""
    dropped = {*parse_qsl(here.query), *parse_qsl(here.fragment)} - set(parse_qsl(there.query))
    codes = words(item.sku or "") - words(there.geturl())
    if any(VARIANT_PARAMETER.match(key) or (len(value) > 3 and value.lower() in codes) for key, value in dropped):
        return True
    folders = unquote(here.path).rstrip("/").split("/")[:-1]
    named = [at for at, folder in enumerate(folders) if overlap(words(folder), words(item.name)) > 0.6]
    return any(folder not in unquote(there.path).split("/") for at in named[:1] for folder in folders[at + 1 :])


def _is_same_item(here: SplitResult, there: SplitResult, name: frozenset[str], *, has_variants: bool) -> bool:
    own, other = (unquote(address.path).rstrip("/").rpartition("/")[2] for address in (here, there))
    kept = set(parse_qsl(there.query))
    is_named = 2 * len(words(other) & name) >= min(len(name), 4)
    if own == other and kept <= set(parse_qsl(here.query)):
        numbered = [key for key, value in kept if any(map(str.isdigit, value))]
        keeps_id = not all(re.match("(?i)c|path|page|lang", key) for key in numbered)
        return not here.query or is_named or keeps_id or bool(re.search(r"\d\d", other))
    return is_named and (has_variants or not words(own) & name)


def number_in_address(url: str | None) -> str | None:
    """The long number that ends an address, which is likely the item's."""
    parts = urlsplit(url or "")
    found = _ID_IN_ADDRESS.search(parts.path) or _ID_IN_ADDRESS.search(parts.query)
    return found[1] if found else None


def id_in_address(document: Document) -> str | None:
    """The address's number, when the page also uses it as a value: many shops show no other code."""
    number = number_in_address(document.url)
    return number if number and re.search(f"{number}(?<=[\"'=:( ]{number})[\"'&,)\\\\]", document.html) else None
