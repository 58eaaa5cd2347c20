"""Advertisements: blocks that come from an ad server, are marked as ads, or are banners that lead off the site."""

import re
from functools import lru_cache
from urllib.parse import urljoin

from webominer.document import Document
from webominer.document.tree import within
from webominer.mining.evidence import hyphenated
from webominer.values.domains import same_domain
from webominer.vocabulary import page_words
from webominer.vocabulary.ad_servers import AD_SERVERS

_MAYBE_NAMED = ", ".join(f"[id*={stem} i]" for stem in page_words.AD_STEMS)
_MARKUP, _ADDRESS = re.compile(page_words.AD_MARKUP), re.compile(page_words.AD_ADDRESS)
_LABELS = frozenset(label.strip() for label in page_words.AD_LABELS.split(","))
_LONGEST_LABEL = max(map(len, _LABELS))
_HOST = re.compile(r"(?:https?:)?//([^/:?#]+)")
# The standard banner formats, as width and height.
_BANNERS = "728x90 468x60 300x250 336x280 160x600 120x600 300x600 320x50 970x250 970x90"
_BANNER_SIZES = frozenset(tuple(size.split("x")) for size in _BANNERS.split())
_LONGEST_AD = 300  # characters: more is content in a wrapper that merely says "has-ads"


def find_ads(document: Document, root: int = 0) -> list[int]:
    """The outermost node of each advertisement at or under `root`, in page order."""
    tree = document.tree
    named = [node for node in tree.select(_MAYBE_NAMED) if _is_marked(tree.attr(node, "id"))]
    found = {node for node in tree.classed(_is_marked) + named if root <= node < tree.end[root]}
    own = urljoin(document.base_url, "/") if document.base_url else ()
    for tag, source in (("a", "href"), ("iframe", "src"), ("img", "src")):
        for node in tree.find(tag, root):
            address = tree.attr(node, source)
            if "//" not in address[:8] or address.startswith(own):
                continue
            is_ad = _site(address) in AD_SERVERS or (tag != "img" and _ADDRESS.search(address))
            is_paid = tag == "a" and _is_paid_link(document, node)
            if (is_ad or is_paid) and not same_domain(address, document.base_url):
                found.add(node)
    for node in within(tree.texts, root, tree.end[root]):
        if len(text := tree.value[node]) <= _LONGEST_LABEL and text.lower() in _LABELS:
            block = tree.parent[tree.parent[node]]
            if block > 0 and tree.anchor[node] < 0 and (tree.find("iframe", block) or len(tree.find("a", block)) == 1):
                found.add(block)
    ads: list[int] = []
    for node in sorted(found):
        is_small = tree.text_length(node) <= _LONGEST_AD and tree.tag[node] not in ("html", "body", "main")
        if is_small and (not ads or node >= tree.end[ads[-1]]):
            ads.append(node)
    return ads


@lru_cache(maxsize=4096)
def _is_marked(names: str) -> bool:
    return any(map(names.lower().__contains__, page_words.AD_STEMS)) and bool(_MARKUP.search(hyphenated(names)))


def _site(address: str) -> str:
    """The last two labels of the host; "" for a relative address."""
    host = _HOST.match(address)
    return ".".join(host[1].lower().split(".")[-2:]) if host else ""


def _is_paid_link(document: Document, anchor: int) -> bool:
    tree = document.tree
    sizes = (tuple(tree.attr_values(image, ("width", "height"))) for image in tree.find("img", anchor))
    return "sponsored" in tree.attr(anchor, "rel") or any(size in _BANNER_SIZES for size in sizes)
