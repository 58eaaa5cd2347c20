"""A page's title, author and date, where it gives them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from webominer.document import NONE, Document, Tree, facts
from webominer.document.tree import within
from webominer.mining.embedded.linked_data import json_ld
from webominer.mining.embedded.values import listed, text_of
from webominer.values.dates import find_date, puts_day_first
from webominer.vocabulary import articles

_TITLE_PARTS = re.compile(r" [|–—·•»-] | :: ")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LEAD_IN = re.compile(rf"(?:{'|'.join(articles.LEAD_INS)})(?::\s*|\s+|$)", re.IGNORECASE)
_AFTER_NAME = re.compile(r"\s*(?:[|·•–—(]| - |,? (?:on|am|le|el) |,? ?(?:\w+\.? )?\d).*")
_WORKS = re.compile("Article|Posting|Report|Recipe|Review|Question|HowTo|WebPage")
# So many texts around the title may be its byline.
_BEFORE_TITLE, _AFTER_TITLE = 3, 12
_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class Byline:
    title: str | None
    author: str | None
    date: date | None


def read_byline(document: Document, start: int) -> Byline:
    """The title, author and date, each from the first source that has it. `start` is where the content begins."""
    tree, items = document.tree, _linked_data(document)
    works = [item for item in items if _WORKS.search(str(item.get("@type")))]
    works.sort(key=lambda work: "WebPage" in str(work["@type"]))
    heading = _title_heading(document, start)
    near = _texts_around(tree, start, start) if heading == NONE else _texts_around(tree, heading, tree.end[heading])
    return Byline(
        (tree.text(heading) if heading != NONE else "") or _declared_title(document, works),
        next(filter(None, map(_name, _authors(document, works, items, near))), None),
        next(filter(None, _dates(document, works, near)), None),
    )


def _texts_around(tree: Tree, start: int, stop: int) -> list[int]:
    near = within(tree.texts, stop, len(tree))[:_AFTER_TITLE] + within(tree.texts, 0, start)[-_BEFORE_TITLE:]
    return [node for node in near if not tree.facts[node] & (facts.NAV | facts.FOOTER | facts.ASIDE)]


def _linked_data(document: Document) -> list[dict[str, Any]]:
    pending = list(json_ld(document))
    items = []
    for value in pending:
        if isinstance(value, dict):
            items.append(value)
            pending += [value.get("@graph"), value.get("mainEntity")]
        elif isinstance(value, list):
            pending += value
    return items


def _title_heading(document: Document, start: int) -> int:
    """The `<h1>` that the page's declared title repeats, else the one nearest to the content; or NONE."""
    tree = document.tree
    declared = f"{document.title} {document.meta.get('og:title')}".casefold()
    headings = [node for node in tree.find("h1")[:10] if tree.veil[node] == NONE and tree.text(node)]

    def is_logo(node: int) -> bool:
        looks_like_one = tree.facts[node] & facts.HEADER or tree.find("a", node)
        in_content = any(tree.tag[above] in ("article", "main") for above in tree.ancestors(node))
        return bool(looks_like_one) and not in_content and tree.text(node) != _page_title(document)

    return min(
        (node for node in headings if not is_logo(node)),
        key=lambda node: (tree.text(node).casefold() not in declared, abs(node - start)),
        default=NONE,
    )


def _page_title(document: Document) -> str | None:
    """The longest part of `<title>`: the others, as in "Desk lamps | Shop", name the site and its section."""
    return max(_TITLE_PARTS.split(document.title or ""), key=len) or None


def _declared_title(document: Document, works: list[dict[str, Any]]) -> str | None:
    headlines = (text_of(work.get("headline")) for work in works)
    return next(filter(None, headlines), None) or document.meta.get("og:title") or _page_title(document)


def _authors(
    document: Document, works: list[dict[str, Any]], items: list[dict[str, Any]], near: list[int]
) -> Iterator[str]:
    named = {item["@id"]: item.get("name") for item in items if isinstance(item.get("@id"), str)}
    for work in works:
        names = (
            text_of(author, "name") or text_of(named.get(text_of(author, "@id")))
            for author in listed(work.get("author"))
        )
        yield ", ".join(filter(None, names))
    yield from (document.meta.get(name, "") for name in articles.AUTHOR_META)
    yield from (_shown_author(document.tree, node) for node in near)


def _shown_author(tree: Tree, node: int) -> str:
    """The name after a word such as "By", or in an element that the markup calls an author; or ""."""
    text, parent = tree.value[node], tree.parent[node]
    if lead_in := _LEAD_IN.match(text):
        following = within(tree.texts, node + 1, len(tree))[:1]
        name = _AFTER_NAME.sub("", text[lead_in.end() :] or tree.join(following))
        is_sentence = name[:1].islower() or name.endswith(".") or tree.text_length(parent) > 2 * _LONGEST_NAME
        return "" if is_sentence else name
    around = (parent, tree.parent[parent])
    marks = " ".join(mark for above in around for mark in tree.attr_values(above, ("class", "rel", "itemprop"))).lower()
    return _AFTER_NAME.sub("", text) if "author" in marks or "byline" in marks else ""


def _name(text: str) -> str | None:
    name = " ".join(text.split())
    name = name[lead_in.end() :] if (lead_in := _LEAD_IN.match(name)) else name
    return name if 1 < len(name) <= _LONGEST_NAME and "://" not in name and any(map(str.isalpha, name)) else None


def _dates(document: Document, works: list[dict[str, Any]], near: list[int]) -> Iterator[date | None]:
    tree, language = document.tree, document.language or ""

    def read(text: str) -> date | None:
        iso = _ISO_DATE.match(text)
        return find_date(iso[0] if iso else text, language, puts_day_first([text], language))

    yield from (read(str(work.get(key, ""))) for work in works for key in ("datePublished", "dateCreated"))
    yield from (read(document.meta.get(name, "")) for name in articles.DATE_META)
    marked = tree.find("time", min(near) - 1, max(near)) if near else []
    marked = marked or tree.select("[itemprop=datePublished]")[:1]
    yield from (read(tree.attr(node, "datetime") or tree.attr(node, "content") or tree.text(node)) for node in marked)
    for node in near:
        if len(tree.value[node]) <= 2 * _LONGEST_NAME:
            yield from map(read, re.split(r"[|·•]| (?:on|am|le|el) ", tree.value[node]))
