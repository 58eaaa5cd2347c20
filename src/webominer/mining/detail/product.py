"""Reading the product of a detail page from what is visible and what is declared."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from webominer.document import NONE, facts
from webominer.mining.detail.reviews import shown_reviews
from webominer.mining.detail.subject import Subject
from webominer.mining.detail.variants import shown_variants
from webominer.mining.embedded import Markup, fill_gaps, state_lists
from webominer.mining.evidence import overlap, words
from webominer.mining.products import Card, Context
from webominer.mining.products.amounts import Amount, card_amounts
from webominer.mining.products.pricing import Pricing, choose_prices
from webominer.mining.products.texts import Text, card_texts
from webominer.mining.products.traits import BUY, IN_STOCK, is_disabled, says_sold_out, text_traits
from webominer.model import Availability, Product, Review

# The offer stands within this many characters of text before and after the title.
_BEFORE_TITLE, _AFTER_TITLE = 400, 4000
_HALF_NEAR = 300  # characters from the title at which an amount counts as half near
_ID_IN_ADDRESS = re.compile(r"(?:[/_-]p?|id=)(\d{6,14})(?:\.html?|/)?$")


@dataclass(frozen=True, slots=True)
class Detail:
    product: Product
    variants: tuple[Product, ...]
    reviews: tuple[Review, ...]
    pricing: Pricing


def read_detail(context: Context, subject: Subject, markup: Markup) -> Detail:
    """Visible price and code, else the schema.org product, else OpenGraph, else framework state, else other text."""
    document = context.document
    title = subject.title if subject.title != NONE else document.zones.body_start
    embedded = _embedded(context, subject, markup)
    pricing = _pricing(context, subject, title, embedded)
    texts = _texts(context, subject)
    near = [text for text in texts if -_BEFORE_TITLE < context.tree.text_length(title, text.holder) < _AFTER_TITLE]
    codes, traits = text_traits(context, texts), text_traits(context, near[:80])
    shown = Product(
        name=subject.name,
        url=document.url or document.absolute(document.head_link("canonical")),
        sku=embedded.sku
        if embedded.sku and " " not in embedded.sku and embedded.sku in document.flow.string
        else codes.get("sku"),
    )
    # With the declared price nowhere in sight, an amount that nothing marks as the price is likelier another product's.
    is_sure = pricing.price and not pricing.is_doubtful and (not embedded.price or _is_marked(pricing.price))
    if (price := pricing.price) and (is_sure or not embedded.price or price.value == embedded.price):
        currency = embedded.currency if price.value == embedded.price and len(price.mark.sign) < 2 else None
        shown = replace(shown, price=price.value, regular_price=pricing.regular, currency=currency or price.currency)
    guessed = Product(
        name="",
        image=document.absolute(document.meta.get("og:image", "")) or _photo(context, subject, title),
        description=document.meta.get("og:description") or document.meta.get("description"),
        **{field: codes.get(field) for field in ("mpn", "gtin", "brand")},
        **{field: traits.get(field) for field in ("rating", "review_count", "seller", "condition")},
    )
    product = fill_gaps(fill_gaps(shown, embedded), guessed)
    product = replace(
        product,
        sku=product.sku or _id_in_address(context),
        availability=_availability(context, near, title, embedded.availability, is_priced=bool(product.price)),
        confidence=_confidence(product, pricing, embedded),
    )
    declared = subject.declared
    variants = (declared.variants if declared else ()) or shown_variants(context, subject, product)
    return Detail(product, variants, (declared.reviews if declared else ()) or shown_reviews(context), pricing)


def _is_marked(amount: Amount) -> bool:
    if "before the title" in amount.evidence:
        return False
    return amount.evidence["near the title"] > (0.45 if "marked as a price" in amount.evidence else 0.9)


def _embedded(context: Context, subject: Subject, markup: Markup) -> Product:
    product = subject.declared.product if subject.declared else Product("")
    twins = [other.product for other in markup.products if other.product.name == product.name and not other.listed]
    for other in filter(None, [*twins, markup.open_graph]):
        product = fill_gaps(product, other)
    if not product.price:
        name = words(subject.name)
        stated = (other for found in state_lists(context.document, context.money) for other in found.products)
        product = fill_gaps(product, next((p for p in stated if overlap(words(p.name), name) > 0.9), product))
    return product


def _pricing(context: Context, subject: Subject, title: int, embedded: Product) -> Pricing:
    tree, spans = context.tree, []
    for start, stop in subject.spans:
        marks = [context.marks[at] for at in context.mark_range(start, stop)]
        near = [mark for mark in marks if -_BEFORE_TITLE < tree.text_length(title, mark.first) < _AFTER_TITLE]
        if near:
            before = marks.index(near[0])
            spans.append((marks[before - 1].last + 1 if before else start, stop))
    if not spans:
        return Pricing()
    card = Card(tuple(spans))
    amounts = []
    for amount in card_amounts(context, card):
        distance = tree.text_length(title, amount.mark.first)
        if distance < _AFTER_TITLE:
            amount.evidence["near the title"] = 1 / (1 + max(distance, -3 * distance) / _HALF_NEAR)
            if distance < 0:
                amount.evidence["before the title"] = 1
            if amount.value == embedded.price:
                amount.evidence["declared in the markup"] = 1
            amounts.append(amount)
    return choose_prices(context, [card], [amounts])[0]


def _texts(context: Context, subject: Subject) -> list[Text]:
    tree = context.tree
    texts = card_texts(context, Card(subject.spans)) if subject.spans else []
    return [text for text in texts if not tree.facts[text.holder] & facts.NAV and tree.tag[text.holder] != "option"]


def _photo(context: Context, subject: Subject, title: int) -> str | None:
    """The picture described most like the product, else the nearest to its title."""
    tree, name = context.tree, words(subject.name)
    pictures = [node for node in subject.nodes(tree.find("img")) if context.document.image(node)]
    best = max(
        pictures,
        key=lambda node: (round(overlap(words(tree.attr(node, "alt")), name)), -abs(node - title)),
        default=None,
    )
    return None if best is None else context.document.image(best)


def _id_in_address(context: Context) -> str | None:
    """Many shops show no code but end the address with it, and post it back when the product is bought."""
    parts = urlsplit(context.document.url or "")
    found = _ID_IN_ADDRESS.search(parts.path) or _ID_IN_ADDRESS.search(parts.query)
    return found[1] if found and re.search(f"[\"'=:(] ?{found[1]}[\"'&,)]", context.document.html) else None


def _availability(
    context: Context, near: list[Text], title: int, declared: Availability | None, *, is_priced: bool
) -> Availability | None:
    """The first word on stock after the title, else the markup, else a buy button or a price: an offer to sell."""
    has_button = False
    for text in near:
        lower = text.text.lower()
        if text.holder < title or len(lower) > 60 or context.is_hidden(text.holder):
            continue
        # After a working buy button, or against the markup, "sold out" is about some other size or store.
        if says_sold_out(lower) and not has_button and (declared != "InStock" or not _is_offered(near)):
            return "OutOfStock"
        if IN_STOCK.starts(lower) and not declared:
            return "InStock"
        if BUY.is_all(lower):
            has_button |= not is_disabled(context, text)
    return declared or ("InStock" if is_priced or has_button else None)


def _is_offered(texts: list[Text]) -> bool:
    short = (text.text.lower() for text in texts if len(text.text) < 40)
    return any(BUY.is_all(text) or IN_STOCK.starts(text) for text in short)


def _confidence(product: Product, pricing: Pricing, embedded: Product) -> float:
    if not product.price:
        return 0.6
    if not pricing.price or pricing.price.value != product.price:
        return 0.85  # declared, but not seen
    if embedded.price == product.price:
        return 0.99
    return 0.5 if pricing.is_doubtful else round(min(0.65 + pricing.margin / 12, 0.95) - 0.1 * bool(embedded.price), 3)
