"""Train the main-content scorer, and write its weights into the package.

    pip install lightgbm scikit-learn
    python training/content.py CORPUS_FOLDER [--cross-validate]

The folder's `content/` holds NAME.html.gz beside NAME.json, which has the page's `url`, `type` and main `text`.
The shipped weights come from the development set of WCXB, by Murrough Foley (CC BY 4.0).
"""

import argparse
import gzip
import json
import zlib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlsplit

import lightgbm
import numpy as np
from content_labels import passage_labels, word_f1, words
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from trees import stored_forest

from webominer.cleaning.content import main_content, main_document
from webominer.cleaning.passages import Passages
from webominer.cleaning.scorer import WEIGHTS, Scorer
from webominer.cleaning.scorer.evidence import evidence
from webominer.cleaning.scorer.lexicon import Lexicon, name_words, text_words
from webominer.cleaning.scorer.outline import Outline
from webominer.document import NONE

FOLDS = 5
TREES = 120  # more gain next to nothing, and each costs time on every page
BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.13,
    "num_leaves": 18,
    "min_sum_hessian_in_leaf": 100,
    "lambda_l2": 300,
    "feature_fraction": 0.3,
    "extra_trees": True,
    "max_bin": 15,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# Per table of the lexicon: the inverse strength of regularisation, and the fewest sites that must use a word.
TABLES = {"names": (0.004, 8), "texts": (0.02, 15), "headings": (0.004, 8)}
LEAST_WEIGHT = 0.01  # a word that leans less is left out
SMALL_PAGE_SHARE = 0.2  # of a whole page's weight
SURE_WEIGHT = 2.5  # lighter passages are sampled, which halves the time

Tables = dict[str, dict[str, float]]


class Page:
    def __init__(self, path: Path) -> None:
        labels = json.loads(path.read_bytes())
        self.type, self.text = labels["type"], labels["text"]
        self.document = main_document(gzip.decompress(path.with_suffix(".html.gz").read_bytes()), labels["url"])
        self.site = site_of(labels["url"])
        self.fold = zlib.crc32(self.site.encode()) % FOLDS

    def examples(self) -> list["Example"]:
        """The page, and a few of its passages as a page of their own: the corpus has no small pages, but users do."""
        tree = self.document.tree
        if not (passages := Passages.of(tree)):
            return []
        labels = np.array(
            passage_labels(passages.text, [tree.veil[node] != NONE for node in passages.first], self.text)
        )
        random = np.random.default_rng(len(tree))
        inside, outside = np.flatnonzero(labels > 0.5), random.permutation(np.flatnonzero(labels <= 0.5))
        few = sorted([*inside[: random.integers(3, 15)], *outside[: random.integers(1, 12)]])
        small = Passages(tree, [passages.nodes[index] for index in few])
        return [Example(self, passages, labels, 1), Example(self, small, labels[few], SMALL_PAGE_SHARE)]


class Example:
    def __init__(self, page: Page, passages: Passages, labels: np.ndarray, share: float) -> None:
        self.site, self.fold, self.labels = page.site, page.fold, labels
        self.outline = Outline(page.document, passages)
        self.evidence = {name: np.array(column, float) for name, column in evidence(self.outline).items()}
        # Every page counts alike in the score, so a passage matters by its share of its own page's words.
        counts = np.array([len(words(text)) for text in passages.text])
        self.weights = 300 * share * (counts + 2) / (max(counts @ labels, 150) + 0.15 * counts.sum())


def site_of(url: str) -> str:
    labels = (urlsplit(url).hostname or "").split(".")
    return ".".join(labels[-3:] if labels[-2:-1] and labels[-2] in ("co", "com", "org", "ac", "gov") else labels[-2:])


def passage_words(outline: Outline) -> dict[str, list[list[str]]]:
    """For each table of the lexicon, the words that it weighs for each passage."""
    branches: dict[int, list[str]] = {NONE: []}
    for node, name in outline.names.items():
        branches[node] = branches[outline.tree.parent[node]] + sorted(set(name_words(name)))
    openings = [text_words(text) for text in outline.passages.text]
    return {
        "names": [branches[holder] for holder in outline.passages.holder],
        "texts": openings,
        "headings": [openings[heading] if heading != NONE else [] for heading in outline.heading],
    }


class Trainer:
    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples
        self.labels = np.concatenate([example.labels for example in examples])
        self.weights = np.concatenate([example.weights for example in examples])
        self.folds = np.concatenate([[example.fold] * len(example.labels) for example in examples])
        self.lexicon = cache(self._lexicon)
        self.counts = {}
        found = [passage_words(example.outline) for example in examples]
        sizes = np.log(np.concatenate([example.evidence["size"] for example in examples]))
        for table, (_, fewest_sites) in TABLES.items():
            sites = defaultdict(set)
            for example, tables in zip(examples, found, strict=True):
                for word in set().union(*tables[table]):
                    sites[word].add(example.site)
            rows = [Counter(w for w in row if len(sites[w]) >= fewest_sites) for page in found for row in page[table]]
            for row, size in zip(rows, sizes, strict=True):
                row[""] = (size - 4) * (table != "names")  # so that words are not credited for their passage's length
            vectorizer = DictVectorizer()
            self.counts[table] = vectorizer.fit_transform(rows), vectorizer.feature_names_

    def _lexicon(self, left_out: frozenset[int]) -> Tables:
        rows, tables = ~np.isin(self.folds, list(left_out)), {}
        for table, (counts, vocabulary) in self.counts.items():
            regression = LogisticRegression(C=TABLES[table][0], max_iter=100, tol=2e-3)
            regression.fit(counts[rows], self.labels[rows] > 0.5, sample_weight=self.weights[rows])
            weights = zip(vocabulary, regression.coef_[0].tolist(), strict=True)
            tables[table] = {word: round(value, 2) for word, value in weights if word and abs(value) >= LEAST_WEIGHT}
        return tables

    def train(self, left_out: frozenset[int] = frozenset()) -> dict[str, Any]:
        random = np.random.default_rng(0)
        matrices, labels, weights = [], [], []
        for number, example in enumerate(self.examples):
            if example.fold in left_out:
                continue
            # The trees must see the lexicon as it does on sites that it has never met.
            tables = self.lexicon(left_out | {example.fold})
            for variant, share in ((tables, 1), (handicapped(tables, number), 0.25)):
                columns = example.evidence | Lexicon(variant).columns(example.outline)
                chance = np.minimum(1, share * example.weights / SURE_WEIGHT)
                taken = random.random(len(chance)) < chance
                matrices.append(np.array(list(columns.values()), float).T[taken])
                labels.append(example.labels[taken])
                weights.append((share * example.weights / chance)[taken])
        data = lightgbm.Dataset(np.vstack(matrices), np.concatenate(labels), weight=np.concatenate(weights))
        forest = stored_forest(lightgbm.train(BOOSTING, data, TREES), list(columns), byte_leaves=True)
        return {"lexicon": self.lexicon(left_out), "forest": forest}


def handicapped(tables: Tables, number: int) -> Tables:
    """The lexicon as it is on a page with generated class names, in another language, or both; by turns."""
    tags = {"names": {word: weight for word, weight in tables["names"].items() if word.startswith("<")}}
    foreign: Tables = {"texts": {}, "headings": {}}
    return tables | (tags, foreign, tags | foreign)[number % 3]


def report(pages: list[Page], scorers: list[Scorer]) -> None:
    """Word F1 of the finished text, each page scored by the scorer of its fold."""
    scores = defaultdict(list)
    for page in pages:
        score = word_f1(main_content(page.document, scorer=scorers[page.fold]).text, page.text)
        scores["all"].append(score)
        scores[page.type].append(score)
    print("  ".join(f"{group}={mean(values):.4f}" for group, values in sorted(scores.items())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="only measure, with whole sites left out")
    args = parser.parse_args()
    pages = [Page(path) for path in sorted((args.corpus / "content").glob("*.json"))]
    trainer = Trainer([example for page in pages for example in page.examples()])
    if args.cross_validate:
        report(pages, [Scorer(trainer.train(frozenset([fold]))) for fold in range(FOLDS)])
    else:
        Path(str(WEIGHTS)).write_text(json.dumps(trainer.train(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
