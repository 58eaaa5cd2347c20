"""The items of a page's JSON-LD and microdata, with their references resolved."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from webominer.document import Document
from webominer.mining.embedded.values import decode, listed, objects

Item = dict[str, Any]

MOST_ITEMS = 20_000
_JSON_START = re.compile(r"\{|\[\s*\{")  # comments and CDATA markers may come first


def json_ld(document: Document) -> Iterator[Any]:
    for kind, text in document.scripts:
        if "ld+json" in kind and (start := _JSON_START.search(text)):
            yield decode(text, start.start())


def term(value: Any) -> str:
    """A schema.org name in lower case, without its address or prefix: "instock" for `https://schema.org/InStock`."""
    name = value.get("@id", "") if isinstance(value, dict) else value
    return re.split("[/:#]", str(name or "").rstrip("/"))[-1].lower()


def types_of(item: Item) -> set[str]:
    return set(map(term, listed(item.get("@type"))))


class Graph:
    """All the items of a page. One may stand for another by `@id`, even across scripts."""

    def __init__(self, document: Document) -> None:
        self.roots: list[Any] = [*json_ld(document), *document.microdata]
        self._page = document.base_url.partition("#")[0]

    def key(self, value: Any) -> str:
        """What an item, or a reference to it, is known by; "" when it has no `@id`."""
        name = value.get("@id") if isinstance(value, dict) else value
        if not isinstance(name, str):
            return ""
        return name.removeprefix(self._page) if name.startswith(f"{self._page}#") else name

    def items(self, value: Any) -> list[Item]:
        """The items that a property holds or refers to."""
        found = []
        for part in listed(value):
            is_reference = isinstance(part, str) or (isinstance(part, dict) and part.keys() <= {"@id", "@type"})
            found.append(self._by_id.get(self.key(part), part) if is_reference and self.key(part) else part)
        return objects(found)

    def first(self, value: Any) -> Any:
        """The first item of a property, or its plain value."""
        return next(iter(self.items(value)), value)

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        found: dict[str, Item] = {}
        stack = list(self.roots)
        for _ in range(MOST_ITEMS):
            if not stack:
                break
            value = stack.pop()
            if isinstance(value, dict) and len(value) > len(found.get(key := self.key(value), ())) and key:
                found[key] = value
            parts = value.values() if isinstance(value, dict) else listed(value) if isinstance(value, list) else ()
            stack += [part for part in parts if isinstance(part, (dict, list))]
        return found
