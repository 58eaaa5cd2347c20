"""Imported by the fork server, so that each crawl that it forks finds the miner's patterns compiled."""

import webominer.api.crawling
from tests.support.crawling import goods, list_page

webominer.extract(list_page(goods("lamp"), "/lamps?page=2"), "https://shop.example/lamps")
