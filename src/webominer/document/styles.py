"""What the page's own `<style>` elements strike through. Linked stylesheets are not read."""

import re
from functools import cached_property
from itertools import islice

import turbohtml

from webominer.document.tree import Tree

# Classes and tags, alone or nested. A pseudo-class such as :hover holds only at times.
_PLAIN_SELECTOR = re.compile(r"(?=.*\.)[\w\s.>-]{2,200}")
_MOST_RULES = 200
_LEVELS = 3  # how far above a text its struck element may be


class Styles:
    def __init__(self, dom: turbohtml.Document, tree: Tree) -> None:
        self._dom, self._tree = dom, tree

    @cached_property
    def _striking(self) -> list[str]:
        """The selectors of the rules that strike text through."""
        sheet = "}".join([style.text for style in self._dom.iter_elements("style")])
        selectors, at = list[str](), 0
        for _ in range(_MOST_RULES):
            if (at := sheet.find("line-through", at + 1)) < 0:
                break
            opening = sheet.rfind("{", 0, at)
            if opening > 0 and "text-decoration" in sheet[max(at - 40, opening) : at]:
                head = re.split(r"[{};]|\*/", sheet[max(opening - 2000, 0) : opening])[-1]
                selectors += filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, head.split(",")))
        return selectors

    @cached_property
    def _struck(self) -> set[int]:
        struck: set[int] = set()
        for selector in dict.fromkeys(self._striking):
            try:
                struck.update(self._tree.select(selector))
            except ValueError:
                continue
        return struck

    def strikes(self, text: int) -> bool:
        """Whether a style strikes this text node through."""
        return bool(self._struck) and not self._struck.isdisjoint(islice(self._tree.ancestors(text), _LEVELS))
