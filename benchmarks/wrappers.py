"""Learning by one example, and the speed of a wrapper against mining.

    python benchmarks/wrappers.py CORPUS_FOLDER

The folder has `records/` and `results/`, each of NAME.html.gz beside NAME.json with the page's `url`, its labelled
`records` and `optional` ones. One labelled record of each page is the example. A row matches a labelled record when it
holds 90% of its words.
"""

import gzip
import json
import re
import sys
import time
from pathlib import Path
from statistics import fmean

import webominer
from webominer.document import parse
from webominer.mining import mine
from webominer.wrappers import Wrapper, apply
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


def seconds(html: bytes, url: str, wrapper: Wrapper | None) -> tuple[float, float]:
    """CPU time of the whole call, and of the part after the page is parsed; the better of two."""
    wholes, rests = [], []
    for _ in range(2):
        start = time.process_time()
        document = parse(html, url)
        parsed = time.process_time()
        apply(wrapper, document) if wrapper else mine(document)
        wholes.append(time.process_time() - start)
        rests.append(time.process_time() - parsed)
    return min(wholes), min(rests)


def measure(folder: Path) -> None:
    scores, mining, applying = [], [], []
    for path in sorted(folder.glob("*.json")):
        labels, html = json.loads(path.read_bytes()), gzip.decompress(path.with_suffix(".html.gz").read_bytes())
        example = labels["records"][len(labels["records"]) // 2]
        try:
            wrapper = webominer.learn(html, url=labels["url"], examples=[example])
            page = webominer.extract(html, labels["url"], wrapper)
        except webominer.WebOMinerError as error:
            print(f"  {path.stem}: {error}"[:200], file=sys.stderr)
            scores.append(0.0)
            continue
        scores.append(row_f1(rows_of(page), labels["records"], labels["optional"]))
        if scores[-1] < 0.9:
            print(f"  {path.stem}: {scores[-1]:.2f}", file=sys.stderr)
        mining.append(seconds(html, labels["url"], None))
        applying.append(seconds(html, labels["url"], wrapper))
    whole, rest = (sum(one[part] for one in mining) / sum(one[part] for one in applying) for part in (0, 1))
    print(f"{folder.name}: {len(scores)} pages, row F1 {fmean(scores):.3f}")
    print(f"  a wrapper is {whole:.1f} times as fast as mining, and {rest:.1f} times once the page is parsed")


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    for name in ("records", "results"):
        measure(corpus / name)
