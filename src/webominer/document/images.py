"""An image's real address, wherever lazy loading has put it."""

import re

from webominer.document.tree import Tree

_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "data-lazy-img", "data-image", "data-url")
_SOURCE_SETS = ("srcset", "data-srcset", "data-lazy-srcset")
_PLACEHOLDER = re.compile(
    r"^data:|^about:|(?:^|[/_.-])(?:blank|spacer|pixel|placeholder|loading|loader|lazy(?:load)?|transparent|trans|clear|"
    r"1x1|grey|gray|empty|spinner)[\w-]{0,12}\.(?:gif|png|svg|jpe?g|webp)(?:$|\?)",
    re.IGNORECASE,
)
_IMAGE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif)(?:[?_]\S*)?", re.IGNORECASE)
_BACKGROUND = re.compile(r"background(?:-image)?\s*:[^;(]{0,80}url\(\s*['\"]?([^'\")]+)", re.IGNORECASE)


def image_source(tree: Tree, image: int) -> str:
    """A lazy attribute, else `src`, else a source set, else any attribute that names an image file; or ""."""
    for name in (*_LAZY_SOURCES, "src"):
        if (source := tree.attr(image, name).strip()) and not _is_placeholder(source):
            return source
    parent = tree.parent[image]
    for node in [image, *(tree.find("source", parent) if tree.tag[parent] == "picture" else ())]:
        for name in _SOURCE_SETS:
            candidates = tree.attr(node, name).split()
            if candidates and not _is_placeholder(candidates[0]):
                return candidates[0].rstrip(",")
    values = tree.attrs(image).items()
    return next((v for k, v in values if k != "alt" and not _is_placeholder(v) and _IMAGE_FILE.fullmatch(v)), "")


def background_source(tree: Tree, node: int) -> str:
    """The picture that an element shows as its background; or ""."""
    found = _BACKGROUND.search(tree.attr(node, "style"))
    lazy = tree.attr(node, "data-bg") or tree.attr(node, "data-background-image") or tree.attr(node, "data-bgset")
    source = found[1] if found else lazy.strip().partition(" ")[0] or tree.attr(node, "data-src")
    return "" if _is_placeholder(source) else source


def _is_placeholder(source: str) -> bool:
    return source.startswith("data:") or "{width}" in source or bool(_PLACEHOLDER.search(source[-80:]))
