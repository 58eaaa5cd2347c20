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
import random
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import asdict, dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import lightgbm
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold
from trees import stored_forest

from webominer.matching.features import mentions, pair_features
from webominer.matching.lexicon import Lexicon, clues, swaps, word_key, word_shape
from webominer.matching.listing import Description
from webominer.matching.verdict import judge_by_rule
from webominer.model import Product

MODEL_FILE = Path(__file__).parent.parent / "src/webominer/matching/model.json"
FOLDS = KFold(5, shuffle=True, random_state=0)
# Rarer words and weaker clues would double the file and change no decision.
FEWEST_NAMES = FEWEST_PAIRS = 3
WEAKEST_CLUE = 0.08
ECHO_PRIOR = 3
MADE_UP, MADE_UP_NAMES, MADE_UP_WEIGHT = "made up", 2500, 0.5
# The commonest words pad a made-up name; one in fewer names than the second number tells products apart.
PADDING_WORDS, RARE = 150, 60
# Matches are the rarer class, so the best F1 lies a little below even odds.
BIAS = 0.2
TREES = 500
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "extra_trees": True,
    "num_leaves": 40,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.4,
    "lambda_l2": 5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Pair:
    source: str
    left: Description
    right: Description
    same: bool

    @cached_property
    def repetitions(self) -> list[tuple[str, bool]]:
        """Each word of each name, and whether the other listing has it."""
        ways = ((self.left, self.right), (self.right, self.left))
        return [(word, mentions(other, word)) for one, other in ways for word in one.words]


def read_pairs(folder: Path) -> list[Pair]:
    def listing(fields: dict[str, Any]) -> Description:
        return Description.of(Product(**fields | {"price": Decimal(fields.get("price", 0))}))

    return [
        Pair(path.name.split(".")[0], listing(row["left"]), listing(row["right"]), row["same"])
        for path in sorted(folder.glob("*.train.jsonl.gz"))
        for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    ]


def made_up_pairs(pairs: list[Pair], chance: random.Random) -> Iterator[Pair]:
    """What the labelled sets lack: short names without a code, in words that training has never seen.

    Such a name, reordered and padded, is the same product; with a word or two swapped for others, it is another.
    """
    listings = {listing.text: listing for pair in pairs for listing in (pair.left, pair.right)}.values()
    counts = Counter(word for listing in listings for word in listing.words if word.isalpha() and len(word) > 1)
    padding = [word for word, _ in counts.most_common(PADDING_WORDS)]
    describing = [word for word, count in counts.items() if count >= RARE]
    for listing in chance.sample(list(listings), min(MADE_UP_NAMES, len(listings))):
        words = [word for word in listing.words if not any(word in code for code in listing.codes)]
        words = words[: chance.randint(3, 9)]
        strange = chance.choice((0, 0.5, 1))
        words = [unseen_word(chance) if len(word) > 3 and chance.random() < strange else word for word in words]
        telling = [
            place for place, word in enumerate(words) if word.isalpha() and len(word) > 3 and counts[word] < RARE
        ]
        if len(words) < 3 or not telling:
            continue
        swapped = chance.choice((telling[:1], telling[:2], [chance.choice(telling)]))
        other = [unseen_word(chance) if place in swapped else word for place, word in enumerate(words)]
        price = chance.choice((0, 1))
        described = chance.sample(describing, chance.choice((0, 0, 0, 2, 3)))
        names = (words, words + described, other + described)
        left, same, different = (reworded(name, padding, price, chance) for name in names)
        yield from (Pair(MADE_UP, left, same, True), Pair(MADE_UP, left, different, False))


def unseen_word(chance: random.Random) -> str:
    return "".join(chance.choices(ascii_lowercase, k=chance.randint(5, 8)))


def reworded(words: list[str], padding: list[str], price: int, chance: random.Random) -> Description:
    words = list(words)
    for _ in range(chance.choice((0, 0, 1, 2))):
        words.insert(chance.randrange(len(words)), words.pop(chance.randrange(len(words))))
    for word in chance.sample(padding, chance.choice((0, 0, 1, 2))):
        words.insert(chance.randint(2, len(words)), word)
    return Description.of(Product(" ".join(words), Decimal(price * chance.randint(80, 100))))


def learn_lexicon(pairs: list[Pair]) -> Lexicon:
    """From the labelled pairs alone."""
    pairs = [pair for pair in pairs if pair.source != MADE_UP]
    listings = {listing.text: listing for pair in pairs for listing in (pair.left, pair.right)}
    counts = Counter(word_key(word) for listing in listings.values() for word in listing.word_set | listing.codes)
    kept = {key: count for key, count in sorted(counts.items()) if count >= FEWEST_NAMES}
    return Lexicon(len(listings), kept, measure_echoes(pairs, kept), weigh(clues, pairs, 0.5), weigh(swaps, pairs, 0.2))


def measure_echoes(pairs: list[Pair], kept: Container[str]) -> dict[str, list[float]]:
    """A word seen seldom leans on the rate of all words of its shape."""
    seen, echoed = Counter(), Counter()
    for pair in pairs:
        for word, repeated in pair.repetitions:
            for key in ((word, pair.same), (word_shape(word), pair.same)):
                seen[key] += 1
                echoed[key] += repeated

    def rate(key: str, same: bool, prior: float) -> float:
        smoothed = (echoed[key, same] + ECHO_PRIOR * prior) / (seen[key, same] + ECHO_PRIOR)
        return min(max(round(smoothed, 2), 0.01), 0.99)

    shapes = {word_shape(letter * length) for letter in "a0" for length in range(1, 20)}
    echoes = {shape: [rate(shape, same, 0.5) for same in (True, False)] for shape in sorted(shapes)}
    for word in sorted({word for word, _ in seen if word_key(word) in kept}):
        priors = zip((True, False), echoes[word_shape(word)], strict=True)
        echoes[word_key(word)] = [rate(word, same, prior) for same, prior in priors]
    return echoes


def weigh(
    signs: Callable[[Description, Description], list[str]], pairs: list[Pair], freedom: float
) -> dict[str, float]:
    vectorizer = CountVectorizer(analyzer=lambda pair: map(word_key, signs(pair.left, pair.right)), min_df=FEWEST_PAIRS)
    regression = LogisticRegression(C=freedom, solver="liblinear", dual=True, max_iter=2000, random_state=0)
    regression.fit(vectorizer.fit_transform(pairs), [pair.same for pair in pairs])
    weights = zip(vectorizer.get_feature_names_out(), regression.coef_[0], strict=True)
    return {key: round(weight, 2) for key, weight in weights if abs(weight) >= WEAKEST_CLUE}


def held_out_features(pairs: list[Pair]) -> np.ndarray:
    """A pair is described with the other folds' lexicon, so trees trust words only as far as they hold on new pairs."""
    rows = {}
    for taught, held in FOLDS.split(pairs):
        lexicon = learn_lexicon([pairs[row] for row in taught])
        rows |= {row: pair_features(pairs[row].left, pairs[row].right, lexicon) for row in held}
    return np.array([rows[row] for row in range(len(pairs))])


def grow_trees(pairs: list[Pair], features: np.ndarray) -> lightgbm.Booster:
    """The matches of a set that has few weigh more, so that each set has its say."""
    matches = Counter(pair.source for pair in pairs if pair.same and pair.source != MADE_UP)
    boost = {source: (max(matches.values()) / count) ** 0.5 for source, count in matches.items()}
    weights = [MADE_UP_WEIGHT if pair.source == MADE_UP else boost[pair.source] if pair.same else 1 for pair in pairs]
    return lightgbm.train(SETTINGS, lightgbm.Dataset(features, [pair.same for pair in pairs], weight=weights), TREES)


def cross_validate(pairs: list[Pair], features: np.ndarray) -> None:
    labels = np.array([pair.same for pair in pairs])
    found = np.zeros(len(pairs), dtype=bool)
    for taught, held in FOLDS.split(pairs):
        trees = grow_trees([pairs[row] for row in taught], features[taught])
        found[held] = trees.predict(features[held], raw_score=True) + BIAS >= 0
    for row, pair in enumerate(pairs):
        if verdict := judge_by_rule(pair.left, pair.right):
            found[row] = verdict.same
    sources = np.array([pair.source for pair in pairs])
    scores = {
        name: f1_score(labels[sources == name], found[sources == name]) for name in sorted({*sources} - {MADE_UP})
    }
    for source, score in {**scores, "mean": np.mean(list(scores.values()))}.items():
        print(f"{source:16} {score:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the matching model.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="Report five-fold F1 and write nothing.")
    arguments = parser.parse_args()
    pairs = read_pairs(arguments.folder)
    pairs += list(made_up_pairs(pairs, random.Random(0)))
    features = held_out_features(pairs)
    if arguments.cross_validate:
        cross_validate(pairs, features)
        return
    forest = stored_forest(grow_trees(pairs, features), range(features.shape[1]), BIAS)
    model = {"lexicon": asdict(learn_lexicon(pairs)), "forest": forest}
    MODEL_FILE.write_text(json.dumps(model, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
