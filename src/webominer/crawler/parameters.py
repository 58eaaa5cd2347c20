"""Learning which query parameters of a shop's links do not change the item, such as the list that it was found on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from webominer.crawler.cards import Card
from webominer.crawler.visits import Visit
from webominer.model import Page, Product
from webominer.values.links import link_identity, parameters_of, without_parameters
from webominer.vocabulary.tracking import NAMING_AN_OFFER


def dropped_by_canonical(url: str, page: Page) -> set[str]:
    """The parameters of an item page's address that its canonical address does without."""
    canonical = page.products[0].url if page.kind == "product" and not page.variants else None
    dropped = parameters_of(url) - parameters_of(canonical or url)
    return dropped if link_identity(without_parameters(url, dropped)) == link_identity(canonical or "") else set()


def ignorable_parameters(visits: Sequence[Visit], by_canonical: Collection[str], known: Collection[str]) -> set[str]:
    """The further parameters that can be ignored.

    One is suggested by a canonical address, or by two cards of one name and price of whose links only one has it.
    It is accepted unless dropping it would give one link to two cards of one page, or of different names or prices.
    """
    cards = [(place, card) for place, visit in enumerate(visits) for card in visit.cards if card.url]
    if not any("?" in card.url for _, card in cards):
        return set()
    ignored = set(known)
    clashes = _clashes(cards, ignored)
    for name in sorted({*by_canonical, *_optional_parameters(card for _, card in cards)} - ignored):
        if not name.lower().startswith(NAMING_AN_OFFER) and _clashes(cards, ignored | {name}) <= clashes:
            ignored.add(name)
    return ignored - set(known)


def _optional_parameters(cards: Iterable[Card]) -> set[str]:
    alike: defaultdict[object, set[str]] = defaultdict(set)
    for card in cards:
        alike[card.url.partition("?")[0], card.name, card.price].add(card.url)
    optional = set()
    for urls in alike.values():
        names = [parameters_of(url) for url in urls]
        some = set.union(*names) - set.intersection(*names)
        if len({link_identity(without_parameters(url, some)) for url in urls}) < len(urls):
            optional |= some
    return optional


def _clashes(cards: Iterable[tuple[int, Card]], ignored: Collection[str]) -> int:
    """How many cards would have the link of another that is evidently not the same."""
    terms, on_page = set(), set()
    for place, card in cards:
        link = link_identity(without_parameters(card.url, ignored))
        terms.add((link, card.name, card.price))
        on_page.add((link, place, link_identity(card.url)))
    return len(terms) - len({key[0] for key in terms}) + len(on_page) - len({key[:2] for key in on_page})


def with_plain_links(products: Sequence[Product], ignored: Collection[str]) -> tuple[Product, ...]:
    """A page's products without the ignored parameters in their links, unless those tell two of them apart."""
    urls = {product.url: without_parameters(product.url, ignored) for product in products if product.url}
    if len(set(urls.values())) < len(urls):
        return tuple(products)
    return tuple(replace(product, url=urls[product.url]) if product.url else product for product in products)
