"""What the page's own `<style>` elements strike through. Linked stylesheets are not read."""

import re
from collections.abc import Iterator
from itertools import islice

import turbohtml

from webominer.document.tree import Tree

# Tags and classes, alone or nested, that end in a class. A pseudo-class such as :hover holds only at times.
_NAME = r"[A-Za-z_][\w-]*+"
_PLAIN_SELECTOR = re.compile(rf"(?:\.?{_NAME}(?:\s*>\s*|\s*))*\.({_NAME})", re.ASCII)
_LONGEST_HEAD = 2000  # characters of selectors before one rule
_MOST_RULES = 200
_LEVELS = 3  # how far above a text its struck element may be


class Styles:
    def __init__(self, dom: turbohtml.Document, tree: Tree) -> None:
        self._tree = tree
        self._striking: dict[str, list[str]] = {}  # selectors, by the last class that each names
        for selector in _striking_selectors("}".join([style.text for style in dom.select("style")])):
            if found := _PLAIN_SELECTOR.fullmatch(selector):
                self._striking.setdefault(found[1], []).append(selector)

    def strikes(self, text: int) -> bool:
        """Whether a style strikes this text node through."""
        tree = self._tree
        return bool(self._striking) and any(
            tree.source[node].matches(selector)
            for node in islice(tree.ancestors(text), _LEVELS)
            for name in tree.classes[node].split()
            for selector in self._striking.get(name, ())
        )


def _striking_selectors(sheet: str) -> Iterator[str]:
    at = 0
    for _ in range(_MOST_RULES):
        if (at := sheet.find("line-through", at + 1)) < 0:
            break
        opening = sheet.rfind("{", 0, at)
        if opening > 0 and "text-decoration" in sheet[max(at - 40, opening) : at]:
            start = max(sheet.rfind(mark, max(opening - _LONGEST_HEAD, 0), opening) for mark in "{};/") + 1
            yield from map(str.strip, sheet[start:opening].split(",")) if start or opening < _LONGEST_HEAD else ()
