"""Product extraction: how fast is a page mined at first sight, when no cache knows its words?

python benchmarks/products.py CORPUS_FOLDER
"""

import gc
import gzip
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from bs4 import BeautifulSoup

import webominer

Result = TypeVar("Result")


def timed(call: Callable[[], Result]) -> tuple[Result, float]:
    """The call's result, and its processor time in seconds."""
    gc.collect()
    start = time.process_time()
    return call(), time.process_time() - start


def main(corpus: Path) -> None:
    soup = products = rest = 0.0
    for path in sorted((corpus / "shops").glob("*.json")):
        url, html = json.loads(path.read_bytes())["url"], gzip.decompress(path.with_suffix(".html.gz").read_bytes())
        soup += timed(partial(BeautifulSoup, html, "lxml"))[1]
        page, seconds = timed(partial(webominer.extract, html, url))
        products += seconds
        rest += timed(page.to_dict)[1]
    print(f"kind, products and next page: {products / soup:.2f} times BeautifulSoup's parse")
    print(f"the whole page: {(products + rest) / soup:.2f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
