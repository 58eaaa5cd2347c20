"""Load generated price tables and feeds of several sizes, and report processor time and peak memory.

    python benchmarks/tables.py [--offers N…] [--feed] [--unmatched] [--against SRC]

Each load is the whole command in a process of its own: reading, storing and matching. The offers are those of
`matching.py`: ten shops' in a CSV file or, with `--feed`, one shop's in a gzipped Merchant feed with descriptions.
`--unmatched` stops before matching. `--against` also loads each file with another version's source folder.
"""

import argparse
import csv
import gzip
import os
import random
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from matching import generated_offers, items, listing

COLUMNS = ("name", "price", "currency", "url", "gtin", "brand", "mpn")
DESCRIPTION = "Made to last, and delivered in a box that can be used again. " * 5
LOAD_ONLY = (
    "import sys; from webominer.loading.loader import LoadOptions, load;"
    "sys.exit(bool(load(sys.argv[3], [sys.argv[1]], LoadOptions(), print).failures))"
)


def write_table(path: Path, size: int) -> None:
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(("shop", *COLUMNS))
        for shop, offer in islice(generated_offers(random.Random(0)), size):
            rows.writerow((f"shop{shop}.example", *(getattr(offer, column) for column in COLUMNS)))


def write_feed(path: Path, size: int) -> None:
    chance = random.Random(0)
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.write('<rss xmlns:g="http://base.google.com/ns/1.0"><channel>\n')
        for number, item in enumerate(islice(items(chance), size)):
            offer = listing(item, number, 0, chance)
            fields = {"id": number, "title": offer.name, "description": DESCRIPTION, "link": offer.url}
            fields |= {"price": f"{offer.price} USD", "availability": "in_stock", "gtin": offer.gtin}
            cells = "".join(f"<g:{name}>{escape(str(value))}</g:{name}>" for name, value in fields.items())
            file.write(f"<item>{cells}</item>\n")
        file.write("</channel></rss>")


def measure(file: Path, source: str | None, unmatched: bool = False) -> tuple[float, float]:
    """Seconds of processor time, and megabytes."""
    with TemporaryDirectory() as folder:
        program = ("-c", LOAD_ONLY) if unmatched else ("-m", "webominer", "load")
        command = [sys.executable, *program, str(file), "--db", f"{folder}/w.db"]
        environment = os.environ | ({"PYTHONPATH": source} if source else {})
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"the load of {file} failed"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description="Load generated tables or feeds.")
    parser.add_argument("--offers", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--feed", action="store_true")
    parser.add_argument("--unmatched", action="store_true")
    parser.add_argument("--against", metavar="SRC")
    arguments = parser.parse_args()
    first = None
    for size in arguments.offers:
        with TemporaryDirectory() as folder:
            file = Path(folder, "feed.xml.gz" if arguments.feed else "prices.csv")
            (write_feed if arguments.feed else write_table)(file, size)
            seconds, megabytes = measure(file, None, arguments.unmatched)
            first = first or seconds
            print(f"{size:,} offers: {seconds:.0f} s, {seconds / first:.1f} times the first; {megabytes:.0f} MB")
            if arguments.against:
                other, its_megabytes = measure(file, arguments.against)
                print(f"  the other version: {other / seconds:.1f} times as long; {its_megabytes:.0f} MB")


if __name__ == "__main__":
    main()
