"""A site's sitemaps: where they are, which of their addresses are worth a visit, and what had to be skipped."""

import re
from collections.abc import Callable, Collection, Sequence
from urllib.parse import urljoin

from webominer.crawler.frontier import MAX_SITEMAPS, SITEMAP_DEPTH
from webominer.crawler.pagination import Deduplicator
from webominer.crawler.patterns import Outlook, outlook_of
from webominer.crawler.scope import Scope
from webominer.crawler.visits import Task, Visit
from webominer.fetching.hosts import site_of
from webominer.fetching.messages import FetchError, Response
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.sitemaps import MAX_ADDRESSES, MAX_BYTES, read_sitemap
from webominer.values.addresses import address_of
from webominer.values.links import link_identity
from webominer.vocabulary.site_sections import EDITORIAL

_NO_SUCH_FILE = ("not found", "not a page", "blocked", "robots.txt", "bad request", "redirect loop", "private address")
_MAX_WARNINGS = 5
_LANGUAGE = "[a-z]{2}(?:[-_][a-z]{2})?"


async def sitemap_tasks(client: PoliteClient, scope: Scope, start_url: str) -> tuple[Task, ...]:
    """The sitemaps that robots.txt names, on any host, or else a guess."""
    named = (await client.robots(start_url)).sitemaps
    urls = named or [urljoin(start_url, "/sitemap.xml")]
    kept = (url for url in urls if scope.holds(url) or not scope.is_on_site(url))
    return tuple(Task(url, "sitemap", guessed=not named) for url in kept)


def sitemap_visit(
    task: Task, response: Response, scope: Scope, products: Deduplicator, is_lead: Callable[[str, int], bool]
) -> Visit:
    """What a sitemap leads to. The visit's `message` says what of it was skipped."""
    try:
        sitemap = read_sitemap(response.body)
    except ValueError as error:
        raise FetchError(f"{task.url} {error}.", "not a page") from None
    skipped = [f"all past {MAX_ADDRESSES:,} addresses or {MAX_BYTES >> 20} MB"] if sitemap.is_cut else []
    # An index that robots.txt places on another host may list its parts there.
    urls = [
        url for url in sitemap.addresses if scope.is_on_site(url) or (sitemap.is_index and _is_beside(url, response))
    ]
    if elsewhere := len(sitemap.addresses) - len(urls):
        skipped.append(f"addresses on other hosts ({elsewhere:,})")
    follow_ups: list[str] = []
    if sitemap.is_index:
        urls = _without_translations(urls, scope.locales)
        editorial = [url for url in urls if not EDITORIAL.isdisjoint(_name_words(url))]
        follow_ups = [url for url in urls if EDITORIAL.isdisjoint(_name_words(url))]
        # Some shops call their goods "articles", so a name decides only where the goods are known to be elsewhere.
        if not follow_ups or not products.count:
            follow_ups += editorial
        elif editorial:
            skipped.append(f"sitemaps with editorial names ({len(editorial):,}), such as {editorial[0]}")
        urls = []
    elif products.count:
        unlisted = (url for url in urls if link_identity(url) not in products)
        urls = [url for url in unlisted if outlook_of(address_of(url)) is not Outlook.EDITORIAL]
    return Visit(
        task,
        response.url,
        links=tuple(url for url in urls if is_lead(url, SITEMAP_DEPTH)),
        follow_ups=tuple(Task(url, "sitemap") for url in follow_ups),
        message=f"Skipped in the sitemap {task.url}: {'; '.join(skipped)}." if skipped else None,
    )


def sitemap_warnings(visits: Sequence[Visit], unread: int) -> list[str]:
    """What the user is told of the sitemaps' visits, and of those left `unread` at the limit."""
    told = [visit for visit in visits if visit.message and not (visit.task.guessed and visit.error in _NO_SUCH_FILE)]
    warnings = [f"A sitemap was skipped. {visit.message}" if visit.error else visit.message or "" for visit in told]
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = [f"Further sitemaps skipped in whole or in part: {len(told) - _MAX_WARNINGS:,}."]
    if unread:
        warnings.append(f"Sitemaps left unread at the limit of {MAX_SITEMAPS}: {unread:,}.")
    return warnings


def _without_translations(urls: list[str], locales: Collection[str | None]) -> list[str]:
    """An index's sitemaps, but for those whose address is another's with a language that the crawl keeps out of."""
    if not locales or None in locales:
        return urls
    own = re.compile(rf"(?<=[/_.-])(?:{'|'.join(map(str, locales))})(?=[/_.-])", re.IGNORECASE)
    twins = [_LANGUAGE.join(map(re.escape, own.split(url))) for url in urls if own.search(url)]
    translated = re.compile("|".join(twins), re.IGNORECASE)
    return [url for url in urls if own.search(url) or not translated.fullmatch(url)]


def _is_beside(url: str, sitemap: Response) -> bool:
    try:
        return site_of(url) == site_of(sitemap.url)
    except FetchError:
        return False


def _name_words(url: str) -> list[str]:
    name = url.rpartition("/")[2].lower()
    return "".join(letter if letter.isalpha() else " " for letter in name).split()
