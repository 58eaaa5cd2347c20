"""Fit the weights that tell shops' pages from others, and report the F1 with whole sites left out.

    python training/shop_page.py CORPUS_FOLDER [--write]

Shops' pages are those of `shops` and `items`; the others are the forums, documentation and articles of `content`.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold, cross_val_predict

from webominer.document import parse
from webominer.mining import mine
from webominer.mining.shop_page import WEIGHTS, shop_signs

OTHER_TYPES = ("forum", "documentation", "article")


def examples(corpus: Path) -> Iterator[tuple[dict[str, float], bool, str]]:
    """Each page's signs, whether it is a shop's, and its site."""
    for folder in ("shops", "items", "content"):
        for path in sorted((corpus / folder).glob("*.json")):
            labels = json.loads(path.read_bytes())
            if folder != "content" or labels["type"] in OTHER_TYPES:
                document = parse(gzip.decompress(path.with_suffix(".html.gz").read_bytes()), labels["url"] or None)
                site = (urlsplit(labels["url"]).hostname or path.stem).removeprefix("www.")
                yield shop_signs(document, mine(document)), folder != "content", site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS_FOLDER")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()
    signs, truth, sites = zip(*examples(args.corpus), strict=True)
    rows = [[float(value) for value in page.values()] for page in signs]
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    guesses = cross_val_predict(model, rows, truth, groups=sites, cv=GroupKFold(10))
    precision, recall, f1, _ = precision_recall_fscore_support(truth, guesses, average="binary")
    print(f"{len(rows)} pages of {len(set(sites))} sites, {sum(truth)} of them shops' pages")
    print(f"With whole sites left out: F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f}")
    if args.write:
        weights = dict(zip(signs[0], model.fit(rows, truth).coef_[0].round(2).tolist(), strict=True))
        Path(str(WEIGHTS)).write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
