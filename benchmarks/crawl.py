"""Pages a second with no delay, beside Scrapy with hand-written selectors, on one generated shop.

    pip install scrapy && python benchmarks/crawl.py

The shop and each crawl have a process of their own. Imports are not timed; opening the warehouse, mining and
storing are, and matching the offers afterwards is not. Scrapy is told where the categories are and writes JSON lines.
The third crawl finds a new token in every page, so it can use no earlier reading. Processor time includes any child's.
"""

import asyncio
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event
from pathlib import Path
from statistics import median
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.maze import OPAQUE, TELLING, Maze
from tests.support.server import serving

PRODUCTS = 5000
ROUNDS = 3
WITH_TOKENS = "The same, with tokens"
Timing = tuple[int, int, float, float]  # pages, products, seconds, seconds of processor time


def processor_time() -> float:
    """This process's, and that of the children which have ended."""
    return sum(os.times()[:4])


def serve_shop(pipe: Connection, with_tokens: Event) -> None:
    maze, drawn = Maze(PRODUCTS), {}

    def remembered(asked: Any) -> Any:
        if asked.target not in drawn:
            drawn[asked.target] = maze(asked)
        page = drawn[asked.target]
        return f"{page}<!-- {asked.at} -->" if with_tokens.is_set() and str(page).startswith("<!doctype") else page

    with serving(remembered) as server:
        pipe.send(server.url)
        pipe.recv()


def with_webominer(url: str, folder: Path) -> Timing:
    from webominer.crawler import CrawlOptions, Site, crawl_sites
    from webominer.warehouse import Warehouse

    started, used = time.perf_counter(), processor_time()
    with Warehouse.open(folder / "shop.db", create=True) as warehouse:
        (site,) = asyncio.run(crawl_sites(warehouse, [Site(start=url, delay=0)], CrawlOptions()))
    return site.pages, site.offers, time.perf_counter() - started, processor_time() - used


def with_scrapy(url: str, folder: Path) -> Timing:
    from scrapy import Spider
    from scrapy.crawler import CrawlerProcess

    class Shop(Spider):
        name = "shop"
        start_urls = (url,)

        def parse(self, response: Any) -> Iterator[Any]:
            yield from response.follow_all(css='a[href^="/category/floor"]', callback=self.department)

        def department(self, response: Any) -> Iterator[Any]:
            yield from response.follow_all(css="main a", callback=self.category)

        def category(self, response: Any, page: int = 1) -> Iterator[Any]:
            for card in response.css("li.card"):
                yield {
                    "name": card.css("h3 a::text").get(),
                    "url": response.urljoin(card.css("h3 a::attr(href)").get()),
                    "image": response.urljoin(card.css("img::attr(src)").get()),
                    "price": card.css(".price::text").get().removeprefix("$"),
                }
            following = response.xpath("//main/nav//a[text() = $number]", number=str(page + 1))
            yield from response.follow_all(following, self.category, cb_kwargs={"page": page + 1})

    settings = {"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "ROBOTSTXT_OBEY": True, "DOWNLOAD_DELAY": 0}
    process = CrawlerProcess(settings | {"FEEDS": {folder / "products.jsonl": {"format": "jsonlines"}}})
    crawler = process.create_crawler(Shop)
    started, used = time.perf_counter(), processor_time()
    process.crawl(crawler)
    process.start()
    counts = (crawler.stats.get_value("response_received_count"), crawler.stats.get_value("item_scraped_count"))
    return *counts, time.perf_counter() - started, processor_time() - used


def timed(crawl: Callable[[str, Path], Timing], url: str, folder: Path) -> Timing:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(crawl, url, folder).result()


def compare_speed() -> None:
    ours, theirs = multiprocessing.Pipe()
    with_tokens = multiprocessing.Event()
    shop = multiprocessing.Process(target=serve_shop, args=(theirs, with_tokens), daemon=True)
    shop.start()
    url = ours.recv()
    crawls = {"Scrapy": with_scrapy, "WebOMiner, first crawl": with_webominer, "WebOMiner, next crawl": with_webominer}
    crawls[WITH_TOKENS] = with_webominer
    timings: dict[str, list[Timing]] = {name: [] for name in crawls}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            for name, crawl in crawls.items():
                (with_tokens.set if name == WITH_TOKENS else with_tokens.clear)()
                timings[name].append(timed(crawl, url, Path(folder)))
    ours.send("stop")
    shop.join()
    speeds = {name: median(pages / seconds for pages, _, seconds, _ in rounds) for name, rounds in timings.items()}
    print(f"{'':24}{'pages':>7}{'products':>10}{'pages/s':>9}{'× Scrapy':>10}{'CPU ms/page':>13}")
    for name, rounds in timings.items():
        pages, products, *_ = rounds[0]
        cost = median(1000 * used / pages for pages, _, _, used in rounds)
        print(f"{name:24}{pages:7}{products:10}{speeds[name]:9.1f}{speeds[name] / speeds['Scrapy']:10.2f}{cost:13.1f}")


def count_requests() -> None:
    from webominer import crawl

    for name, words in (("telling", TELLING), ("opaque", OPAQUE)):
        maze = Maze(2000, words)
        with serving(maze) as server, tempfile.TemporaryDirectory() as folder:
            (site,) = crawl(server.url, db=Path(folder, "shop.db"), delay=0).sites
        requests, fewest = len(server.log), maze.fewest_requests
        print(f"{name} words: {site.offers} products, {requests} requests, {requests / fewest:.2f}× the {fewest}")


if __name__ == "__main__":
    count_requests()
    compare_speed()
