"""Train the matching model and write src/webominer/matching/model.json.

    pip install lightgbm scikit-learn
    python training/matching.py FOLDER [--cross-validate]

FOLDER holds `*.train.jsonl.gz`, one labelled pair a line: {"left": product, "right": product, "same": bool}.
The shipped model learned from the training splits of the Magellan (Mudgal et al., 2018) and WDC (Primpeli et
al., 2019) product matching sets.
"""

import argparse
import gzip
import json
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold

from webominer.matching.features import pair_features
from webominer.matching.lexicon import Lexicon, clues, word_key
from webominer.matching.listing import Listing
from webominer.matching.model import FORMAT
from webominer.matching.verdict import judge_by_rule
from webominer.model import Product

MODEL_FILE = Path(__file__).parent.parent / "src/webominer/matching/model.json"
FOLDS = KFold(5, shuffle=True, random_state=0)
# Rarer words and weaker clues would double the file and change no decision.
FEWEST_NAMES = 3
WEAKEST_CLUE = 0.03
# Matches are the rarer class, so the best F1 lies a little below even odds.
BIAS = 0.4
TREES = 300
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 24,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Pair:
    source: str
    left: Listing
    right: Listing
    same: bool


def read_pairs(folder: Path) -> list[Pair]:
    def listing(fields: dict[str, Any]) -> Listing:
        return Listing.of(Product(**fields | {"price": Decimal(fields.get("price", 0))}))

    return [
        Pair(path.name.split(".")[0], listing(row["left"]), listing(row["right"]), row["same"])
        for path in sorted(folder.glob("*.train.jsonl.gz"))
        for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    ]


def count_words(pairs: list[Pair]) -> Lexicon:
    listings = {listing.text: listing for pair in pairs for listing in (pair.left, pair.right)}
    counts = Counter(word_key(word) for listing in listings.values() for word in listing.word_set | listing.codes)
    return Lexicon(len(listings), {key: count for key, count in sorted(counts.items()) if count >= FEWEST_NAMES}, {})


def weigh_clues(pairs: list[Pair]) -> dict[str, float]:
    vectorizer = CountVectorizer(analyzer=lambda pair: map(word_key, clues(pair.left, pair.right)), min_df=2)
    regression = LogisticRegression(C=0.5, solver="liblinear", dual=True, max_iter=2000, random_state=0)
    regression.fit(vectorizer.fit_transform(pairs), [pair.same for pair in pairs])
    weights = zip(vectorizer.get_feature_names_out(), regression.coef_[0], strict=True)
    return {key: round(weight, 2) for key, weight in weights if abs(weight) >= WEAKEST_CLUE}


def evidence(taught_by: list[Pair], pairs: list[Pair]) -> np.ndarray:
    lexicon = Lexicon(0, {}, weigh_clues(taught_by))
    return np.array([lexicon.evidence(pair.left, pair.right) for pair in pairs])


def grow_trees(pairs: list[Pair], features: np.ndarray) -> lightgbm.Booster:
    """Each pair's word evidence comes from the other folds, so the trees trust it as far as it holds on new pairs."""
    unseen = np.zeros((len(pairs), 3))
    for taught, held in FOLDS.split(features):
        unseen[held] = evidence([pairs[row] for row in taught], [pairs[row] for row in held])
    labels = np.array([pair.same for pair in pairs])
    return lightgbm.train(SETTINGS, lightgbm.Dataset(np.hstack([features, unseen]), labels), TREES)


def cross_validate(pairs: list[Pair], features: np.ndarray) -> None:
    found = np.zeros(len(pairs), dtype=bool)
    for taught, held in FOLDS.split(features):
        taught_pairs = [pairs[row] for row in taught]
        rows = np.hstack([features[held], evidence(taught_pairs, [pairs[row] for row in held])])
        found[held] = grow_trees(taught_pairs, features[taught]).predict(rows, raw_score=True) + BIAS >= 0
    for row, pair in enumerate(pairs):
        if verdict := judge_by_rule(pair.left, pair.right):
            found[row] = verdict.same
    sources, labels = np.array([pair.source for pair in pairs]), np.array([pair.same for pair in pairs])
    scores = {source: f1_score(labels[sources == source], found[sources == source]) for source in sorted(set(sources))}
    for source, score in {**scores, "mean": np.mean(list(scores.values()))}.items():
        print(f"{source:16} {score:.3f}")


def plain_tree(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    branches = plain_tree(node["left_child"]), plain_tree(node["right_child"])
    return [node["split_feature"], round(node["threshold"], 5), *branches]


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the matching model.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="Report five-fold F1 and write nothing.")
    arguments = parser.parse_args()
    pairs = read_pairs(arguments.folder)
    lexicon = count_words(pairs)
    features = np.array([pair_features(pair.left, pair.right, lexicon.rarity) for pair in pairs])
    if arguments.cross_validate:
        cross_validate(pairs, features)
        return
    trees = grow_trees(pairs, features).dump_model()["tree_info"]
    model = {
        "format": FORMAT,
        "bias": BIAS,
        "names": lexicon.names,
        "counts": lexicon.counts,
        "clue_weights": weigh_clues(pairs),
        "trees": [plain_tree(tree["tree_structure"]) for tree in trees],
    }
    MODEL_FILE.write_text(json.dumps(model, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
