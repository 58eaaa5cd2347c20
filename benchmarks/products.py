"""Product extraction: does `confidence` fall on the wrong records, and how fast is a page seen for the first time?

python benchmarks/products.py CORPUS_FOLDER
"""

import gc
import gzip
import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any

from bs4 import BeautifulSoup

import webominer

DOUBTFUL = 0.9


def cpu_seconds(call: Callable[..., object], *args: object) -> float:
    gc.collect()
    start = time.process_time()
    call(*args)
    return time.process_time() - start


def verdicts(score: Any, products: list[dict[str, Any]], labels: dict[str, Any]) -> list[tuple[float, bool]]:
    """Each record's confidence, and whether the scorer finds it right. Records that count neither way are left out."""
    graded = ((product["confidence"], score.grade_products([product], labels)[1]) for product in products)
    return [(confidence, bool(tally["whole"])) for confidence, tally in graded if tally["found"]]


def main(corpus: Path) -> None:
    sys.path.insert(0, str(corpus.parent))
    score = import_module("score")
    records, soup, mining = list[tuple[float, bool]](), 0.0, 0.0
    for path in sorted((corpus / "shops").glob("*.json")):
        labels, html = json.loads(path.read_bytes()), gzip.decompress(path.with_suffix(".html.gz").read_bytes())
        soup += cpu_seconds(BeautifulSoup, html, "lxml")
        mining += cpu_seconds(webominer.extract, html, labels["url"])
        records += verdicts(score, webominer.extract(html, labels["url"]).to_dict()["products"], labels)
    right, wrong = ([confidence for confidence, is_right in records if is_right == side] for side in (True, False))
    ranked = mean((low < high) + (low == high) / 2 for low in wrong for high in right)
    for name, group in (("right", right), ("wrong", wrong)):
        doubted = mean(confidence < DOUBTFUL for confidence in group)
        print(f"{len(group)} {name} records: mean confidence {mean(group):.3f}, {doubted:.1%} below {DOUBTFUL}")
    print(f"a wrong record has less confidence than a right one in {ranked:.1%} of pairs")
    print(f"first sight of a page: {mining / soup:.2f} times BeautifulSoup's parse")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
