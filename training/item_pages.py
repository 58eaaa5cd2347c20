"""Fit the weights for item pages, and write them into the package: page kind, choice of price, and confidence.

    python training/item_pages.py CORPUS_FOLDER [--cross-validate]

Pages are NAME.html.gz beside NAME.json. `details/` and `items/` hold item pages with their accepted prices, `shops/`
holds list pages, and `content/`, `records/` and `results/` pages of other types.

Each decision is a conditional logit with a Gaussian prior. Every page is also read without its declared data, and its
kind is also judged without its words and without its address, so that no weight leans on what a new shop may lack.
"""

import argparse
import gzip
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from item_priors import PRIORS

from webominer.document import parse
from webominer.mining.detail import find_subject, read_detail, weights
from webominer.mining.detail.kind import offer_evidence, outline_evidence, with_absence
from webominer.mining.detail.price import PLACE
from webominer.mining.embedded import Markup, read_markup
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.products import Context, Listing, find_listing, pricing

Weights = dict[str, float]

FOLDS = 8
ITEM_FOLDERS, OTHER_FOLDERS = ("details", "items"), ("shops", "content", "records", "results")
IN_USE = {"kind": weights.KIND, "price": weights.PRICE, "confidence": weights.CONFIDENCE}
VIEWS = {"whole": 1.0, "no declared data": 0.3, "nor address": 0.3, "nor known words": 0.1}  # and what each counts
WORDS = {"a buy button", "a product code", "says in stock", "says sold out", "a section that describes an item"}
NO_MARKUP = Markup((), None, (), frozenset())
SURE = 0.9
# These pages shaped the evidence, so they hold too few wrong prices to move the confidence far from what is expected.
SPREADS = {"kind": 0.7, "price": 0.7, "confidence": 0.2}  # how far the pages may move a weight


@dataclass(frozen=True)
class Page:
    folder: str
    name: str
    labels: dict[str, Any]
    context: Context
    listing: Listing


@dataclass(frozen=True)
class Option:
    """`offset` is the part of its score that is not fitted here."""

    evidence: Evidence
    is_right: bool
    offset: float = 0.0


@dataclass(frozen=True)
class Choice:
    folder: str
    name: str
    site: str
    view: str
    options: Sequence[Option]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS

    def chance(self, fitted: Weights) -> float:
        """The probability that these weights give to the right options."""
        odds = [np.exp(option.offset + weigh(option.evidence, fitted)) for option in self.options]
        return sum(one for one, option in zip(odds, self.options, strict=True) if option.is_right) / sum(odds)


def pages(corpus: Path, folders: Sequence[str]) -> Iterator[Page]:
    for path in (path for folder in folders for path in sorted((corpus / folder).glob("*.json"))):
        labels = json.loads(path.read_bytes())
        if labels.get("type") != "product":  # those of `content` that sell something are in `items`
            context = Context.of(parse(gzip.decompress(path.with_suffix(".html.gz").read_bytes()), labels["url"]))
            yield Page(path.parent.name, path.stem, labels, context, find_listing(context))


def site_of(url: str) -> str:
    """Without its country, since a chain's shops share their templates."""
    parts = (urlsplit(url).hostname or "").split(".")
    return max(parts[:-1] or parts, key=lambda part: (part not in ("www", "shop", "store"), len(part)))


def yes_or_no(evidence: Evidence, holds: bool) -> list[Option]:
    return [Option(evidence, holds), Option({}, not holds)]


def decisions(page: Page) -> Iterator[tuple[str, str, list[Option]]]:
    """What is decided on a page, in which view of it, and among which options."""
    context, listing, is_item = page.context, page.listing, page.folder in ITEM_FOLDERS
    labels = page.labels.get("item", page.labels)
    for view, markup in (("whole", read_markup(context.document, context.money)), ("no declared data", NO_MARKUP)):
        subject = find_subject(context, listing, markup)
        kind = outline_evidence(context, subject, listing, markup)
        kind |= offer_evidence(context, subject, listing) if subject.name else {}
        views = {view: kind}
        if markup is NO_MARKUP:
            views["nor address"] = {name: value for name, value in kind.items() if "address" not in name}
            views["nor known words"] = {name: value for name, value in kind.items() if name not in WORDS}
        yield from (("kind", name, yes_or_no(with_absence(seen), is_item)) for name, seen in views.items())
        if not is_item or "price" not in labels:
            continue
        accepted = set(map(Decimal, labels["price"]))
        detail = read_detail(context, subject, markup, weigh(with_absence(kind), weights.KIND))
        options = [
            Option(place, amount.value in accepted, weigh(amount.evidence | {PLACE: 0}, pricing.WEIGHTS))
            for amount, place in detail.shown.places
        ]
        if options:
            yield "price", view, [*options, Option(detail.shown.absence, not any(one.is_right for one in options))]
        if detail.product.price:
            yield "confidence", view, yes_or_no(detail.doubts, detail.product.price in accepted)


def collect(source: Iterable[Page]) -> dict[str, list[Choice]]:
    choices = defaultdict(list)
    for page in source:
        for decision, view, options in decisions(page):
            choices[decision].append(Choice(page.folder, page.name, site_of(page.labels["url"]), view, options))
    return choices


def fit(decision: str, choices: Sequence[Choice]) -> Weights:
    """The most probable weights, by Newton's method. A weight that would change its sign is dropped."""
    names, expected = list(PRIORS[decision]), np.array(list(PRIORS[decision].values()))
    options = [option for choice in choices for option in choice.options]
    evidence = np.array([[option.evidence.get(name, 0) for name in names] for option in options], dtype=float)
    offset, is_right = np.array([one.offset for one in options]), np.array([one.is_right for one in options])
    sizes = [len(choice.options) for choice in choices]
    starts, choice_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(choices)), sizes)
    # A site counts by the root of its pages, and a shop's page twice: only there does a mistake cost prices.
    per_site = Counter((choice.site, choice.view) for choice in choices)
    weight = np.array(
        [
            VIEWS[c.view] * (1 + (c.folder in (*ITEM_FOLDERS, "shops"))) / per_site[c.site, c.view] ** 0.5
            for c in choices
        ]
    )
    fitted, firmness = expected.copy(), SPREADS[decision] ** -2
    for _ in range(40):
        odds = np.exp(offset + evidence @ fitted)
        chosen, wanted = (part / np.add.reduceat(part, starts)[choice_of] for part in (odds, odds * is_right))
        slope = evidence.T @ (weight[choice_of] * (wanted - chosen)) - firmness * (fitted - expected)
        centred = evidence - np.add.reduceat(evidence * chosen[:, None], starts)[choice_of]
        curvature = (centred.T * weight[choice_of] * chosen) @ centred + firmness * np.eye(len(names))
        fitted += 0.5 * np.linalg.solve(curvature, slope)
    kept = np.where(fitted * expected > 0, fitted, 0).round(2)
    return dict(zip(names, kept.tolist(), strict=True))


def cross_validate(decision: str, choices: Sequence[Choice]) -> None:
    """Print how each page is decided by weights that were fitted without its site."""
    fitted = [fit(decision, [one for one in choices if one.fold != fold]) for fold in range(FOLDS)]
    tallies = defaultdict(list)
    for choice in choices:
        chance = choice.chance(fitted[choice.fold])
        if decision != "confidence":
            tallies[choice.view, choice.folder].append(chance > 0.5)
        elif choice.options[0].is_right:
            tallies[choice.view, "right prices trusted"].append(chance >= SURE)
        else:
            tallies[choice.view, "wrong prices doubted"].append(1 - chance < SURE)
    for (view, group), marks in sorted(tallies.items()):
        print(f"{decision}, {view}, {group}: {sum(marks)} of {len(marks)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="also print the results on sites left out")
    arguments = parser.parse_args()
    # Confidence judges the other two decisions, so the item pages are read again once those are fitted.
    for folders, stage in ((ITEM_FOLDERS + OTHER_FOLDERS, ("kind", "price")), (ITEM_FOLDERS, ("confidence",))):
        choices = collect(pages(arguments.corpus, folders))
        for decision in stage:
            IN_USE[decision].update(fit(decision, choices[decision]))
            if arguments.cross_validate:
                cross_validate(decision, choices[decision])
    Path(str(weights.FILE)).write_text(json.dumps(IN_USE, indent=1) + "\n")


if __name__ == "__main__":
    main()
