"""A card's photo, as against its badges, icons and colour swatches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from webominer.document.images import background_source, image_sources
from webominer.document.tree import within
from webominer.mining.evidence import Evidence, held, weigh
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card, count_rows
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
_MAY_SHOW_A_PICTURE = (
    "[style*=background i], [data-bg], [data-background-image], [data-bgset], [data-src], [poster], source, amp-img"
)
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
        score, photo = _LEAST_SCORE, None
        for picture in row:
            if picture.url and (own := weigh(picture.evidence, WEIGHTS)) > score:
                score, photo = own, picture
        if score < _SOUND_SCORE:
            photo = _background(context, card, taken) or photo
        chosen.append(photo or next((picture for picture in row if not picture.url), None))
    return chosen


def card_pictures(context: Context, cards: Sequence[Card], links: Sequence[CardLink | None]) -> list[list[Photo]]:
    """Each card's pictures, with the evidence that each is its photo."""
    rows = [_pictures(context, card, link) for card, link in zip(cards, links, strict=True)]
    cards_with = count_rows([[photo.url for photo in row] for row in rows])
    alts = count_rows([[photo.alt for photo in row] for row in rows])
    often = max(len(cards) / 4, 1)
    for photo in [photo for row in rows for photo in row if photo.url and cards_with[photo.url] > often]:
        # The same picture in several cards may be the shop's own placeholder, with the photo in another attribute.
        sources = map(context.document.absolute, image_sources(context.tree, photo.node))
        photo.url = next((url for url in sources if url and not cards_with[url]), photo.url)
    folder_of = {url: _folder(url) for url in {photo.url for row in rows for photo in row} if url}
    folders = count_rows([[folder_of[photo.url] for photo in row if photo.url] for row in rows])
    for row in rows:
        for photo in row:
            if photo.url and cards_with[photo.url] > 1:
                photo.evidence["shared with other cards"] = min(1, (cards_with[photo.url] - 1) / min(len(cards) - 1, 6))
            if photo.url:
                photo.evidence["filed with the other photos"] = folders[folder_of[photo.url]] / len(cards)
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
        evidence = {"early in the card": 1 / (1 + rank), "described": min(len(alt) / 12, 1)}
        evidence |= _markup_evidence(context.markup(node), *tree.attr_values(node, _SIDES))
        if link and tree.anchor[node] in link.anchors:
            evidence["in the product's link"] = 1
        if url and _ICON.search(url[-60:].lower()):
            evidence["named like an icon"] = 1
        rank += bool(url) and "small" not in evidence and "named like an icon" not in evidence
        photos.append(Photo(node, url, alt, evidence))
    return photos


@lru_cache(maxsize=2048)
def _markup_evidence(names: str, *sides: str) -> Evidence:
    tests = {
        "named like an icon": _ICON_MARKUP.search(names),
        "small": any(side.isdecimal() and 1 < int(side[:5]) < _SMALLEST_SIDE for side in sides),
        "marked as a second view": _SECOND_VIEW.search(names),
    }
    return held(tests)


def _background(context: Context, card: Card, taken: set[str | None]) -> Photo | None:
    tree, document = context.tree, context.document
    for start, stop in card.spans:
        for node in within(context.select(_MAY_SHOW_A_PICTURE), start, stop):
            if tree.tag[node] == "img":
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
