"""Finding shops that sell what is asked for, or what the user's own shop sells."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from webominer.api import products
from webominer.api.loading import load_prices
from webominer.api.shops import shop_at
from webominer.crawler import Site, sites_of
from webominer.crawler.config import read_addresses
from webominer.crawler.discovery.searxng import search_results
from webominer.crawler.discovery.survey import Survey, survey_archive, survey_sites
from webominer.crawler.plans import Planner
from webominer.crawler.schedule import DEFAULT_INTERVAL_SECONDS
from webominer.fetching import warc_reader
from webominer.fetching.blocking import run_blocking
from webominer.matching import Description, judge
from webominer.matching.keys import candidate_keys
from webominer.model import Product, UsageError
from webominer.model.times import now
from webominer.search.query import Query
from webominer.values.links import shop_name
from webominer.warehouse import Warehouse
from webominer.warehouse.offers.exports import offer_rows
from webominer.warehouse.shops import ensure_shop, find_shop, shop_for

MOST_RESULTS = 30  # sites of a search; each costs up to eight pages
_SAMPLE, _EXAMPLES, _MOST_JUDGED = 6, 3, 10


@dataclass(frozen=True, slots=True)
class SeenOffer:
    name: str
    price: Decimal | None
    currency: str | None
    url: str | None


@dataclass(frozen=True, slots=True)
class Candidate:
    """A site, by the few pages that were read. `is_shop` is None, and `note` says why, when they could not tell.

    `products` counts those seen with a price, and `matches` those that answer the query or are in the own range.
    `known` says that the warehouse has the shop already.
    """

    url: str
    is_shop: bool | None
    products: int
    matches: int
    examples: tuple[SeenOffer, ...]
    pages: int
    known: bool
    note: str | None


@dataclass(frozen=True, slots=True)
class Wanted:
    """What to look for, and where candidates come from. `file` holds addresses or is a WARC file."""

    query: str = ""
    own: str | None = None
    addresses: Sequence[str] = ()
    file: Path | None = None
    searxng: str | None = None
    delay: float = 1


def discover(
    warehouse: Warehouse | None,
    wanted: Wanted,
    tell: Callable[[Survey], None] = lambda _: None,
    *,
    allow_private: bool = True,
) -> list[Candidate]:
    """Survey the candidates, and rank the shops among them by their matches. Nothing is stored."""
    if not (wanted.addresses or wanted.file or wanted.searxng):
        raise UsageError("Say where to look: give a file of addresses with --from, or your server with --searxng.")
    own_host, own_range = _own_range(warehouse, wanted.own) if warehouse and wanted.own else (None, [])
    searches = [*filter(None, [wanted.query.strip()]), *_sample_codes(own_range)]
    if wanted.searxng and not searches:
        raise UsageError("There is nothing to search for; give some words, or your shop with --own.")
    archive = wanted.file if wanted.file and wanted.file.name.lower().endswith(warc_reader.SUFFIXES) else None
    named = [*wanted.addresses, *(read_addresses(wanted.file) if wanted.file and not archive else ())]
    sites = {site.shop: site for site in sites_of(named)}
    trusted = [url for site in sites.values() for url in site.start] if allow_private else []
    sites |= {site.shop: site for site in _searched_sites(wanted, searches) if site.shop not in sites}
    chosen = [site.with_settings({"delay": wanted.delay}) for name, site in sites.items() if name != own_host]
    surveys = [
        *(survey_archive(archive) if archive else ()),
        *run_blocking(survey_sites(chosen, trusted, searches, tell)),
    ]
    # Several addresses may have led to one site.
    by_host = {shop_name(survey.url): survey for survey in sorted(surveys, key=lambda survey: len(survey.products))}
    return _ranked(warehouse, [survey for host, survey in by_host.items() if host != own_host], wanted, own_range)


def _searched_sites(wanted: Wanted, searches: Sequence[str]) -> list[Site]:
    if not wanted.searxng:
        return []
    usable: list[str] = []
    for url in run_blocking(search_results(sites_of([wanted.searxng])[0].start[0], searches, wanted.delay)):
        with suppress(UsageError):  # such as a magnet link
            usable += sites_of([url])[0].start
    return sites_of(dict.fromkeys(usable))[:MOST_RESULTS]


def _own_range(warehouse: Warehouse, own: str) -> tuple[str, list[Product]]:
    """The own shop's host, and what it sells."""
    with warehouse.read() as connection:
        shop = find_shop(connection, own)
        fields = Product.__dataclass_fields__
        found = [
            Product(**{key: row[key] for key in fields})
            for row in offer_rows(connection, shop)[1]
            if not row["gone_at"]
        ]
    if not found:
        raise UsageError(f"{shop.name} has no offers to look for; load its price list first.")
    return shop_name(shop.url) if shop.url else shop.name, found


def _sample_codes(own_range: Sequence[Product]) -> list[str]:
    """Searches spread over the range: GTINs and model numbers, or names if it has none."""
    models = (each.mpn and " ".join(filter(None, (each.brand, each.mpn))) for each in own_range)
    by_turns = (
        (each.gtin or model) if place % 2 == 0 else (model or each.gtin)
        for place, (each, model) in enumerate(zip(own_range, models, strict=True))
    )
    codes = list(dict.fromkeys(filter(None, by_turns))) or list(dict.fromkeys(each.name for each in own_range))
    return codes[:: max(len(codes) // _SAMPLE, 1)][:_SAMPLE]


def _ranked(
    warehouse: Warehouse | None, surveys: Sequence[Survey], wanted: Wanted, own_range: Sequence[Product]
) -> list[Candidate]:
    answers = _answers(surveys, wanted.query) if wanted.query.strip() else {}
    is_mine = _range_test(own_range)
    found = []
    for survey in surveys:
        seen = list(survey.products.values())
        matches = [each for each in seen if each.name in answers.get(survey.url, ()) or is_mine(each)]
        shown = sorted(matches, key=lambda each: each.price or 0) or seen
        found.append(
            Candidate(
                url=survey.url,
                is_shop=True if seen else None if survey.problem and survey.pages < 2 else False,
                products=len(seen),
                matches=len(matches),
                examples=tuple(SeenOffer(each.name, each.price, each.currency, each.url) for each in shown[:_EXAMPLES]),
                pages=survey.pages,
                known=bool(warehouse and shop_at(warehouse, survey.url)),
                note=None if seen else survey.problem,
            )
        )
    return sorted(found, key=lambda each: (-each.matches, -each.products, each.is_shop is None, each.url))


def _answers(surveys: Sequence[Survey], query: str) -> dict[str, set[str]]:
    """The names of each site's products that `compare` would find, by asking a warehouse that is thrown away."""
    answers = defaultdict(set)
    with TemporaryDirectory() as folder, Warehouse.open(Path(folder, "survey.db"), create=True) as scratch:
        for survey in (survey for survey in surveys if survey.products):
            load_prices(scratch, survey.url, "survey", {now(): list(survey.products.values())})
        for product in products.search(scratch, Query(query)).products:
            for offer in () if product.accessory else product.offers:
                answers[offer.shop].add(offer.name)
    return answers


def _range_test(own_range: Sequence[Product]) -> Callable[[Product], bool]:
    """A test of whether another shop's product is one of the range."""
    described, index = [Description.of(each) for each in own_range], defaultdict(list)
    for place, description in enumerate(described):
        for key in candidate_keys(description):
            index[key].append(place)

    def is_mine(product: Product) -> bool:
        if not index:
            return False
        other, shared = Description.of(product), defaultdict[int, float](float)
        for key, weight in candidate_keys(other).items():
            for place in index.get(key, ()):
                shared[place] += weight
        likeliest = sorted(shared, key=shared.__getitem__, reverse=True)[:_MOST_JUDGED]
        return any(judge(described[place], other).same for place in likeliest)

    return is_mine


def add_shops(warehouse: Warehouse, urls: Sequence[str]) -> list[str]:
    """Put shops under a daily schedule, unless they have one. Returns their names."""
    names = []
    with warehouse.write() as connection:
        for site in sites_of(urls):
            shop = shop_for(connection, site.start[0])
            shop = ensure_shop(connection, shop.name, url=shop.url or site.start[0])
            Planner().schedule(connection, shop, shop.recrawl_seconds or DEFAULT_INTERVAL_SECONDS)
            names.append(shop.name)
    return names
