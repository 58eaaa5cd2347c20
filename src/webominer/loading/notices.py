"""A page's notice that its item is discontinued."""

import re

from webominer.document import NONE, Document, Tree
from webominer.mining.phrases import Phrases
from webominer.vocabulary import missing_pages

LONGEST_NOTICE = 160  # characters
_DISCONTINUED, _THIS_ITEM = Phrases(missing_pages.DISCONTINUED), Phrases(missing_pages.THIS_ITEM)
_NOTICE_REACH = 500  # characters of text between an item's heading and a notice about it
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_NOTICE_WORDS = 3  # "This product / has now been / discontinued"; with more between them, it is about something else


def says_discontinued(document: Document) -> bool:
    tree, zones = document.tree, document.zones
    heading = next((node for node in tree.find("h1") if zones.of(node) == "body"), zones.body_start)
    for node in tree.texts:
        is_shown = tree.veil[node] == NONE and tree.anchor[node] == NONE and zones.of(node) == "body"
        is_near = is_shown and abs(tree.text_length(heading, node)) < _NOTICE_REACH
        if is_near and _is_notice(tree.value[node].lower()) and not _is_option(tree, node):
            return True
    return False


def _is_option(tree: Tree, node: int) -> bool:
    return any(tree.tag[above] in ("option", "label", "li", "button") for above in tree.ancestors(node))


def _is_notice(text: str) -> bool:
    for sentence in _SENTENCE_END.split(text) if len(text) < LONGEST_NOTICE else ():
        if _DISCONTINUED.is_all(sentence.rpartition(":")[2]):
            return ":" not in sentence or "manufactur" not in sentence
        found, subjects = _DISCONTINUED.search(sentence), re.finditer(_THIS_ITEM.pattern, sentence)
        if found and any(len(sentence[each.end() : found.start()].split()) <= _NOTICE_WORDS for each in subjects):
            return True
    return False
