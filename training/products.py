"""Fit the weights by which cards are read, and the confidence of their prices; write them into the package.

    python training/products.py CORPUS_FOLDER [--cross-validate] [--unused]

The folder's `shops/` holds NAME.html.gz beside NAME.json, with the page's `url`, `site` and model-labelled
`products`. The scorer, `score.py`, stands beside the folder.

Each choice among a card's amounts, texts, links or pictures is a conditional logit with a Gaussian prior. Every page
is also read in two disguises, so that no weight leans on what a new shop may lack: with hashes for class names, and
with its words enciphered, as a language that the vocabulary does not know.
"""

import argparse
import codecs
import gzip
import json
import re
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from product_priors import PRIORS

from webominer.document import parse
from webominer.mining.evidence import Evidence
from webominer.mining.findings import Findings, find_products
from webominer.mining.products import CardReading, Context, confidence, links, names, photos, pricing, weights

Json = dict[str, Any]
Weights = dict[str, float]
Option = tuple[Evidence, bool]  # a candidate's evidence, and whether choosing it is right

FOLDS = 5
SITE_WEIGHT = 6.0  # a site counts as this many independent cards, however many it has
DISGUISES = {"none": 0.6, "classes": 0.25, "words": 0.15}  # each one's share of a site's weight
# How far the pages may move a weight. Class names mean other things at each shop, so their weights are held low.
PRIOR_SPREAD, HINT_SPREAD = 0.7, 0.15
# These pages shaped the features, so they hold fewer wrong prices than new ones do, and at only a handful of sites.
# Their wrong prices are weighted up to the rate measured on new sites, and may move the priors only a little.
CONFIDENCE_SITE_WEIGHT, CONFIDENCE_SPREAD, WRONG_ON_NEW_SITES = 30.0, 0.3, 0.012
# A card that raises no doubt is never wrong here, but faults of kinds not yet met are, so its chance is held at 99.7%.
BASE_SPREAD = 0.02
SURE = 0.9
IN_USE = {
    "price": pricing.WEIGHTS,
    "name": names.WEIGHTS,
    "link": links.WEIGHTS,
    "photo": photos.WEIGHTS,
    "confidence": confidence.WEIGHTS,
}


@dataclass(frozen=True)
class Page:
    html: bytes
    labels: Json
    disguise: str

    @property
    def site(self) -> str:
        """Without its country, since a chain's shops share their templates."""
        parts = self.labels["site"].split(".")
        return max(parts[:-1] or parts, key=lambda part: (part not in ("www", "www2", "shop", "store"), len(part)))

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS


@dataclass(frozen=True)
class Choice:
    page: Page
    options: Sequence[Option]


@cache
def scorer() -> Any:
    return import_module("score")


def enciphered(html: bytes) -> bytes:
    """The page with ROT13 for each word of three letters or more in its text and alt texts, but for capitals."""

    def rotate(text: re.Match[bytes]) -> bytes:
        return re.sub(
            rb"(?<![&#\w])[A-Za-z][a-z]{2,}", lambda word: codecs.encode(word[0].decode(), "rot13").encode(), text[0]
        )

    return re.sub(rb'(?<=>)[^<>{}]{3,300}(?=<)|(?<= alt=")[^"]+', rotate, html)


def load(corpus: Path) -> list[Page]:
    pages = []
    for path in sorted((corpus / "shops").glob("*.json")):
        labels, html = json.loads(path.read_bytes()), gzip.decompress(path.with_suffix(".html.gz").read_bytes())
        versions = {"none": html, "classes": scorer().scrambled(html), "words": enciphered(html)}
        pages += [Page(versions[disguise], labels, disguise) for disguise in DISGUISES]
    return pages


def read(page: Page) -> tuple[Context, Findings]:
    context = Context.of(parse(page.html, page.labels["url"]))
    return context, find_products(context)


def labelled(page: Page, readings: Sequence[CardReading]) -> Iterator[tuple[int, Json]]:
    """The place of each card that a link, or else a name, ties to labels; and all that those labels accept."""
    score, by_address = scorer(), defaultdict[object, list[Json]](list)
    for row in page.labels["products"]:
        for url in row["url"]:
            by_address[score.address(url)].append(row)
    for at, reading in enumerate(readings):
        rows = by_address[score.address(reading.product.url or "")] or [
            row for row in page.labels["products"] if reading.product.name in row["name"]
        ]
        if rows:
            yield (
                at,
                {field: [value for row in rows for value in row[field]] for field in ("name", "price", "url", "image")},
            )


def name_evidence(readings: Sequence[CardReading]) -> Iterator[list[Evidence]]:
    """For each card, its texts' evidence as it is weighed: blended with their columns'."""
    totals, sizes = defaultdict[object, Counter[str]](Counter), Counter[object]()
    for text in (text for reading in readings for text in reading.naming.candidates):
        totals[text.column].update(text.evidence)
        sizes[text.column] += 1
    share = names.COLUMN_SHARE
    for reading in readings:
        yield [
            {
                name: share * total / sizes[text.column] + (1 - share) * text.evidence.get(name, 0)
                for name, total in totals[text.column].items()
            }
            for text in reading.naming.candidates
        ]


def choices_on(page: Page) -> Iterator[tuple[str, list[Option]]]:
    score, (context, findings) = scorer(), read(page)
    readings = findings.listing.main
    cards = [reading.card for reading in readings]
    targets, texts = links.link_cards(context, cards), list(name_evidence(readings))
    pictures = photos.card_pictures(context, cards, [reading.link for reading in readings])
    for at, label in labelled(page, readings):
        amounts = readings[at].pricing.candidates
        yield "price", [(one.evidence, score.same_amount(one.value, label["price"])) for one in amounts]
        if page.disguise != "words":
            candidates = zip(texts[at], readings[at].naming.candidates, strict=True)
            yield "name", [(evidence, score.same_text(text.text, label["name"])) for evidence, text in candidates]
        if page.disguise == "none":
            yield "link", [(one.evidence, score.same_url(one.url, label["url"])) for one in targets[at]]
            yield "photo", [(one.evidence, score.same_url(one.url, label["image"])) for one in pictures[at] if one.url]


def collect(pages: Sequence[Page]) -> dict[str, list[Choice]]:
    """The choices that have both a right and a wrong option, by what is chosen."""
    choices = defaultdict(list)
    for page in pages:
        for role, options in choices_on(page):
            if len({is_right for _, is_right in options}) == 2:
                choices[role].append(Choice(page, options))
    return choices


def _spread_of(name: str, usual: float) -> float:
    return BASE_SPREAD if name == "base" else HINT_SPREAD if name.startswith("marked ") else usual


class Table:
    """Choices as arrays: a row for each option."""

    def __init__(self, choices: Sequence[Choice], prior: Weights, site_weight: float, spread: float) -> None:
        self.names, self.prior = list(prior), np.array(list(prior.values()))
        self.firmness = np.array([_spread_of(name, spread) for name in prior]) ** -2
        options = [option for choice in choices for option in choice.options]
        self.evidence = np.array([[evidence.get(name, 0) for name in prior] for evidence, _ in options], dtype=float)
        self.is_right = np.array([is_right for _, is_right in options])
        sizes = [len(choice.options) for choice in choices]
        self.starts, self.choice_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(choices)), sizes)
        self.folds = np.array([choice.page.fold for choice in choices])
        cards = Counter((choice.page.site, choice.page.disguise) for choice in choices)
        self.weight = np.array(
            [DISGUISES[c.page.disguise] * min(site_weight / cards[c.page.site, c.page.disguise], 1) for c in choices]
        )

    def _shares(self, odds: np.ndarray) -> np.ndarray:
        return odds / np.add.reduceat(odds, self.starts)[self.choice_of]

    def fit(self, left_out: int | None = None) -> Weights:
        """The most probable weights, by Newton's method, without the sites of one fold."""
        weight, fitted = self.weight * (self.folds != left_out), self.prior.copy()
        of_option = weight[self.choice_of]
        for _ in range(60):
            odds = np.exp(self.evidence @ fitted)
            chosen, wanted = self._shares(odds), self._shares(odds * self.is_right)
            slope = self.evidence.T @ (of_option * (wanted - chosen)) - (fitted - self.prior) * self.firmness
            centred = self.evidence - np.add.reduceat(self.evidence * chosen[:, None], self.starts)[self.choice_of]
            curvature = (centred.T * (of_option * chosen)) @ centred + np.diag(self.firmness)
            fitted += (step := np.linalg.solve(curvature, slope)) / 2
            if np.abs(step).max() < 1e-3:
                break
        return {name: round(float(value), 2) for name, value in zip(self.names, fitted, strict=True)}

    def right_choices(self, fitted: Weights) -> np.ndarray:
        scores = self.evidence @ np.array([fitted[name] for name in self.names])
        best = [np.maximum.reduceat(np.where(self.is_right == side, scores, -np.inf), self.starts) for side in (1, 0)]
        return np.asarray(best[0] > best[1])

    def unused(self, fitted: Weights) -> list[str]:
        """The evidence without which every choice here stays as it is."""
        right = self.right_choices(fitted)
        return [name for name in self.names if (self.right_choices(fitted | {name: 0}) == right).all()]


def read_left_out(pages: Sequence[Page], tables: dict[str, Table]) -> tuple[list[Choice], dict[str, list[float]]]:
    """Read each page with weights fitted without its site: each price as right or wrong, and each page's F1."""
    score, verdicts, figures = scorer(), [], defaultdict(list)
    for fold in range(FOLDS):
        for role, table in tables.items():
            IN_USE[role].update(table.fit(fold))
        for page in (page for page in pages if page.fold == fold):
            findings = read(page)[1]
            if page.disguise != "words":
                products = [product.to_dict() for product in findings.products]
                figures[page.disguise].append(score.grade_products(products, page.labels)[0])
            # Without classes, most former prices look like rivals, which they seldom do on real pages.
            readings = findings.listing.main if findings.source == "listing" and page.disguise != "classes" else ()
            for at, label in labelled(page, readings):
                if doubts := readings[at].doubts:
                    is_right = score.same_amount(readings[at].product.price, label["price"])
                    verdicts.append(Choice(page, [(doubts, is_right), ({}, not is_right)]))
    return verdicts, figures


def confidence_table(verdicts: Sequence[Choice]) -> Table:
    table = Table(verdicts, PRIORS["confidence"], CONFIDENCE_SITE_WEIGHT, CONFIDENCE_SPREAD)
    is_wrong = ~table.is_right[table.starts]
    table.weight[is_wrong] *= max(WRONG_ON_NEW_SITES * table.weight.sum() / table.weight[is_wrong].sum(), 1)
    return table


def report_trust(verdicts: Sequence[Choice], table: Table) -> None:
    chances = defaultdict(list)
    for fold in range(FOLDS):
        IN_USE["confidence"].update(table.fit(fold))
        for verdict in (verdict for verdict in verdicts if verdict.page.fold == fold):
            doubts, is_right = verdict.options[0]
            chances[verdict.page.disguise].append((confidence.confidence(doubts), is_right))
    for disguise, pairs in chances.items():
        tally = Counter((is_right, chance >= SURE) for chance, is_right in pairs)
        wrong, right = (tally[side, True] + tally[side, False] for side in (False, True))
        print(
            f"disguise {disguise}: {wrong} of {len(pairs)} prices wrong, {sum(1 - c for c, _ in pairs):.0f} expected; "
            f"sure and right {tally[True, True] / (tally[True, True] + tally[False, True]):.4f}, "
            f"wrong doubted {tally[False, False] / max(wrong, 1):.2f}, right trusted {tally[True, True] / right:.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights by which cards are read.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="report on sites left out, and write nothing")
    parser.add_argument("--unused", action="store_true", help="list the evidence that decides no choice")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.corpus.parent))
    for role, prior in PRIORS.items():
        IN_USE[role].update(prior)  # so that the result does not depend on the last one
    pages = load(arguments.corpus)
    tables = {role: Table(choices, PRIORS[role], SITE_WEIGHT, PRIOR_SPREAD) for role, choices in collect(pages).items()}
    verdicts, figures = read_left_out(pages, tables)
    print(f"{len({page.site for page in pages})} sites, each left out of fitting once")
    for disguise, scores in figures.items():
        print(f"disguise {disguise}: whole-record F1 {mean(scores):.4f} on {len(scores)} pages")
    report_trust(verdicts, trust := confidence_table(verdicts))
    fitted = {role: table.fit() for role, table in (tables | {"confidence": trust}).items()}
    for role, table in tables.items() if arguments.unused else ():
        print(f"{role}: decides nothing: {', '.join(table.unused(fitted[role]))}")
    if not arguments.cross_validate:
        Path(weights.__file__).with_suffix(".json").write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
