"""An image's real address, wherever lazy loading has put it."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from webominer.document.tree import Tree

_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "data-lazy-img", "data-image", "src")
_SOURCE_SETS = ("srcset", "data-srcset", "data-lazy-srcset")
# Some words always name a stand-in; others, like "grey" or "clear", only when the file's name says nothing else.
_PLACEHOLDER_WORD = re.compile(r"(?:placeholder|spacer|lazy-?load|no[-_]?(?:image|photo|picture))[\w-]{0,16}\.\w{3,4}$")
_PLACEHOLDER_NAME = re.compile(
    r"(?:(?:blank|pixel|px|loading|loader|lazy|transparent|trans|clear|1x1|gr[ae]y|empty|spinner|dot|ajax)"
    r"[\d_-]{0,6}){1,3}\.(?:gif|png|svg|jpg)"
)
_IMAGE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif)(?:[?_]\S*)?", re.IGNORECASE)
_BACKGROUND = re.compile(r"background(?:-image)?\s*:[^;(]{0,80}url\(\s*['\"]?([^'\")]+)", re.IGNORECASE)


def image_source(tree: Tree, image: int) -> str:
    """The first of `image_sources`; or ""."""
    for source in tree.attr_values(image, _SOURCES):
        if not _is_placeholder(source := source.strip()):
            return source
    return next(image_sources(tree, image), "")


def image_sources(tree: Tree, image: int) -> Iterator[str]:
    """Lazy attributes, then `src`, then source sets, then any attribute that names an image file."""
    yield from filterfalse(_is_placeholder, map(str.strip, tree.attr_values(image, _SOURCES)))
    parent = tree.parent[image]
    for node in [image, *(tree.find("source", parent) if tree.tag[parent] == "picture" else ())]:
        firsts = (
            candidates.strip().partition(" ")[0].rstrip(",") for candidates in tree.attr_values(node, _SOURCE_SETS)
        )
        yield from filterfalse(_is_placeholder, firsts)
    for name, value in tree.attrs(image).items():
        if name not in ("alt", "title", "src") and not _is_placeholder(value) and _IMAGE_FILE.fullmatch(value[:2000]):
            yield value


def background_source(tree: Tree, node: int) -> str:
    """The picture that an element shows as its background; or ""."""
    found = _BACKGROUND.search(tree.attr(node, "style"))
    lazy = tree.attr(node, "data-bg") or tree.attr(node, "data-background-image") or tree.attr(node, "data-bgset")
    source = found[1] if found else lazy.strip().partition(" ")[0] or tree.attr(node, "data-src")
    return "" if _is_placeholder(source) else source


def _is_placeholder(source: str) -> bool:
    if not source or source.startswith(("data:", "about:")) or "{width}" in source:
        return True
    for part in source[-80:].lower().split("?"):
        name = part.rpartition("/")[2]
        if "." in name and (_PLACEHOLDER_NAME.fullmatch(name) or _PLACEHOLDER_WORD.search(name)):
            return True
    return False
