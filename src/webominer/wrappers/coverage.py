"""Whether a wrapper's cards are all that a page's listing has, so that the search for products can be skipped."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

from webominer.document import facts
from webominer.mining.findings import Findings
from webominer.mining.products import Context, Span
from webominer.wrappers.offers import card_spans, read_listing
from webominer.wrappers.reading import Extraction, read_list
from webominer.wrappers.wrapper import Wrapper

_NEVER_LISTED = facts.NAV | facts.FOOTER | facts.DIALOG | facts.CONTROL


def covers(wrapper: Wrapper, context: Context, reading: Extraction) -> bool:
    """Whether every amount on the page is in one of the wrapper's cards, or in a place known to hold none."""
    if wrapper.irregular:
        return False
    if wrapper.kind != "products" and 2 * sum(bool(context.mark_range(*span)) for span in reading.spans) > len(
        reading.spans
    ):
        return False  # it may have been learned from a page with too few cards to pass for a shop's
    return _places_outside(context, card_spans(context, reading)) <= (wrapper.elsewhere or frozenset())


def with_coverage(wrapper: Wrapper, context: Context, findings: Findings) -> Wrapper:
    """The wrapper, knowing where this page has other amounts, and whether it reads what mining does."""
    mined = findings.listing.main if findings.source == "listing" else ()
    own = read_listing(context, read_list(wrapper, context.document)).main if wrapper.kind == "products" else ()
    offers = [[(one.product.name, one.product.price, one.product.url) for one in cards] for cards in (own, mined)]
    elsewhere = _places_outside(context, sorted(span for one in mined for span in one.card.spans))
    # Where a carousel is built just like the list, an amount there could as well be one more card's.
    elsewhere -= set(_places(context, [one.pricing.price.mark.first for one in mined if one.pricing.price]))
    return replace(wrapper, elsewhere=frozenset(elsewhere), irregular=offers[0] != offers[1])


def _places_outside(context: Context, spans: Sequence[Span]) -> set[str]:
    inside = {at for span in spans for at in context.mark_range(*span)}
    nodes = (mark.first for at, mark in enumerate(context.marks) if at not in inside)
    return set(_places(context, [node for node in nodes if not context.tree.facts[node] & _NEVER_LISTED]))


def _places(context: Context, nodes: Sequence[int]) -> list[str]:
    """A place is a checksum of the tags from the root down, which outlast a change of class names."""
    tree = context.tree
    paths = (
        " ".join(tree.tag[above] for above in tree.ancestors(node))
        for node in {tree.path[n]: n for n in nodes}.values()
    )
    return [f"{crc32(path.encode(errors='replace')):08x}" for path in paths]
