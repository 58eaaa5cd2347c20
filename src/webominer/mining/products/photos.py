"""A card's photo, as against its badges, icons and colour swatches."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document.images import background_source, image_sources
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.mining.products.links import CardLink
from webominer.mining.products.weights import FITTED
from webominer.vocabulary.shop_words import BADGES, ICON_ADDRESS

WEIGHTS = FITTED["photo"]
_LEAST_SCORE = -0.5
_SOUND_SCORE = 1.2
_SIDES = ("width", "height")
_BADGES = Phrases(BADGES)
_SMALLEST_SIDE = 48  # pixels
_ICON = re.compile(ICON_ADDRESS)
_ICON_MARKUP = re.compile(r"icon|badge|logo|swatch|flag|sticker|rating")
_SECOND_VIEW = re.compile(r"second|(?<![a-z:-])hover(?!:)|-hover(?![:a-z])|-alt(?![a-z])|alternat|-back(?![a-z])")
_MOST_PICTURES = 12


@dataclass(slots=True)
class Photo:
    node: int
    url: str | None
    alt: str
    evidence: Evidence


def photo_cards(context: Context, cards: Sequence[Card], links: Sequence[CardLink | None]) -> list[Photo | None]:
    """Each card's best picture, else its background, else a picture without an address, for its alt text."""
    rows = card_pictures(context, cards, links)
    taken = {photo.url for row in rows for photo in row}
    chosen = []
    for card, row in zip(cards, rows, strict=True):
        scored = [(weigh(photo.evidence, WEIGHTS), photo) for photo in row if photo.url]
        score, photo = max(scored, key=lambda pair: pair[0], default=(_LEAST_SCORE, None))
        best = photo if score > _LEAST_SCORE else None
        if score < _SOUND_SCORE:
            best = _background(context, card, taken) or best
        chosen.append(best or next((photo for photo in row if not photo.url), None))
    return chosen


def card_pictures(context: Context, cards: Sequence[Card], links: Sequence[CardLink | None]) -> list[list[Photo]]:
    """Each card's pictures, with the evidence that each is its photo."""
    rows = [_pictures(context, card, link) for card, link in zip(cards, links, strict=True)]
    cards_with = Counter(url for row in rows for url in {photo.url for photo in row})
    alts = Counter(alt for row in rows for alt in {photo.alt for photo in row})
    for photo in (
        photo for row in rows for photo in row if photo.url and cards_with[photo.url] > max(len(cards) / 4, 1)
    ):
        # The same picture in several cards may be the shop's own placeholder, with the photo in another attribute.
        sources = map(context.document.absolute, image_sources(context.tree, photo.node))
        photo.url = next((url for url in sources if url and not cards_with[url]), photo.url)
    folders = Counter(folder for row in rows for folder in {_folder(photo.url) for photo in row if photo.url})
    for row in rows:
        for photo in row:
            if photo.url and cards_with[photo.url] > 1:
                photo.evidence["shared with other cards"] = min(1, (cards_with[photo.url] - 1) / min(len(cards) - 1, 6))
            if photo.url:
                photo.evidence["filed with the other photos"] = folders[_folder(photo.url)] / len(cards)
            if 0 < len(photo.alt) < 16 and (alts[photo.alt] > 2 or _BADGES.is_all(photo.alt.lower())):
                photo.evidence["a badge's alt text"] = 1
    return rows


def _folder(url: str) -> str:
    return "/".join(url.split("/", 4)[:-1][:4])


def _pictures(context: Context, card: Card, link: CardLink | None) -> list[Photo]:
    tree, photos = context.tree, list[Photo]()
    rank = 0
    for node in card.find(tree, "img")[:_MOST_PICTURES]:
        url, alt = context.document.image(node), " ".join(tree.attr(node, "alt").split())
        names = context.markup(node)
        evidence = {"early in the card": 1 / (1 + rank), "described": min(len(alt) / 12, 1)}
        if link and tree.anchor[node] in link.anchors:
            evidence["in the product's link"] = 1
        if (url and _ICON.search(url[-60:].lower())) or _ICON_MARKUP.search(names):
            evidence["named like an icon"] = 1
        if any(side.isdecimal() and 1 < int(side[:5]) < _SMALLEST_SIDE for side in tree.attr_values(node, _SIDES)):
            evidence["small"] = 1
        if _SECOND_VIEW.search(names):
            evidence["marked as a second view"] = 1
        rank += bool(url) and "small" not in evidence and "named like an icon" not in evidence
        photos.append(Photo(node, url, alt, evidence))
    return photos


def _background(context: Context, card: Card, taken: set[str | None]) -> Photo | None:
    tree, document = context.tree, context.document
    for start, stop in card.spans:
        for node in range(start, stop):
            if tree.value[node] or tree.tag[node] == "img":
                continue
            source = background_source(tree, node) or tree.attr(node, "poster")
            if tree.tag[node] in ("source", "amp-img"):
                source = tree.attr(node, "srcset").strip().partition(" ")[0] or tree.attr(node, "src")
            if (
                source
                and (url := document.absolute(source))
                and not _ICON.search(url[-60:].lower())
                and url not in taken
            ):
                return Photo(node, url, "", {})
    return None
