"""Buyers' reviews that a page shows without declaring them."""

import re
from collections import defaultdict

from webominer.document import facts
from webominer.mining.products import Card, Context
from webominer.mining.products.texts import Text, card_texts
from webominer.mining.products.traits import drawn_rating, rating_in
from webominer.model import Review

_REVIEW_SELECTOR = ", ".join(
    f"[class*={word} i], [id*={word} i]" for word in ("review", "comment", "bewertung", "opinion", "avis", "recens")
)
_AUTHOR = re.compile(r"author|reviewer|user|nick|profile|customer|name")
_TITLE = re.compile(r"title|headline|summary")
_DATE = re.compile(r"(?=.*\b(?:19|20)\d\d\b).{6,60}|\d\d?[./-]\d\d?[./-]\d\d")
_SHORTEST_TEXT = 12


def shown_reviews(context: Context) -> tuple[Review, ...]:
    """Of the groups of like elements that the markup calls reviews, the one in which most have words and a rating."""
    tree, groups = context.tree, defaultdict[int, dict[int, None]](dict)
    for node in tree.select(_REVIEW_SELECTOR):
        for block in (node, *(child for child in tree.children(node) if tree.tag[child] in ("li", "article"))):
            if tree.text_length(block) > _SHORTEST_TEXT and not tree.find("textarea", block):
                groups[tree.path[block]][block] = None
    best: list[Review] = []
    for blocks in sorted(groups.values(), key=len, reverse=True)[:20]:
        if len(blocks) > len(best):
            reviews = [review for block in blocks if (review := _review(context, block))]
            best = max(best, reviews, key=len)
    return tuple(dict.fromkeys(best))


def _review(context: Context, block: int) -> Review | None:
    tree = context.tree
    texts = card_texts(context, Card.of(tree, block))[:30]
    scores = {text.text: rating for text in texts if len(text.text) < 40 and (rating := rating_in(text.text))}
    stars = next((float(text.text.count("★")) for text in texts if "★" in text.text), None)
    rating = next(iter(scores.values()), None) or drawn_rating(context, context.rating_nodes(block, tree.end[block]))
    worded = [text for text in texts if text.text not in scores and "★" not in text.text]
    body = max(worded, key=lambda text: len(text.text), default=None)
    if not body or len(body.text) < _SHORTEST_TEXT or len(scores) > 1:
        return None
    others = [text for text in worded if text is not body and len(text.text) < 100]
    date = next((text for text in others if tree.tag[text.holder] == "time" or _DATE.fullmatch(text.text)), None)
    author = _marked(context, others, _AUTHOR)
    if not (rating or stars) or not (date or author):
        return None
    headings = (text for text in others if tree.facts[text.holder] & facts.HEADING and text.text != author)
    title = _marked(context, others, _TITLE) or next((text.text for text in headings), None)
    return Review(body.text, title, author, rating or stars, date.text if date else None)


def _marked(context: Context, texts: list[Text], pattern: re.Pattern[str]) -> str | None:
    for text in texts:
        if pattern.search(context.markup(text.holder) or context.markup(context.tree.parent[text.holder])):
            return text.text
    return None
