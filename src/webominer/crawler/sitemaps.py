"""A site's sitemaps: where they are, and which of their addresses are worth a visit."""

from collections.abc import Callable
from urllib.parse import urljoin

from webominer.crawler.frontier import SITEMAP_DEPTH
from webominer.crawler.pagination import Deduplicator
from webominer.crawler.patterns import Outlook, outlook_of
from webominer.crawler.scope import Scope
from webominer.crawler.visits import Task, Visit
from webominer.fetching.messages import Response
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.sitemaps import read_sitemap
from webominer.values.addresses import address_of
from webominer.values.links import link_identity
from webominer.vocabulary.site_sections import EDITORIAL


async def sitemap_tasks(client: PoliteClient, scope: Scope, start_url: str) -> tuple[Task, ...]:
    named = (await client.robots(start_url)).sitemaps or [urljoin(start_url, "/sitemap.xml")]
    return tuple(Task(url, "sitemap") for url in named if scope.holds(url))


def sitemap_visit(
    task: Task, response: Response, scope: Scope, products: Deduplicator, is_lead: Callable[[str, int], bool]
) -> Visit:
    sitemap = read_sitemap(response.body)
    on_site = [url for url in sitemap.addresses if scope.is_on_site(url)]
    if sitemap.is_index:
        wanted = (url for url in on_site if EDITORIAL.isdisjoint(_name_words(url)))
        return Visit(task, response.url, follow_ups=tuple(Task(url, "sitemap") for url in wanted))
    if products.count:
        unlisted = (url for url in on_site if link_identity(url) not in products)
        on_site = [url for url in unlisted if outlook_of(address_of(url)) is not Outlook.EDITORIAL]
    return Visit(task, response.url, links=tuple(url for url in on_site if is_lead(url, SITEMAP_DEPTH)))


def _name_words(url: str) -> list[str]:
    name = url.rpartition("/")[2].lower()
    return "".join(letter if letter.isalpha() else " " for letter in name).split()
