"""How often an audit mends a misread list in its first crawl, and how often it troubles a list that is read rightly.

    python benchmarks/mending.py CORPUS_FOLDER [--only TEXT] [--failures]

Each list page is served on loopback, its links rewritten to item pages made from its labels. It is crawled as it is,
and then as new shops with the miner forced to take another amount of each card for the price, or another text
for the name. A page counts as forced when that makes at least three cards wrong, and as mended when all the labelled
cards that the unforced miner reads rightly are stored with their right name and price.
"""

import argparse
import asyncio
import gzip
import json
import re
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from decimal import Decimal
from difflib import SequenceMatcher
from html import escape
from pathlib import Path
from typing import Any
from unittest.mock import patch

from sqlalchemy import select

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.crawling import html_page
from tests.support.server import serving
from webominer.crawler import CrawlOptions, Site, SiteReport, crawl_sites
from webominer.document import NONE, parse
from webominer.mining import mine
from webominer.mining.products import Context, reading
from webominer.mining.products.names import Naming
from webominer.mining.products.pricing import Pricing
from webominer.model import Product
from webominer.warehouse import Warehouse
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops

LEAST_WRONG = 3
Label = dict[str, list[str]]


def wrong_price(_: Context, pricing: Pricing) -> Pricing:
    other = next((one for one in pricing.amounts if pricing.price and one.value != pricing.price.value), None)
    return replace(pricing, price=other, regular=None, regular_node=None) if other else pricing


def wrong_name(context: Context, naming: Naming) -> Naming:
    """A card's link is taken from its name, so a text inside another link would spoil more than the name."""
    if not (name := naming.name):
        return naming
    others = (one for one in naming.texts if not set(one.nodes) & set(name.nodes) and one.text != name.text)
    anchors = (NONE, context.tree.anchor[name.nodes[0]] if name.nodes else NONE)
    unlinked = (one for one in others if context.tree.anchor[one.nodes[0]] in anchors)
    return replace(naming, name=next((one for one in unlinked if re.search(r"[^\W\d]{4}", one.text)), name))


def forcing(step: str, spoil: Callable[[Context, Any], Any]) -> AbstractContextManager[object]:
    real = getattr(reading, step)
    return patch.object(reading, step, lambda *arguments: [spoil(arguments[0], one) for one in real(*arguments)])


def item_page(label: Label, currency: str) -> str:
    name, price = label["name"][0], label["price"][0]
    offer = {"@type": "Offer", "price": price, "priceCurrency": currency}
    data = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": name, "offers": offer})
    was = "".join(f"<del>{currency} {amount}</del> " for amount in label.get("regular_price", [])[:1])
    script = f'<script type="application/ld+json">{data.replace("<", "&lt;")}</script>'
    return html_page(escape(name), f"<p>{was}<b>{currency} {price}</b></p><button>Add to cart</button>{script}")


def shop_of(path: Path) -> tuple[dict[str, str], dict[str, Label], str]:
    """The pages by path, the labels by their item's path, and the currency. No link is left that leaves the server."""
    labels = json.loads(path.read_bytes())
    document = parse(gzip.decompress(path.with_suffix(".html.gz").read_bytes()), labels["url"])
    currency = next(iter(labels["currency"]), None) or "USD"
    priced = (label for label in labels["products"] if label["price"] and label.get("url"))
    items = {f"/item/{number}": label for number, label in enumerate(priced)}
    paths = {url.partition("#")[0]: path for path, label in reversed(items.items()) for url in label["url"]}
    for anchor in document.tree.find("a"):
        if url := document.href(anchor):
            elsewhere = "/elsewhere/" + url.partition("://")[2]
            document.tree.source[anchor].attrs["href"] = paths.get(url.partition("#")[0], elsewhere)
    html = re.sub(r"<base\s[^>]*>", "", document.dom.html, flags=re.IGNORECASE)
    return {"/list": html} | {path: item_page(label, currency) for path, label in items.items()}, items, currency


def rightly_read(found: list[Product], items: dict[str, Label]) -> set[str]:
    def squashed(text: str) -> str:
        return re.sub(r"\W", "", text.casefold())

    right = set()
    for product in found:
        if label := items.get(path := "/item/" + (product.url or "").rpartition("/item/")[2]):
            likeness = max(SequenceMatcher(None, squashed(product.name), squashed(n)).ratio() for n in label["name"])
            if likeness >= 0.85 and product.price in map(Decimal, label["price"]):
                right.add(path)
    return right


def crawl(warehouse: Warehouse, url: str, currency: str) -> tuple[SiteReport, list[Product]]:
    """Crawl the list as a new shop."""
    site = Site(name=uuid.uuid4().hex, start=(url,), depth=0, delay=0, render="never", currency=currency)
    (report,) = asyncio.run(crawl_sites(warehouse, [site], CrawlOptions()))
    with warehouse.read() as connection:
        rows = connection.execute(
            select(*offers.c["name", "price", "url"]).join(shops).where(shops.c.name == site.name)
        )
        return report, [Product(**row._mapping) for row in rows]


def measure(warehouse: Warehouse, path: Path, counts: Counter[str], tell: Callable[[str], None]) -> None:
    pages, items, currency = shop_of(path)
    ways = {
        "as it is": nullcontext(),
        "price": forcing("price_cards", wrong_price),
        "name": forcing("name_cards", wrong_name),
    }
    with serving(pages) as server:
        url, right = f"{server.url}/list", set[str]()
        for way, forced in ways.items():
            with forced:
                mined = rightly_read(list(mine(parse(pages["/list"], url), currency=currency).products), items)
                right = mined if way == "as it is" else right
                if not (items and len(right) == len(items) if way == "as it is" else len(right - mined) >= LEAST_WRONG):
                    continue
                report, stored = crawl(warehouse, url, currency)
            wrong, audit = right - rightly_read(stored, items), report.audit
            failed = bool(wrong or (way == "as it is" and (audit.mended or audit.disagreements)))
            counts.update({way: 1, f"{way} failed": failed, f"{way} silent": failed and not audit.disagreements})
            if failed:
                tell(f"{path.stem}, {way}: {len(wrong)} of {len(right)} wrong; {audit.summary}; {audit.findings[:1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the pages' names")
    parser.add_argument("--failures", action="store_true")
    given, counts = parser.parse_args(), Counter[str]()
    paths = [path for path in sorted(given.corpus.glob("shops/*.json")) if re.search(given.only, path.stem)]
    with tempfile.TemporaryDirectory() as folder, Warehouse.open(Path(folder, "shops.db"), create=True) as warehouse:
        for path in paths:
            measure(warehouse, path, counts, print if given.failures else lambda _: None)
    print(f"Read rightly: {counts['as it is']} pages, of which {counts['as it is failed']} were changed or flagged")
    for way in ("price", "name"):
        mended, silent = counts[way] - counts[f"{way} failed"], counts[f"{way} silent"]
        print(
            f"Wrong {way}: {counts[way]} pages, of which {mended} were mended, and {silent} left wrong with no warning"
        )


if __name__ == "__main__":
    main()
