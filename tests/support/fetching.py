"""One polite request, outside any crawl."""

import asyncio
from collections import defaultdict

from webominer.fetching.http import HttpClient
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.throttle import Throttle


def fetch(request, named, limits=None, credentials=()):
    async def politely():
        async with HttpClient(named, limits) as http:
            client = PoliteClient(http, defaultdict(Throttle), delay=0)
            client.credentials = list(credentials)
            return await client.fetch(request)

    return asyncio.run(politely())
