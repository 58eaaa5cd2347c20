"""Real shop pages cut down to one card or two, read by `extract` and as a crawl reads them.

    python benchmarks/short_lists.py CORPUS_FOLDER

One page of each site is used, if its listing has at least eight cards in one place. The right answer is what the whole
page gave for the cards that remain. A crawl has seen the whole page first, and so has a wrapper for the site.
"""

import argparse
import gzip
import json
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from webominer import Product, extract
from webominer.document import Document, parse
from webominer.loading.site_miner import SiteMiner
from webominer.mining.products import Context, Listing, find_listing
from webominer.warehouse import Warehouse
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.shops import ensure_shop

LEAST_CARDS = 8


def listings(corpus: Path) -> Iterator[tuple[str, Document, Listing]]:
    sites = set()
    for path in sorted(corpus.glob("shops/*.json")):
        labels = json.loads(path.read_bytes())
        if labels["site"] not in sites:
            sites.add(labels["site"])
            document = parse(gzip.decompress(path.with_suffix(".html.gz").read_bytes()), labels["url"])
            listing = find_listing(Context.of(document))
            places = {document.tree.parent[shelf.holder] for shelf in listing.shelves if shelf.is_main}
            if len(listing.main) >= LEAST_CARDS and len(places) == 1:
                yield labels["site"], document, listing


def cut_down(document: Document, listing: Listing, cards: int) -> str:
    tree, kept = document.tree, {reading.card for reading in listing.main[:cards]}
    others = (card for shelf in listing.shelves if shelf.is_main for card in shelf.cards if card not in kept)
    for node, stop in (span for card in others for span in card.spans):
        while node < stop:
            tree.source[node].extract()
            node = tree.end[node]
    return document.dom.html


def verdict(found: Sequence[Product], wanted: Sequence[Product]) -> str:
    is_right = [(one.name, one.price) for one in found] == [(one.name, one.price) for one in wanted]
    return "right" if is_right else "other products, names or prices" if found else "nothing found"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    tallies = {(reader, cards): Counter[str]() for reader in ("extract", "a crawl") for cards in (1, 2)}
    with tempfile.TemporaryDirectory() as folder, Warehouse.open(Path(folder, "shops.db"), create=True) as warehouse:
        for site, document, listing in listings(corpus):
            with warehouse.write() as connection:
                miner = SiteMiner(connection, begin_run(connection, ensure_shop(connection, site), "crawl"))
            miner.mine(document)
            for cards in (2, 1):
                html, wanted = cut_down(document, listing, cards), [one.product for one in listing.main[:cards]]
                crawled = pickle.loads(pickle.dumps(miner)).mine(parse(html, document.url)).page
                tallies["extract", cards][verdict(extract(html, url=document.url).products, wanted)] += 1
                tallies["a crawl", cards][verdict(crawled.products, wanted)] += 1
    for (reader, cards), tally in tallies.items():
        print(f"{reader}, {cards} of the cards, {tally.total()} pages:", dict(tally.most_common()))


if __name__ == "__main__":
    main()
