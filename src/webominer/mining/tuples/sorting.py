"""Giving each block the tuple type whose profile it is most like."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from math import dist
from typing import Literal

from webominer.document import NONE, Document, facts
from webominer.document.objects import plugin_source
from webominer.document.tree import within
from webominer.mining.ads import find_ads
from webominer.mining.tuples.blocks import Block, cut_blocks
from webominer.mining.tuples.forms import read_form
from webominer.model import Ad, Form, Link, LinkList, Media, Singleton, TextBlock

# Per type: how far a block has several links, unlinked words, and a single object. A link counts the same
# whether it shows text or a picture, so a list that mixes both is still a list.
_PROFILES = {"list": (1.0, 0.0, 0.0), "text": (0.0, 1.0, 0.0), "singleton": (0.0, 0.0, 1.0)}
_PLAYERS: dict[str, Literal["audio", "video", "embed"]] = {"audio": "audio", "video": "video"}
_LONGEST_HEADING = 60


@dataclass(slots=True)
class Tuples:
    """`places` gives the type of the tuple that an element holds, for showing the tuples on their page."""

    lists: list[LinkList] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    texts: list[TextBlock] = field(default_factory=list)
    ads: list[Ad] = field(default_factory=list)
    singletons: list[Singleton] = field(default_factory=list)
    media: list[Media] = field(default_factory=list)
    places: dict[int, str] = field(default_factory=dict)


def find_tuples(document: Document, products: Iterable[tuple[int, int]]) -> Tuples:
    """`products` are the ranges of nodes that product cards have taken."""
    tree, tuples = document.tree, Tuples()
    taken = bytearray(len(tree))

    def take(start: int, stop: int) -> None:
        taken[start:stop] = b"\1" * (stop - start)

    for start, stop in products:
        take(start, stop)
    for node in find_ads(document):
        if taken.find(1, node, tree.end[node]) < 0:
            tuples.ads.append(_ad(document, node))
            tuples.places[node] = "ad"
            take(node, tree.end[node])
    for node in tree.find("form"):
        if not taken[node] and (form := read_form(document, node)):
            tuples.forms.append(form)
            tuples.places[node] = "form"
            for label in tree.find("label", node):
                take(label, tree.end[label])
    tuples.media = _media(document, taken)
    for block in cut_blocks(tree, taken):
        _sort_block(document, block, tuples)
    return tuples


def _sort_block(document: Document, block: Block, tuples: Tuples) -> None:
    tree, zone = document.tree, document.zones.of(block.start)
    links = _links(document, block.links)
    picture = document.image(block.picture) if block.picture != NONE else None
    objects = len(links) + bool(picture)
    if not objects and not block.texts:
        return
    kind = _nearest_type(min(len(links), 3), bool(block.texts), objects == 1)
    tuples.places.setdefault(block.holder, kind)
    if kind == "list":
        tuples.lists.append(LinkList(zone, _heading(document, block), tuple(links)))
    elif kind == "text":
        tuples.texts.append(TextBlock(zone, _heading(document, block), tree.join(block.texts)))
    elif links:
        tuples.singletons.append(Singleton(zone, links[0].text or None, links[0].url, links[0].image))
    elif tree.attr(block.picture, "width") not in ("0", "1"):
        tuples.singletons.append(Singleton(zone, tree.attr(block.picture, "alt").strip() or None, None, picture))


@cache
def _nearest_type(links: int, has_words: bool, is_single: bool) -> str:
    profile = (max(links - 1, 0) / 2, has_words, is_single)
    return min(_PROFILES, key=lambda name: dist(profile, _PROFILES[name]))


def _links(document: Document, anchors: list[int]) -> list[Link]:
    """A picture and a caption that lead to the same place are one link."""
    links: list[Link] = []
    for link in filter(None, map(document.link, anchors)):
        if links and links[-1].url == link.url:
            links[-1] = Link(link.text or links[-1].text, link.url, links[-1].image or link.image)
        else:
            links.append(link)
    return links


def _heading(document: Document, block: Block) -> str | None:
    """The heading or lone label just before the block, else the name that a landmark around it has."""
    tree = document.tree
    for node in within(tree.texts, max(block.start - 12, 0), block.start)[-1:]:
        around = tree.common_ancestor(node, block.start)
        opens_it = not tree.text_length(around, node) and tree.end[around] <= tree.end[block.holder] + 3
        is_label = bool(block.links) and opens_it and not (tree.anchor[node] != NONE and node > block.holder)
        is_heading = tree.facts[node] & facts.HEADING and around >= tree.parent[tree.parent[max(block.holder, 1)]]
        if (is_heading or is_label) and len(text := tree.text(tree.parent[node])) <= _LONGEST_HEADING * (
            1 + bool(is_heading)
        ):
            return text.rstrip(": ") or None
    names = (tree.attr(node, "aria-label") for node in (block.holder, max(tree.parent[block.holder], 0)))
    return next(filter(None, names), None)


def _ad(document: Document, node: int) -> Ad:
    tree = document.tree
    links = (document.href(anchor) for anchor in tree.find("a", node))
    frames = (plugin_source(document, frame) for frame in tree.find("iframe", node))
    images = tree.find("img", node)
    return Ad(
        zone=document.zones.of(node),
        url=next(filter(None, (*links, *frames)), None),
        image=document.image(images[0]) if images else None,
        text=tree.text(node) or (tree.attr(images[0], "alt") if images else "") or None,
    )


def _media(document: Document, taken: bytearray) -> list[Media]:
    tree, found = document.tree, []
    for node in sorted(node for tag in ("audio", "video", "embed", "object", "iframe") for node in tree.find(tag)):
        is_shown = not taken[node] and tree.veil[node] == NONE and not tree.facts[node] & facts.NOSCRIPT
        if is_shown and (url := plugin_source(document, node)):
            tag, title = tree.tag[node], next(iter(tree.attr_values(node, ("title", "aria-label"))), None)
            found.append(Media(document.zones.of(node), _PLAYERS.get(tag, "embed"), url, title))
    return found
