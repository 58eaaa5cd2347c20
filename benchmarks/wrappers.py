"""Learning by one example, and the speed of a wrapper against mining.

    python benchmarks/wrappers.py CORPUS_FOLDER [records|results|shops ...]

The folder has `records/` and `results/`, each of NAME.html.gz beside NAME.json with the page's `url`, its labelled
`records` and `optional` ones. One labelled record of each page is the example. A row matches a labelled record when it
holds 90% of its words. On each page of `shops/` a wrapper is learned with no example,
and a crawl's later pages are timed too.
"""

import gzip
import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import webominer
from webominer.document import parse
from webominer.loading.records.templates import SiteTemplates
from webominer.loading.site_reader import SitePage, read_page
from webominer.mining.products import Context
from webominer.model.collector import collector_paused
from webominer.wrappers import Wrapper
from webominer.wrappers.examples import normal
from webominer.wrappers.profiles import texts_in

Labelled = dict[str, str]


def row_f1(rows: list[str], wanted: list[Labelled], optional: list[Labelled]) -> float:
    free, hits = list(rows), 0
    for position, record in enumerate([*wanted, *optional]):
        words = [normal(word) for value in record.values() for word in re.findall(r"\w+", value)]
        best = max(free, key=lambda row: sum(word in row for word in words), default="")
        if best in free and sum(word in best for word in words) >= 0.9 * len(words):
            free.remove(best)
            hits += position < len(wanted)
    return 2 * hits / (hits + len(free) + len(wanted))


def rows_of(page: webominer.Page) -> list[str]:
    return [normal(" ".join(texts_in([row]))) for row in page.record_sets[0].rows]


def seconds(work: Callable[[], object]) -> float:
    """CPU time; the better of two."""
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def timings(html: bytes, url: str, wrapper: Wrapper) -> tuple[float, float, float]:
    """The time of parsing alone, of mining the whole page, and of reading it with a wrapper."""
    return (
        seconds(lambda: collector_paused()(parse)(html, url)),
        seconds(lambda: webominer.extract(html, url).to_dict()),
        seconds(lambda: webominer.extract(html, url, wrapper).to_dict()),
    )


def report_speed(times: list[tuple[float, float, float]]) -> None:
    parsing, mining, applying = map(sum, zip(*times, strict=True))
    parsed = (mining - parsing) / (applying - parsing)
    print(f"  a wrapper is {mining / applying:.1f} times as fast as mining, and {parsed:.1f} times after parsing")


def pages(folder: Path) -> Iterator[tuple[str, dict[str, Any], bytes]]:
    for path in sorted(folder.glob("*.json")):
        yield path.stem, json.loads(path.read_bytes()), gzip.decompress(path.with_suffix(".html.gz").read_bytes())


@collector_paused()
def crawled(templates: SiteTemplates, html: bytes, url: str, in_full: bool) -> SitePage:
    return read_page(templates, Context.of(parse(html, url)), in_full=in_full)


def offers(found: SitePage) -> list[webominer.Product]:
    return [replace(product, confidence=None) for product in found.page.products]


def measure_shops(folder: Path) -> None:
    times, crawls, unsearched, differing = [], [], 0, []
    for name, labels, html in pages(folder):
        url, templates = labels["url"], SiteTemplates(())
        first, later = (crawled(templates, html, url, in_full=False) for _ in range(2))
        if first.match:
            times.append(timings(html, url, first.match.outcome.wrapper))
            crawls.append([seconds(partial(crawled, templates, html, url, in_full)) for in_full in (True, False)])
            unsearched += bool(later.match and later.match.outcome.reading.unread)
            differing += [name] * (offers(first) != offers(later))
    searching, skipping = map(sum, zip(*crawls, strict=True))
    print(f"shops: {len(times)} pages, of which a crawl does not search {unsearched}; other products on {differing}")
    report_speed(times)
    print(f"  a crawl mines them {searching / skipping:.1f} times as fast as with the search")


def measure(folder: Path) -> None:
    scores, times = [], []
    for name, labels, html in pages(folder):
        example = labels["records"][len(labels["records"]) // 2]
        try:
            wrapper = webominer.learn(html, url=labels["url"], examples=[example])
            page = webominer.extract(html, labels["url"], wrapper)
        except webominer.WebOMinerError as error:
            print(f"  {name}: {error}"[:200], file=sys.stderr)
            scores.append(0.0)
            continue
        scores.append(row_f1(rows_of(page), labels["records"], labels["optional"]))
        if scores[-1] < 0.9:
            print(f"  {name}: {scores[-1]:.2f}", file=sys.stderr)
        times.append(timings(html, labels["url"], wrapper))
    print(f"{folder.name}: {len(scores)} pages, row F1 {fmean(scores):.3f}")
    report_speed(times)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    for task in sys.argv[2:] or ("records", "results", "shops"):
        (measure_shops if task == "shops" else measure)(corpus / task)
