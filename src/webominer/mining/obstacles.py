"""Why a page may show nothing: it is a bot challenge, or a shell that JavaScript would fill."""

import re
from itertools import islice

from webominer.document import Document, facts
from webominer.document.tree import within
from webominer.mining.phrases import Phrases
from webominer.model import Obstacle
from webominer.vocabulary import page_words

_CHALLENGE, _NEEDS_SCRIPT = Phrases(page_words.CHALLENGE), Phrases(page_words.NEEDS_SCRIPT)
_CHALLENGE_LENGTH, _CHALLENGE_LINKS = 1500, 12  # a challenge page has no more text and links than this
_SHELL_LENGTH = 250  # characters of body text
_BARE_LENGTH = 40  # characters of body text: a heading at most
_CONTENT_ID, _FURNITURE_ID = re.compile(page_words.CONTENT_MARKUP), re.compile(page_words.FURNITURE_MARKUP)
_DRAWS = re.compile(r"innerHTML|insertAdjacentHTML|\.append|\.html\(")
_LINK_TAG = re.compile(rb"<a\s", re.IGNORECASE)
_PLACEHOLDERS = "[class*=skeleton i], [class*=shimmer i], [aria-busy=true]"

WARNINGS: dict[Obstacle, str] = {
    "challenge": "This is a challenge page: the site asks for proof of a human visitor and shows no content.",
    "shell": "This page is an empty JavaScript shell: scripts draw its content, so it needs --render.",
}


def find_obstacle(document: Document) -> Obstacle | None:
    """What hides the content of a page on which no records were found, if anything does."""
    return "challenge" if _is_challenge(document) else "shell" if _is_shell(document) else None


def could_be_challenge(html: bytes) -> bool:
    """Whether a page that has not been parsed has as few links as a challenge."""
    return not any(islice(_LINK_TAG.finditer(html), _CHALLENGE_LINKS, None))


def _is_challenge(document: Document) -> bool:
    tree = document.tree
    if tree.text_length(0) > _CHALLENGE_LENGTH or len(tree.find("a")) > _CHALLENGE_LINKS:
        return False
    if _CHALLENGE.search(f"{document.title or ''} {tree.text(0)}".lower()):
        return len(tree.find("input")) <= 6 and not tree.find("textarea")  # a contact form may have a captcha too
    return tree.text_length(0) < _SHELL_LENGTH and any(mark in document.html for mark in page_words.CHALLENGE_MARKUP)


def _is_shell(document: Document) -> bool:
    tree, zones = document.tree, document.zones
    if not any("json" not in kind for kind, _ in document.scripts):
        return False
    if sum(not tree.text_length(node) for node in tree.select(_PLACEHOLDERS)) >= 4 and len(document.prices) < 4:
        return True
    body = within(tree.texts, zones.body_start, zones.body_stop)
    shown = [node for node in body if not tree.facts[node] & (facts.NOSCRIPT | facts.NAV)]
    if sum(len(tree.value[node]) for node in shown) > _SHELL_LENGTH:
        return False
    if not shown or _has_empty_mount(document):
        return True
    # A notice for visitors without scripts tells something only where next to nothing else is said.
    is_bare = sum(len(tree.value[node]) for node in shown) < _BARE_LENGTH
    return bool(_NEEDS_SCRIPT.search(tree.join(body if is_bare else shown).lower()))


def _has_empty_mount(document: Document) -> bool:
    """Whether an element that scripts would fill with the content is empty. One for alerts or a map does not count."""
    tree, zones = document.tree, document.zones
    inline = [text for _, text in document.scripts if _DRAWS.search(text)]
    roots = set(tree.select(f"{page_words.APP_ROOTS}, main"))
    for node in (
        *roots,
        *within(tree.select("div[id], ul[id], section[id], tbody[id]"), zones.body_start, zones.body_stop),
    ):
        if tree.end[node] - node <= 3 and not tree.text_length(node):
            name = tree.attr(node, "id")
            is_content = _CONTENT_ID.search(name.lower()) or any(name in script for script in inline)
            if node in roots or (is_content and not _FURNITURE_ID.search(name.lower())):
                return True
    return False
