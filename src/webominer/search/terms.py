"""Search terms: those under which an offer is indexed, and those that a query asks for."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from webominer.matching.listing import LONGEST_NAME, SUBJECT_ENDS
from webominer.matching.quantities import Quantity, split_quantities
from webominer.matching.words import by_token, chunks, fold, squash, words
from webominer.vocabulary.units import UNITS
from webominer.vocabulary.variants import ACCESSORIES, ACCESSORY_CATEGORIES, COLOURS
from webominer.warehouse.products.grouping import Member
from webominer.warehouse.products.search import OfferTerms, Spellings

# A shorter word would begin too many others: "pro" must not find "protector".
SHORTEST_PREFIX = 5
LONGEST_TERM = 40

_SUBJECT_END = re.compile(rf"(?<=\w)\W+(?:{'|'.join(sorted(SUBJECT_ENDS))})\b")
_CLAUSE_END = re.compile(r", |[(|;]| - ")
# Scripts written without spaces are indexed as overlapping pairs of characters.
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")
_PLURAL = re.compile(r"(?<=[a-z]{2}[^su])s$")
_SILENT_END = re.compile(r"(?:(?<=[sxz])|(?<=[cs]h))e$")


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """One form for a word and its English plural; it need not be a word itself."""
    if word.endswith(("s", "e")):
        word = re.sub("ie$", "y", _SILENT_END.sub("", _PLURAL.sub("", word)))
    return word.replace(".", "p")[:LONGEST_TERM]


def stems(text: str) -> list[str]:
    return list(_stems(fold(text))) if text else []


@by_token
def _stems(token: str) -> Iterator[str]:
    return map(stem, words(token))


_words, _chunks = by_token(words), by_token(chunks)


_ACCESSORIES = frozenset(map(stem, ACCESSORIES))
_ACCESSORY_CATEGORIES = _ACCESSORIES | frozenset(map(stem, ACCESSORY_CATEGORIES))


def names_accessory(found: Iterable[str]) -> bool:
    return not _ACCESSORY_CATEGORIES.isdisjoint(found)


def offer_terms(member: Member) -> OfferTerms:
    item = member.item
    name = fold(item.name[:LONGEST_NAME])
    subject = name if SUBJECT_ENDS.isdisjoint(_words(name)) else _SUBJECT_END.split(name)[0]
    quantities, _ = split_quantities(name)
    clause = _chunks(split_quantities(_CLAUSE_END.split(subject)[0])[1])
    nouns = [stem(chunk) for chunk in clause if chunk.isalpha() and chunk not in COLOURS]
    category = (member.category or "")[:LONGEST_NAME]
    shelf = stems(category.rpartition(">")[2])
    codes = " ".join(filter(None, (item.brand, item.mpn, item.sku, item.gtin)))[:LONGEST_NAME]
    terms = _text_terms(fold(f"{name} {codes} {category}"))
    for quantity in quantities:
        terms += _roundings(quantity, quantity.unit, UNITS[quantity.unit][2])
    return OfferTerms(
        offer_id=member.id,
        brand=fold(item.brand or next(_chunks(name), "")),
        subject=[*_stems(subject), *stems(item.brand or "")],
        kind=[*nouns[-1:], *shelf[-1:]],
        # A shelf of "Monitors & Accessories" holds both.
        accessory=sorted(_ACCESSORIES.intersection(nouns) or _accessory_shelf(category, shelf)),
        category=stems(category),
        terms=list(dict.fromkeys(terms)),
    )


def _accessory_shelf(category: str, shelf: list[str]) -> frozenset[str]:
    mixed = shelf and re.search(r"[&,/]| and ", category.rpartition(">")[2])
    return frozenset() if mixed else _ACCESSORY_CATEGORIES.intersection(shelf[-1:])


def _text_terms(folded: str) -> list[str]:
    return [*_token_terms(folded), *_joined_codes(list(_words(folded)))]


@by_token
def _token_terms(token: str) -> list[str]:
    whole = [squash(chunk)[:LONGEST_TERM] for chunk in chunks(token)]
    return [*(term for word in words(token) for term in _word_terms(word)), *whole]


def _word_terms(word: str) -> list[str]:
    if word.isascii():
        return [stem(word)]
    terms: list[str] = []
    for part in filter(None, _UNSPACED.split(word)):
        terms += [*map("".join, pairwise(part)), part[-1]] if _UNSPACED.match(part) else [stem(part)]
    return terms


def _joined_codes(found: list[str]) -> list[str]:
    """Letters and the number beside them, so that "RTX 4070" and "RTX4070" find each other."""
    return [(a + b).replace(".", "p")[:LONGEST_TERM] for a, b in pairwise(found) if a[0].isdigit() != b[0].isdigit()]


def _quantity_term(amount: float, unit: str) -> str:
    return f"{amount:.3f}".rstrip("0").rstrip(".").replace(".", "p") + f"q{unit}"


@lru_cache(maxsize=2**12)
def _roundings(quantity: Quantity, unit: str, size: float) -> tuple[str, ...]:
    """The quantity in a unit: exactly, and as the whole numbers that a shop could call it."""
    exact = quantity.size / size
    wholes = (Quantity(float(n), unit, quantity.dimension, n * size) for n in {math.floor(exact), math.ceil(exact)})
    amounts = [exact, *sorted(whole.amount for whole in wholes if whole.agrees_with(quantity))]
    return tuple(_quantity_term(amount, unit) for amount in amounts)


def quantity_spellings(quantity: Quantity) -> Spellings:
    units = sorted({(unit, size) for unit, dimension, size in UNITS.values() if dimension == quantity.dimension})
    terms = (term for unit, size in units for term in _roundings(quantity, unit, size))
    return tuple((term,) for term in dict.fromkeys(terms))


def chunk_spellings(chunk: str) -> Spellings:
    """The terms that find a word, a number or a code of a query: as a whole, or in its parts."""
    parts, whole = words(chunk), squash(chunk)[:LONGEST_TERM]
    if _UNSPACED.search(chunk):
        terms = (term for part in parts for term in _word_terms(part))
        return (tuple(f"{term}*" if len(term) == 1 and _UNSPACED.match(term) else term for term in terms),)
    if len(parts) == 1:
        term = stem(parts[0])
        return ((f"{term}*" if term.isalpha() and len(term) >= SHORTEST_PREFIX else term,),)
    in_parts = _joined_codes(parts) or [stem(part) for part in parts]
    return ((f"{whole}*" if len(whole) >= SHORTEST_PREFIX else whole,), tuple(in_parts))
