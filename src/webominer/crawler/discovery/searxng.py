"""Asking the user's own SearXNG server for addresses, through its search API."""

import json
from collections import defaultdict
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urlencode, urlsplit

from webominer.fetching.http import HttpClient
from webominer.fetching.messages import Request, Response
from webominer.fetching.throttle import Throttle
from webominer.model import InputError


async def search_results(server: str, queries: Sequence[str], delay: float) -> list[str]:
    """The addresses on the first page of each query's results, the best ranks first."""
    parts = urlsplit(server)
    endpoint = parts._replace(path=parts.path.rstrip("/").removesuffix("/search") + "/search", query="", fragment="")
    by_rank, throttle = defaultdict(list), Throttle()
    async with HttpClient([server]) as client:
        for query in queries:
            async with throttle.turn(delay):
                # No redirect is followed, for it would take the query to a server that the user did not name.
                response = await client.send(
                    Request(f"{endpoint.geturl()}?{urlencode({'q': query, 'format': 'json'})}")
                )
            for rank, url in enumerate(_addresses(response, server)):
                by_rank[rank].append(url)
    return [url for urls in by_rank.values() for url in urls]


def _addresses(response: Response, server: str) -> list[str]:
    if response.status == HTTPStatus.FORBIDDEN:
        raise InputError(f"{server} refuses to answer in JSON; add json to search.formats in its settings.yml.")
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        raise InputError(f"{server} takes this for too many requests; add this machine to pass_ip in its limiter.toml.")
    if moved := response.headers.get("location"):
        raise InputError(f"{server} leads on to {moved.partition('?')[0]}; name that address, if you trust it.")
    try:
        return [result["url"] for result in json.loads(response.body)["results"] if isinstance(result.get("url"), str)]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{server} answered {response.status_line} with no search results; give the address of a SearXNG server."
        ) from error
