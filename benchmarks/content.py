"""How many times as fast as trafilatura `main_content` is, on the same pages in one run.

    pip install trafilatura
    python benchmarks/content.py CORPUS_FOLDER [--every N]

Both are given the page's bytes and address, and asked for its main text with their default settings.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from pathlib import Path

import trafilatura

import webominer

SYSTEMS = {
    "webominer": lambda html, url: webominer.main_content(html, url=url).text,
    "trafilatura": lambda html, url: trafilatura.extract(html, url=url),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth page")
    args = parser.parse_args()
    paths = sorted((args.corpus / "content").glob("*.json"))[:: args.every]
    for extract in SYSTEMS.values():  # imports and word lists are loaded once, and are not timed
        extract(b"<p>Warming up, in a sentence.</p>", "https://shop.example/")
    seconds: Counter[str] = Counter()
    for path in paths:
        html, url = gzip.decompress(path.with_suffix(".html.gz").read_bytes()), json.loads(path.read_bytes())["url"]
        for name, extract in SYSTEMS.items():
            start = time.process_time()
            extract(html, url)
            seconds[name] += time.process_time() - start
    for name, total in seconds.items():
        print(f"{name}: {1000 * total / len(paths):.1f} ms of CPU time a page, over {len(paths)} pages")
    print(f"main_content is {seconds['trafilatura'] / seconds['webominer']:.2f} times as fast")


if __name__ == "__main__":
    main()
