"""Whether a page is about one item. What it is about decides that, and not how many cards it has."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from math import sqrt
from urllib.parse import unquote, urlsplit

from webominer.document import NONE, facts
from webominer.document.tree import within
from webominer.mining.detail.stock import says_gone
from webominer.mining.detail.subject import Subject, is_in_a_teaser, leads_elsewhere
from webominer.mining.detail.weights import KIND
from webominer.mining.embedded import Markup
from webominer.mining.evidence import Evidence, held, overlap, weigh, words
from webominer.mining.phrases import Phrases
from webominer.mining.products import Context, Listing
from webominer.mining.products.context import TAG_LABEL
from webominer.mining.products.listing import PROMOTIONAL
from webominer.mining.products.traits import BUY, IN_STOCK, labelled
from webominer.vocabulary import item_words, site_sections

_SECTIONS = Phrases(item_words.SECTIONS)
_SEARCH, _NUMBERED_ADDRESS = Phrases(item_words.SEARCH_TITLES), re.compile(r"[/_-]p?\d{5,}(?:\.html?|/)?\?")
_ITEM_ADDRESS, _LIST_ADDRESS = re.compile(item_words.ITEM_ADDRESS), re.compile(item_words.LIST_ADDRESS)
_CART_MARKUP, _QUANTITY_FIELD = re.compile(item_words.CART_MARKUP), re.compile(item_words.QUANTITY_MARKUP)
_PRICE_OR_STOCK = frozenset(
    ("a price tag of its own near the title", "the declared product has an offer", "says in stock", "says sold out")
)
_WAY_TO_BUY = frozenset(
    ("a buy button", "a form for the cart", "the declared product has an offer", "says in stock", "says sold out")
)
_FILTER_MARKUP = re.compile(item_words.FILTER_MARKUP)
_HALF_NEAR = 600  # characters of text from the title at which a thing counts as half near
_REACH = 6000  # characters of text from the title to the last thing that can be part of its offer
_SHORT_TEXT = 60  # characters: a button, a label or a code
_FULL_GRID = 16
_MANY_FILTERS = 15
_LONG_NAME = 6  # words
_ARTICLE_PROSE = 4000  # characters
# Under this score from its outline, no page's texts and controls made it an item's, so they are not read.
_HOPELESS = -7.0


def kind_evidence(context: Context, subject: Subject, listing: Listing, markup: Markup) -> Evidence:
    """With the weights of `KIND`, the log odds that the page is an item's."""
    evidence = outline_evidence(context, subject, listing, markup)
    if subject.name and weigh(evidence, KIND) > _HOPELESS:
        evidence |= offer_evidence(context, subject, listing)
    return with_absence(evidence)


def with_absence(evidence: Evidence) -> Evidence:
    """The evidence, with what it lacks of an offer."""
    lacks = {
        "no price or stock": _PRICE_OR_STOCK.isdisjoint(evidence),
        "no way to buy": _WAY_TO_BUY.isdisjoint(evidence),
    }
    return evidence | held(lacks)


def outline_evidence(context: Context, subject: Subject, listing: Listing, markup: Markup) -> Evidence:
    """What is quick to see: declared data, the title, the address, and where prices and cards stand."""
    if not subject.name:
        return {"base": 1, "no name": 1}
    tags = _own_price_tags(context, subject)
    first_card = min(
        (shelf.cards[0].start for shelf in subject.shelves if shelf.cards[0].start > subject.start),
        default=len(context.tree),
    )
    return held(
        {
            "base": 1,
            "a price tag of its own near the title": max((_nearness(context, subject, tag) for tag in tags), default=0),
            "a price tag of its own before any card": any(tag < first_card for tag in tags),
            **_declared(subject, listing, markup),
            **_title(context, subject, listing),
            **_cards(context, subject, listing, tags),
        }
    )


def _nearness(context: Context, subject: Subject, node: int) -> float:
    distance = context.tree.text_length(subject.start, node)
    return 1 / (1 + max(distance, -2 * distance) / _HALF_NEAR)


def _own_price_tags(context: Context, subject: Subject) -> list[int]:
    """The first few prices near the title that stand by themselves: not in a sentence, a teaser or a filter."""
    tree, tags = context.tree, list[int]()
    for mark in (context.marks[at] for span in subject.spans for at in context.mark_range(*span)):
        distance, holder = tree.text_length(subject.start, mark.first), tree.parent[mark.first]
        if distance > _REACH or len(tags) > 5:
            break
        if distance < -_HALF_NEAR or context.beside(mark) > TAG_LABEL or not mark.digits.strip("0.,"):
            continue
        if not _is_in_a_menu(context, subject, holder) and not is_in_a_teaser(context, subject, mark.first):
            tags.append(mark.first)
    return tags


def _is_in_a_menu(context: Context, subject: Subject, holder: int) -> bool:
    """Whether an amount is part of a link, a list box or a filter."""
    tree = context.tree
    if tree.facts[holder] & (facts.NAV | facts.DIALOG) or tree.anchor[holder] != NONE or tree.tag[holder] == "option":
        return True
    for box in islice((holder, *tree.ancestors(holder)), 3):
        if box <= subject.start < tree.end[box] or tree.text_length(box) > _HALF_NEAR:
            break
        fields = {tree.attr(field, "type") for field in tree.find("input", box)}
        if fields & {"checkbox", "range"} or _FILTER_MARKUP.search(context.markup(box)):
            return "radio" not in fields
    return False


def _declared(subject: Subject, listing: Listing, markup: Markup) -> dict[str, object]:
    declared = subject.declared
    offers = [product for product in (declared and declared.product, markup.open_graph) if product]
    others = (reading.product.name for reading in listing.main if not reading.card.holds(subject.title))
    return {
        "one product is declared": declared,
        "the declared product has an offer": any(product.price or product.availability for product in offers),
        "the declared product has a code": any(product.sku or product.gtin or product.mpn for product in offers),
        "OpenGraph calls it a product": markup.open_graph,
        "the declared product is one of the cards": declared
        and len(listing.main) > 2
        and declared.product.name in others,
        "declared as a list": markup.is_list,
        "declared as an article": markup.is_article,
    }


def _title(context: Context, subject: Subject, listing: Listing) -> dict[str, object]:
    tree, document, name, title = context.tree, context.document, words(subject.name), subject.title
    address = urlsplit(document.url or document.base_url)
    place = unquote(f"{address.path}?{address.query}").lower()
    letters = "".join(filter(str.isalnum, subject.name.lower()))
    is_logo = title != NONE and document.zones.of(title) == "header" and tree.find("a", title)
    is_site = subject.name == document.meta.get("og:site_name") or (len(letters) > 3 and letters in address.netloc)
    own = next((reading for reading in listing.main if reading.card.holds(title)), None)
    is_linked = own and own.link and own.link.url != document.url and max(tree.anchor[title : tree.end[title]]) != NONE
    are_titled = len(listing.main) > 2 and all(reading.card.find(tree, tree.tag[title]) for reading in listing.main[:4])
    return {
        "the title is a card's name": own and (is_linked or are_titled),
        "the title is the site's name": is_logo or is_site,
        "a long title": min(max(len(name), len(letters) // 6) - 1, _LONG_NAME) / _LONG_NAME,
        "a number in the title": any(map(str.isdigit, subject.name)),
        "the title is that of a search": _SEARCH.search(subject.name.lower()),
        "the cards' names repeat the title": _echo(subject, listing),
        "the address is like an item's": _ITEM_ADDRESS.search(place),
        "the address ends in a number": _NUMBERED_ADDRESS.search(place),
        "the address is like an article's": not site_sections.EDITORIAL.isdisjoint(place.split("/")[:-1]),
        "the address is like a list's": _LIST_ADDRESS.search(place) and not _ITEM_ADDRESS.search(place),
    }


def _echo(subject: Subject, listing: Listing) -> float:
    """The share of cards whose names have all the title's words, as those under "Desk lamps" do."""
    stems = [word[:-1] for word in words(subject.name) if len(word) > 3]
    names = [
        reading.product.name.lower() for reading in listing.main[:_FULL_GRID] if not reading.card.holds(subject.title)
    ]
    if not names or not 0 < len(stems) < _LONG_NAME - 2:
        return 0.0
    return sum(all(stem in name for stem in stems) for name in names) / len(names)


def _cards(context: Context, subject: Subject, listing: Listing, tags: Sequence[int]) -> dict[str, object]:
    """Evidence from the shelves. Most counts only for cards that come before any price of the title's own."""
    plain = [shelf for shelf in subject.shelves if not shelf.doubts.keys() & PROMOTIONAL and shelf.is_main]
    lead = min(plain, key=lambda shelf: shelf.cards[0], default=None)
    tests: dict[str, object] = {"a shelf of related products": len(plain) < len(subject.shelves)}
    tests["a full grid"] = any(len(shelf.cards) > _FULL_GRID and not shelf.doubts for shelf in plain)
    tests["a next page"] = lead and context.document.head_link("next")
    if lead and not any(subject.start < tag < lead.cards[0].start for tag in tags):
        tests |= {
            "a grid follows the title": not _has_heading_between(context, subject.title, lead.cards[0].start),
            "a grid has no price before it": min(sum(len(shelf.cards) for shelf in plain) / _FULL_GRID, 1.0),
            "a short list counts its results": len(listing.main) < _FULL_GRID
            and any(leads_elsewhere(context, one, len(listing.main)) for one in listing.main[:2])
            and context.counts_results,
        }
    return tests


def _has_heading_between(context: Context, title: int, card: int) -> bool:
    tree = context.tree
    start = tree.end[title] if title != NONE else card
    return any(tree.facts[node] & facts.HEADING for node in within(tree.texts, max(start, card - 40), card)[-3:])


def offer_evidence(context: Context, subject: Subject, listing: Listing) -> Evidence:
    """What the texts, controls and pictures outside the cards add."""
    tree = context.tree

    def near(nodes: list[int]) -> list[int]:
        return [node for node in subject.nodes(nodes) if -_HALF_NEAR < tree.text_length(subject.start, node) < _REACH]

    def nearest(nodes: list[int]) -> float:
        own = (node for node in nodes[:8] if not is_in_a_teaser(context, subject, node))
        return sqrt(max((_nearness(context, subject, node) for node in own), default=0))

    texts = [n for n in subject.nodes(tree.texts) if len(tree.value[n]) < _SHORT_TEXT and not tree.facts[n] & facts.NAV]
    lines = {node: tree.value[node].lower() for node in near(texts)}
    fields = near(sorted(tree.find("input") + tree.find("select") + tree.find("button") + tree.find("form")))[:300]
    names = {node: " ".join(tree.attr_values(node, ("name", "id", "class", "action"))).lower() for node in fields}
    labels = {node: " ".join(tree.attr_values(node, ("alt", "value"))[:1]).lower() for node in fields}
    buttons = sorted(node for node, text in (lines | labels).items() if len(text) > 1 and BUY.is_all(text))
    pairs = (labelled(tree.value[node], tree.value[after]) for node, after in pairwise(texts[:1500]))
    # A link or a label that says "in stock" is a filter.
    statements = [
        node
        for node in lines
        if tree.anchor[node] == NONE
        and "label" not in (tree.tag[tree.parent[node]], tree.tag[tree.parent[tree.parent[node]]])
    ]
    prose = sum(size for node in subject.nodes(tree.texts) if (size := len(tree.value[node])) > 3 * _SHORT_TEXT)
    return held(
        {
            "a buy button": nearest(buttons),
            "many buy buttons": len(buttons) > 5,
            "a form for the cart": nearest([node for node in fields if _CART_MARKUP.search(names[node])]),
            "a quantity field": nearest([node for node in fields if _QUANTITY_FIELD.search(names[node])]),
            "a product code": any(pair and pair[0] in ("sku", "mpn", "gtin") for pair in pairs),
            "says in stock": nearest([node for node in statements if IN_STOCK.starts(lines[node])]),
            "says sold out": nearest([n for n in statements if says_gone(lines[n])]),
            "a section that describes an item": any(
                _SECTIONS.is_all(tree.value[node].lower()) for node in texts[:1500]
            ),
            "a choice of sort order": len(listing.main) > 1 and context.can_be_sorted,
            "many filters": min(sum(tree.attr(node, "type") == "checkbox" for node in fields) / _MANY_FILTERS, 1.0),
            "long running text": min(prose / _ARTICLE_PROSE, 1.0),
            **_pictures(context, subject),
        }
    )


def _pictures(context: Context, subject: Subject) -> dict[str, object]:
    tree, name = context.tree, words(subject.name)
    pictures = [
        node for node in subject.nodes(tree.find("img")) if abs(tree.text_length(subject.start, node)) < _REACH
    ][:80]
    described = [node for node in pictures if overlap(words(tree.attr(node, "alt")), name) > 0.7]
    own = [node for node in described[:4] if not is_in_a_teaser(context, subject, node)]
    return {"a picture of what the title names": own, "several pictures of it": len(own) > 1}
