"""The link to the rest of a list."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urlencode

from webominer.document import NONE, Document
from webominer.document.tree import outside, within
from webominer.mining.evidence import Evidence, markup, weigh
from webominer.mining.phrases import Phrases
from webominer.values.domains import same_domain
from webominer.vocabulary import page_words
from webominer.vocabulary.load_more import LOAD_MORE, NOT_MORE_OF_A_LIST

WEIGHTS = {
    "rel=next": 2.0,
    "says next": 2.0,
    "offers to load more": 2.0,
    "a script would fetch it": 1.0,
    "a forward arrow": 1.2,
    "marked as next": 1.2,
    "the number after the current one": 2.5,
    "a lone page number": 0.7,
    "in a pager": 1.2,
    "the address counts one on": 1.8,
    "the address counts on": 0.8,
    "the same list's address": 1.0,
    "the address counts back": -4.0,
    "says previous or last": -3.0,
    "leads to another item": -3.0,
    "disabled": -5.0,
}
_ENOUGH = 2.9
NEXT, _PREVIOUS = Phrases(page_words.NEXT), Phrases(page_words.PREVIOUS)
_NOT_A_PAGE, PAGE_WORD = Phrases(page_words.NOT_A_PAGE), Phrases(page_words.PAGE_WORD)
_PAGE_NUMBER = re.compile(
    rf"(?:[?&;](?:{page_words.PAGE_PARAMETERS})=|[/_,-](?:page|pagina|seite|strona|pg|p)[/_,-]?|/index_?)(\d{{1,4}})(?![\w-])",
    re.IGNORECASE,
)
_ENDS_IN_PAGE_NUMBER = re.compile(rf"(?:^|\s*[-–—|,:(]\s*){PAGE_WORD.pattern}\s?\d+(?:\s?\S{{1,3}}\s?\d+)?\)?$")
_OFFSET = re.compile(rf"[?&;](?:{page_words.OFFSET_PARAMETERS})=(\d{{1,7}})(?!\w)", re.IGNORECASE)
_LOAD_MORE, _NOT_THE_LIST = re.compile("|".join(LOAD_MORE)), Phrases(NOT_MORE_OF_A_LIST)
_SCRIPTED_ADDRESS = re.compile(r"""(?:^|location(?:\.href)? ?= ?['"])((?:https?:/)?[/?][^\s'"]+)""")
_NUMBER = re.compile(r"[\[(|\s]*(\d{1,4})[\])|,\s]*")
_NEXT_MARKUP = re.compile(r"(?<![a-z])next|next(?![a-z])|forward|(?:arrow|chevron|angle|caret)-right|load-?more")
_PAGER_MARKUP = re.compile(r"pagin|pager|paging|page-?(?:nav|num|link|list)|pages(?![a-z])")
_CURRENT_MARKUP = re.compile(r"current|active|selected")
_LONGEST_LABEL = 40
_ICON_NODES = 5
_CONTROL_DEPTH = 3  # from a label up to its button and the box or form around that
_LINK_LABELS = ("aria-label", "title")


def next_page(document: Document, cards: Sequence[tuple[int, int]] = ()) -> str | None:
    """Evidence is gathered per target, so an arrow and a page number that agree support each other.

    `cards` are ranges of nodes known to be records, whose texts and links need no look.
    """
    targets = defaultdict[str, Evidence](dict)
    if url := document.absolute(document.head_link("next")):
        targets[url]["rel=next"] = 1
    tree = document.tree
    labels = [node for node in outside(tree.texts, cards) if len(tree.value[node]) <= _LONGEST_LABEL]
    for anchor in _candidates(document, labels, outside(tree.find("a"), cards)):
        if evidence := _link_evidence(document, anchor):
            targets[document.href(anchor) or ""] |= evidence
    for url, evidence in _load_more_targets(document, within(labels, min(cards, default=(0, 0))[1], len(tree))):
        targets[url].pop("says next", None)
        targets[url].pop("leads to another item", None)
        targets[url] |= evidence
    for anchor, is_sure in _successors(document, labels):
        targets[document.href(anchor) or ""][
            "the number after the current one" if is_sure else "a lone page number"
        ] = 1
    here = (document.url or "").partition("#")[0]
    scores = {
        url: weigh(evidence | _address_evidence(here, url), WEIGHTS)
        for url, evidence in targets.items()
        if url and url.partition("#")[0] != here and _same_site(here, url)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _ENOUGH else None


def _candidates(document: Document, labels: list[int], anchors: list[int]) -> list[int]:
    """A quick sieve: links whose words, or some attribute of which, could mean "next"."""
    tree = document.tree
    link_of, value, end = tree.anchor, tree.value, tree.end
    found = {link_of[node] for node in labels if link_of[node] != NONE and _could_say_next(value[node])}
    for anchor in anchors:
        if end[anchor] - anchor <= _ICON_NODES and tree.text_length(anchor) <= 2:
            described = tree.attr_values(anchor, _LINK_LABELS)
            described += [tree.attr(image, "alt") for image in tree.find("img", anchor)]
            if max(map(len, described), default=0) <= _LONGEST_LABEL and document.href(anchor):
                found.add(anchor)
    found.update(tree.select("a[rel*=next i]"))
    return sorted(anchor for anchor in found if tree.text_length(anchor) <= _LONGEST_LABEL)


def _load_more_targets(document: Document, labels: list[int]) -> Iterator[tuple[str, Evidence]]:
    """The addresses that "Load more" controls carry: as a link, in an attribute for a script, or as their form."""
    tree = document.tree
    for node in labels:
        if not _offers_more(tree.value[node]):
            continue
        holders = [above for above, _ in zip(tree.ancestors(node), range(_CONTROL_DEPTH), strict=False)]
        holders = [above for above in holders if tree.text_length(above) < 4 * _LONGEST_LABEL]
        if any(tree.has_attr(above, "disabled") or tree.has_attr(above, "hidden") for above in holders):
            continue
        if tree.anchor[node] != NONE and (url := document.href(tree.anchor[node])):
            yield url, {"offers to load more": 1}
        elif url := next(filter(None, (_carried_address(document, above) for above in holders)), None):
            yield url, {"offers to load more": 1, "a script would fetch it": "?" in url}


def _carried_address(document: Document, node: int) -> str | None:
    tree = document.tree
    if tree.tag[node] == "form":
        fields = [
            (tree.attr(one, "name"), tree.attr(one, "value"))
            for tag in ("input", "button")
            for one in tree.find(tag, node)
        ]
        query = urlencode([field for field in fields if field[0]])
        is_plain = query and tree.attr(node, "method").lower() != "post"
        return document.absolute(f"{tree.attr(node, 'action').partition('?')[0]}?{query}") if is_plain else None
    found = (_SCRIPTED_ADDRESS.search(value) for name, value in tree.attrs(node).items() if "prev" not in name)
    return next((document.absolute(address[1]) for address in found if address), None)


@lru_cache(maxsize=8192)  # a site's menus are the same on all its pages
def _could_say_next(text: str) -> bool:
    return text in page_words.NEXT_ARROWS or bool(NEXT.search(text.lower()))


@lru_cache(maxsize=8192)
def _offers_more(text: str) -> bool:
    return bool(_LOAD_MORE.match(text.lower())) and not _NOT_THE_LIST.search(text.lower())


@lru_cache(maxsize=8192)
def _page_number(text: str) -> int | None:
    """The number in "7", "[7]" or "Page 7"."""
    word = None if text[0].isdigit() else PAGE_WORD.starts(text.lower())
    number = _NUMBER.fullmatch(text[word.end() :] if word else text) if len(text) < 12 else None
    return int(number[1]) if number else None


def _same_site(here: str, url: str) -> bool:
    return not here or same_domain(here, url)


def _link_evidence(document: Document, anchor: int) -> Evidence:
    tree = document.tree
    text = tree.text(anchor).lower()
    is_wordless = not any(map(str.isalpha, text))
    label = text
    if is_wordless:
        alts = [tree.attr(image, "alt") for image in tree.find("img", anchor)[:1]]
        label = " ".join([*tree.attr_values(anchor, _LINK_LABELS), *alts]).lower()
    said = NEXT.search(label) if len(label) <= _LONGEST_LABEL else None
    names = ""
    if is_wordless or said:
        names = " ".join(markup(tree, node) for node in range(anchor - 1, min(anchor + 3, tree.end[anchor])))
    tests = {
        "rel=next": "next" in tree.attr(anchor, "rel").lower(),
        "says next": said and 5 * len(said[0]) >= len(label),
        "a forward arrow": text in page_words.NEXT_ARROWS,
        "marked as next": _NEXT_MARKUP.search(names),
    }
    if not any(tests.values()):
        return {}
    around = [node for node, _ in zip(tree.ancestors(anchor), range(4), strict=False) if tree.text_length(node) < 400]
    tests |= {
        "in a pager": _PAGER_MARKUP.search(" ".join([names, *(markup(tree, node) for node in around)])),
        "says previous or last": not said and (_PREVIOUS.search(label) or "last" in names),
        "leads to another item": _NOT_A_PAGE.search(label) or re.search("carousel|slide", names),
        "disabled": "disabled" in names.split() or tree.attr(anchor, "aria-disabled") == "true",
    }
    return {name: 1.0 for name, holds in tests.items() if holds}


def without_page_number(text: str) -> str:
    """A heading or breadcrumb less its "Page 7", which leaves "" when it is no more."""
    found = _ENDS_IN_PAGE_NUMBER.search(text.lower())
    return text[: found.start()] if found else text


def _successors(document: Document, labels: list[int]) -> list[tuple[int, bool]]:
    """The links that bear the number after the current page's, and whether the current page is plainly marked."""
    tree, found = document.tree, []
    numbers = [(node, number) for node in labels if (number := _page_number(tree.value[node])) is not None]
    for at, ((node, value), (later, later_value)) in enumerate(pairwise(numbers)):
        anchor = tree.anchor[later]
        if later_value != value + 1 or anchor == NONE or tree.text_length(node + 1, later) > 16:
            continue
        pager = tree.common_ancestor(node, later)
        if len(within(tree.texts, pager, tree.end[pager])) > 200 or tree.anchor[node] == anchor:
            continue
        if _is_current(document, node, pager):
            found.append((anchor, True))
        elif value == 1 or (value == 2 and (not at or numbers[at - 1][1] != 1)):
            found.append((anchor if value == 1 else tree.anchor[node], False))
    return [(anchor, is_sure) for anchor, is_sure in found if anchor != NONE]


def _is_current(document: Document, node: int, pager: int) -> bool:
    tree = document.tree
    if tree.anchor[node] == NONE or not document.href(tree.anchor[node]):
        return True
    for above in tree.ancestors(node):
        if above == pager:
            break
        if tree.attr(above, "aria-current") not in ("", "false") or _is_marked_current(markup(tree, above)):
            return True
    return document.href(tree.anchor[node]) == document.url


def _is_marked_current(names: str) -> bool:
    return bool(_CURRENT_MARKUP.search(re.sub(r"\S*(?:inactive|unselected|:)\S*", "", names)))


def _address_evidence(here: str, url: str) -> Evidence:
    for pattern, first in ((_PAGE_NUMBER, 1), (_OFFSET, 0)):
        if there := pattern.findall(url):
            current = pattern.findall(here)
            step = int(there[-1]) - (int(current[-1]) if current else first)
            if step < 0 or (step == 0 and current):
                return {"the address counts back": 1}
            is_one_on = step == 1 or (pattern is _OFFSET and step > 0)
            return {"the address counts one on" if is_one_on else "the address counts on": 1}
    return {"the same list's address": 1} if "?" in url and here.partition("?")[0] == url.partition("?")[0] else {}
