"""Why the miner read a page as it did, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from webominer.document import Tree
from webominer.mining import support
from webominer.mining.detail import KIND
from webominer.mining.evidence import Evidence, reasons, weigh
from webominer.mining.findings import Findings, find_products
from webominer.mining.products import CardReading, Context, confidence, links, names, photos, pricing
from webominer.mining.products.amounts import Amount
from webominer.mining.products.listing import Shelf

_MOST_SHELVES = 8
_MOST_REASONS = 5
_VERDICTS = {
    "listing": "The page is a product list.",
    "detail": "The page is about one product.",
    "embedded": "The page shows no listing, but its embedded data has one.",
    None: "The page is neither a product list nor about one product.",
}


def explain(context: Context) -> list[str]:
    """Lines for a person. A number after a reason is what it added to the score."""
    findings = find_products(context)
    money = context.money
    lines = [
        _VERDICTS[findings.source],
        f"Prices spotted: {len(context.marks)}. Decimal mark: {money.decimal_mark!r}. "
        f"Likeliest currency: {money.currency('') or 'unknown'}.",
        *_kind(findings),
        *_regions(context.tree, findings.listing.shelves),
    ]
    if findings.detail:
        lines += ["", "Amounts near the title", *_amounts(findings.detail.shown.pricing)]
    elif findings.listing.main:
        lines += _columns(context.tree, findings.listing.main)
    return lines


def _because(evidence: Evidence, weights: Mapping[str, float]) -> str:
    parts = [f"{name} {weight:+.1f}" for name, weight in reasons(evidence, weights) if name != "base"]
    return ", ".join(parts[:_MOST_REASONS]) or "no evidence"


def _kind(findings: Findings) -> Iterator[str]:
    yield ""
    yield "Page kind (a score above 0 means yes)"
    for question, evidence, weights in (
        ("one product", findings.kind, KIND),
        ("a product list", findings.support and findings.support.evidence, support.WEIGHTS),
    ):
        if evidence:
            yield f"  {question}: {weigh(evidence, weights):+.1f} ({_because(evidence, weights)})"


def _element(tree: Tree, node: int) -> str:
    return ".".join([tree.tag[node], *tree.classes[node].split()[:2]])


def _regions(tree: Tree, shelves: Sequence[Shelf]) -> Iterator[str]:
    if shelves:
        yield ""
        yield "Regions (worth: cards with a name, link and photo of their own, less for each doubt)"
    for shelf in sorted(shelves, key=lambda shelf: (not shelf.is_main, -shelf.worth))[:_MOST_SHELVES]:
        doubts = ", ".join(shelf.doubts) or ("no doubts" if shelf.is_main else "another template")
        place = f"{_element(tree, shelf.cards[0].start)} in {_element(tree, shelf.holder)}"
        role = "main " if shelf.is_main else "aside"
        yield f"  {role} {len(shelf.cards)} × {place}: worth {shelf.worth:.1f}, {doubts}"


def _columns(tree: Tree, readings: Sequence[CardReading]) -> Iterator[str]:
    """Where each field stands, with the reasons in the card that has the most amounts."""
    sample = max(readings, key=lambda reading: len(reading.pricing.amounts))
    yield ""
    yield f"Columns, with the reasons in {sample.product.name[:60]!r}"
    chosen = {
        "name": (sample.naming.name, names.WEIGHTS),
        "price": (sample.pricing.price, pricing.WEIGHTS),
        "url": (sample.link, links.WEIGHTS),
        "image": (sample.photo, photos.WEIGHTS),
    }
    for field, (choice, weights) in chosen.items():
        nodes = [reading.nodes[field] for reading in readings if field in reading.nodes]
        places = Counter(_element(tree, tree.parent[node] if tree.value[node] else node) for node in nodes)
        for place, count in places.most_common(1):
            why = _because(choice.evidence, weights) if choice else "not in this card"
            yield f"  {field}: {place} in {count} of {len(readings)} cards ({why})"
    yield ""
    yield "Amounts in that card"
    yield from _amounts(sample.pricing)
    if sample.doubts:
        yield f"  confidence: {confidence.confidence(sample.doubts)} ({_because(sample.doubts, confidence.WEIGHTS)})"


def _amounts(priced: pricing.Pricing) -> Iterator[str]:
    def role(amount: Amount) -> str:
        is_regular = amount.mark.first == priced.regular_node and amount.value == priced.regular
        return "price" if amount is priced.price else "regular price" if is_regular else "passed over"

    for amount in priced.amounts[:12]:
        yield f"  {amount.value} {amount.currency or ''}: {role(amount)} ({_because(amount.evidence, pricing.WEIGHTS)})"
