"""Which cards are the page's listing, and which are carousels, sidebars and recommendations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import urlsplit

from webominer.document import NONE, Tree, facts
from webominer.document.tree import within
from webominer.mining.evidence import Evidence, overlap
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card, template_of
from webominer.mining.products.context import Context
from webominer.mining.products.links import link_cards, own_link
from webominer.mining.products.reading import CardReading, read_cards
from webominer.mining.products.regions import Region, find_regions
from webominer.mining.products.strays import Addressing, without_strays
from webominer.vocabulary import shop_words

# Each is a factor on a shelf's worth.
DOUBTS = {
    "hidden": 0.25,
    "in a menu": 0.1,
    "in a dialog": 0.1,
    "in a sidebar": 0.15,
    "in the header or foot": 0.2,
    "marked as a carousel": 0.2,
    "marked as related": 0.4,
    "headed as a recommendation": 0.12,
}
PROMOTIONAL = {"marked as a carousel", "marked as related", "headed as a recommendation"}
# Shelves this alike in structure are parts of one listing.
_SAME_TEMPLATE = 0.6
_FULL_SHELF, _WHOLE_CARDS = 4, 0.9
_ROLE_ATTRIBUTES = ("aria-roledescription", "data-component-type", "data-section-type", "style")
_CAROUSEL = re.compile(shop_words.CAROUSEL_MARKUP)
_FRONT_PAGE = re.compile(r"(?:/[a-z]{2}(?:[-_][a-zA-Z]{2})?)?/?(?:index\.\w+)?")
_OFF_SCREEN = re.compile(r"(?:^| )(?:[a-z]+-)?(?:clipped|sr-only|visually-?hidden|offscreen)(?: |$)")
_RELATED = re.compile(shop_words.RELATED_MARKUP)
_RECOMMENDATIONS = Phrases(shop_words.RECOMMENDATIONS)


@dataclass(slots=True)
class Shelf:
    """Cards that stand together, under the node `holder`."""

    cards: list[Card]
    holder: int
    region: Region
    heading: str = ""
    doubts: Evidence = field(default_factory=dict)
    is_main: bool = False

    @property
    def worth(self) -> float:
        worth = self.region.completeness * len(self.cards)
        for doubt in self.doubts:
            worth *= DOUBTS[doubt]
        return worth


@dataclass(frozen=True, slots=True)
class Listing:
    main: Sequence[CardReading] = ()
    related: Sequence[CardReading] = ()
    shelves: Sequence[Shelf] = ()


def find_listing(context: Context) -> Listing:
    shelves = [shelf for region in find_regions(context) for shelf in _shelves(context, region)]
    if not shelves:
        return Listing()
    _choose_main(context, shelves)
    main, related = list[CardReading](), list[CardReading]()
    for region in {id(shelf.region): shelf.region for shelf in shelves}.values():
        for is_main, readings in ((True, main), (False, related)):
            own = [shelf for shelf in shelves if shelf.region is region and shelf.is_main == is_main]
            cards = [card for shelf in own for card in shelf.cards]
            if cards and (is_main or _could_be_products(region)):
                readings += read_cards(context, cards)
    main = without_strays(context, without_twins(main))
    return Listing(main, [one for one in without_twins(related) if one.has_price_tag], shelves)


def _could_be_products(region: Region) -> bool:
    return len(region.cards) > 1 and region.completeness > 0.4


def _shelves(context: Context, region: Region) -> list[Shelf]:
    """Cut a region where its cards' parents change, unless those are plain rows of one grid."""
    tree, groups = context.tree, [[region.cards[0]]]
    for previous, card in pairwise(region.cards):
        first, second = tree.parent[previous.start], tree.parent[card.start]
        is_alike = tree.tag[first] == "tr" or tree.classes[first] == tree.classes[second]
        rows = tree.parent[first] == tree.parent[second] and is_alike
        if first == second or (rows and not tree.text_length(previous.stop, max(card.start, previous.stop))):
            groups[-1].append(card)
        else:
            groups.append([card])
    shelves = []
    for cards in groups:
        holder = tree.common_ancestor(max(tree.parent[cards[0].start], 0), cards[-1].start)
        shelf = Shelf(cards, holder, region, _heading(tree, cards[0].start, holder))
        shelf.doubts = _doubts(context, shelf)
        shelves.append(shelf)
    return shelves


def _heading(tree: Tree, first: int, holder: int) -> str:
    """The few words that stand right before the shelf."""
    before = [node for node in within(tree.texts, max(first - 60, 0), first)[-4:] if len(tree.value[node]) > 3]
    for node in reversed(before):
        around = tree.common_ancestor(node, holder)
        is_close = tree.text_length(around) <= tree.text_length(holder) + 160
        is_last = node == before[-1] and not tree.facts[node] & facts.CONTROL
        if tree.anchor[node] == NONE and is_close + is_last + bool(tree.facts[node] & facts.HEADING) >= 2:
            return tree.text(tree.parent[node])[:100]
    return ""


def _doubts(context: Context, shelf: Shelf) -> Evidence:
    tree, first = context.tree, shelf.cards[0].start
    inherited = tree.facts[first]
    wrappers, node = "", shelf.holder
    # Only wrappers that hold little but this shelf describe it: a page-wide "has-sidebar" does not.
    while node > 0 and tree.tag[node] not in ("body", "main"):
        if tree.text_length(node) > 1.3 * tree.text_length(shelf.holder) + 200:
            break
        wrappers += " ".join(["", context.markup(node), *tree.attr_values(node, _ROLE_ATTRIBUTES)]).lower()
        node = tree.parent[node]
    names = context.markup(first) + wrappers
    is_recommended = _RECOMMENDATIONS.search(shelf.heading.lower())
    tests = {
        "hidden": all(tree.veil[card.start] != NONE for card in shelf.cards) or _OFF_SCREEN.search(wrappers),
        "in a menu": inherited & facts.NAV,
        "in a dialog": inherited & facts.DIALOG,
        "in a sidebar": inherited & facts.ASIDE,
        "in the header or foot": context.document.zones.of(first) != "body",
        "marked as a carousel": _CAROUSEL.search(names),
        "marked as related": _RELATED.search(names),
        "headed as a recommendation": is_recommended and shelf.heading not in map(tree.text, tree.find("h1")),
    }
    return {doubt: 1.0 for doubt, holds in tests.items() if holds}


def _choose_main(context: Context, shelves: list[Shelf]) -> None:
    """Mark the worthiest shelves of one region, those of its template or among its cards, and second templates."""
    tree = context.tree
    totals: defaultdict[object, float] = defaultdict(float)
    for shelf in shelves:
        totals[id(shelf.region), *shelf.doubts] += shelf.worth
    lead = max(shelves, key=lambda shelf: (totals[id(shelf.region), *shelf.doubts], shelf.worth))
    excused = lead.doubts.keys() | (PROMOTIONAL if _is_showcase(context, shelves, lead) else set())
    template = template_of(tree, lead.cards)
    for shelf in shelves:
        if shelf.doubts.keys() - excused or shelf.region.completeness < 0.3 * lead.region.completeness:
            continue
        likeness = overlap(template, template_of(tree, shelf.cards)) if shelf is not lead else 1
        is_complete = shelf.region.completeness >= 0.7 * lead.region.completeness
        is_fellow = shelf.region is lead.region and tree.path[shelf.holder] == tree.path[lead.holder]
        is_among = shelf.holder == lead.holder or (
            len(shelf.cards) <= 2 and lead.holder < shelf.holder < tree.end[lead.holder]
        )
        shelf.is_main = likeness >= _SAME_TEMPLATE or (
            is_complete
            and (is_among or (is_fellow and len(shelf.cards) > 2) or _is_second_template(context, shelf, lead))
        )


def _is_second_template(context: Context, shelf: Shelf, lead: Shelf) -> bool:
    """Whether a shelf that is built otherwise, under no heading of its own, leads to products as the list does."""
    if shelf.heading or len(lead.cards) < _FULL_SHELF or shelf.region.completeness < _WHOLE_CARDS:
        return False
    leading = (own_link(links) for links in link_cards(context, lead.cards[: _FULL_SHELF * 2]))
    addressing = Addressing(link.url for link in leading if link)
    own = [own_link(links) for links in link_cards(context, shelf.cards)]
    is_telling = addressing.names_a_folder or len(own) >= _FULL_SHELF
    return is_telling and all(link and addressing.fits(link.url) for link in own)


def _is_front_page(context: Context) -> bool:
    address = urlsplit(context.document.url or "")
    return bool(address.netloc and not address.query and _FRONT_PAGE.fullmatch(address.path))


def _is_showcase(context: Context, shelves: list[Shelf], lead: Shelf) -> bool:
    """Whether the page is all shelves, none of them the one list. Its carousels are then part of its listing."""
    sizes = [len(s.cards) for s in shelves if len(s.cards) >= 4 and s.doubts.keys() <= PROMOTIONAL]
    plain = [s for s in shelves if len(s.cards) >= 4 and not s.doubts]
    has_many = len(sizes) >= 4 and (len(plain) >= 3 or bool(lead.doubts))
    return 2 * len(lead.cards) < sum(sizes) and (has_many or _is_front_page(context))


def without_twins(readings: list[CardReading]) -> list[CardReading]:
    """In page order, without the copies that a page keeps for small screens or a looping carousel."""
    first: dict[tuple[object, ...], CardReading] = {}
    for reading in sorted(readings, key=lambda reading: reading.card):
        product = reading.product
        first.setdefault((product.url or product.image, product.name, product.price), reading)
    return list(first.values())
