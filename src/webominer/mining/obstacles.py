"""Why a page may show nothing: it is a bot challenge, or a shell that JavaScript would fill."""

from webominer.document import Document, facts
from webominer.document.tree import within
from webominer.mining.phrases import Phrases
from webominer.model import Obstacle
from webominer.vocabulary import page_words

_CHALLENGE, _NEEDS_SCRIPT = Phrases(page_words.CHALLENGE), Phrases(page_words.NEEDS_SCRIPT)
_CHALLENGE_LENGTH, _CHALLENGE_LINKS = 1500, 12  # a challenge page has no more text and links than this
_SHELL_LENGTH = 250  # characters of body text
_PLACEHOLDERS = "[class*=skeleton i], [class*=shimmer i], [aria-busy=true]"

WARNINGS: dict[Obstacle, str] = {
    "challenge": "This is a challenge page: the site asks for proof of a human visitor and shows no content.",
    "shell": "This page is an empty JavaScript shell: scripts draw its content, so it needs --render.",
}


def find_obstacle(document: Document) -> Obstacle | None:
    """To be asked only of a page on which no records were found."""
    return "challenge" if _is_challenge(document) else "shell" if _is_shell(document) else None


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
    mounts = tree.select(f"{page_words.APP_ROOTS}, main, div[id], ul[id], section[id], tbody[id]")
    has_empty_mount = any(tree.end[node] - node <= 3 and not tree.text_length(node) for node in mounts)
    return not shown or has_empty_mount or bool(_NEEDS_SCRIPT.search(tree.join(body).lower()))
