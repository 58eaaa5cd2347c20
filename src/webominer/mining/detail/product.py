"""Reading the item of a page from what is visible and what is declared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from webominer.document import facts
from webominer.mining.detail.address import id_in_address, item_address
from webominer.mining.detail.options import OptionGroup, option_groups
from webominer.mining.detail.price import AFTER_TITLE, BEFORE_TITLE, is_plainly_the_price, shown_price
from webominer.mining.detail.reviews import shown_reviews
from webominer.mining.detail.shown_variants import linked_variants, option_variants
from webominer.mining.detail.stated_variants import stated_variants
from webominer.mining.detail.stock import Stock, read_stock
from webominer.mining.detail.subject import Subject
from webominer.mining.detail.variants import (
    address_without_variant,
    as_product,
    chosen_variant,
    joined,
    low_end,
    reconciled,
    with_stock,
)
from webominer.mining.embedded import Markup, Variant, fill_gaps, state_lists
from webominer.mining.evidence import overlap, words
from webominer.mining.products import Card, Context
from webominer.mining.products.pricing import Pricing
from webominer.mining.products.texts import Text, card_texts
from webominer.mining.products.traits import text_traits
from webominer.model import Product, Review
from webominer.vocabulary.currencies import SIGNS

_CONTRADICTED = 0.4  # the confidence in variants' prices when the page shows none of them


@dataclass(frozen=True, slots=True)
class Detail:
    product: Product
    variants: tuple[Product, ...]
    reviews: tuple[Review, ...]
    pricing: Pricing


def read_detail(context: Context, subject: Subject, markup: Markup, odds: float) -> Detail:
    """Visible price and code, else the schema.org product, else OpenGraph, else framework state, else other text."""
    tree, declared = context.tree, subject.declared
    groups = option_groups(context, subject)
    embedded = _embedded(subject, markup)
    prices = {offer.price for offer in (embedded, *(declared.offers if declared else ())) if offer.price}
    marks = (context.marks[at] for span in subject.spans for at in context.mark_range(*span))
    stated = stated_variants(context, subject, groups, prices | {context.money.read_mark(mark)[0] for mark in marks})
    if not embedded.price:
        embedded = fill_gaps(embedded, _in_state(context, subject, stated))
    prices |= {offer.price for offer in (embedded, *(v.offer for found in stated[:1] for v in found)) if offer.price}
    pricing = shown_price(context, subject, groups, prices)
    embedded = _on_shown_terms(embedded, declared.offers if declared else (), pricing)
    texts = _texts(context, subject)
    near = [text for text in texts if -BEFORE_TITLE < tree.text_length(subject.start, text.holder) < AFTER_TITLE]
    stock = read_stock(context, subject, near, groups)
    item = _item(context, subject, _priced(subject.name, pricing, embedded, prices), embedded, texts, near)
    item = replace(
        item,
        availability=stock.availability(embedded.availability, is_priced=bool(item.price)),
        confidence=_confidence(item, pricing, prices),
    )
    item, variants = _with_variants(context, subject, item, stated, groups, stock)
    return Detail(item, variants, (declared.reviews if declared else ()) or shown_reviews(context), pricing)


def _embedded(subject: Subject, markup: Markup) -> Product:
    product = subject.declared.product if subject.declared else Product("")
    twins = [other.product for other in markup.products if other.product.name == product.name and not other.listed]
    for other in filter(None, [*twins, markup.open_graph]):
        product = fill_gaps(product, other)
    return product


def _in_state(context: Context, subject: Subject, stated: Sequence[Sequence[Variant]]) -> Product:
    """The item as a framework's state has it: as its cheapest variant, or as a product of its name."""
    if stated and (cheapest := low_end(stated[0], None)):
        return replace(cheapest.offer, name="", url=None)
    name = words(subject.name)
    products = (other for found in state_lists(context.document, context.money) for other in found.products)
    return next((product for product in products if overlap(words(product.name), name) > 0.9), Product(""))


def _on_shown_terms(embedded: Product, offers: Sequence[Product], pricing: Pricing) -> Product:
    """Of several declared offers, the one whose price is shown gives the stock, the condition and the codes."""
    price = pricing.price.value if pricing.price else None
    shown = next((offer for offer in offers if price and offer.price == price != embedded.price), None)
    if not shown:
        return embedded
    described = replace(embedded, availability=None, seller=None, shipping=None)
    return fill_gaps(replace(shown, name=embedded.name, variant=None), described)


def _priced(name: str, pricing: Pricing, embedded: Product, declared: set[Decimal]) -> Product:
    """The item with the price that it shows, unless that amount is doubtful or likelier another product's."""
    price = pricing.price
    if not price or (declared and price.value not in declared and not is_plainly_the_price(pricing)):
        return Product(name)
    agrees, candidates = price.value == embedded.price, SIGNS.get(price.mark.sign, ())
    is_open = embedded.currency in candidates or (agrees and len(candidates) != 1)
    regular = pricing.regular or (embedded.regular_price if agrees else None)
    currency = embedded.currency if is_open and embedded.currency else price.currency
    is_taxed = embedded.tax_included if agrees and pricing.tax_included is None else pricing.tax_included
    return Product(name, price.value, regular, currency, shipping=pricing.shipping, tax_included=is_taxed)


def _item(
    context: Context, subject: Subject, priced: Product, embedded: Product, texts: list[Text], near: list[Text]
) -> Product:
    document = context.document
    codes, traits = text_traits(context, texts), text_traits(context, near[:80])
    is_shown = embedded.sku and " " not in embedded.sku and embedded.sku in document.flow.string
    guessed = Product(
        name="",
        image=document.absolute(document.meta.get("og:image", "")) or _photo(context, subject),
        description=document.meta.get("og:description") or document.meta.get("description"),
        sku=id_in_address(document),
        **{field: codes.get(field) for field in ("mpn", "gtin", "brand")},
        **{field: traits.get(field) for field in ("rating", "review_count", "seller", "condition")},
    )
    shown = replace(priced, sku=embedded.sku if is_shown else codes.get("sku"))
    return replace(fill_gaps(fill_gaps(shown, embedded), guessed), url=document.url)


def _with_variants(
    context: Context,
    subject: Subject,
    item: Product,
    stated: Sequence[Sequence[Variant]],
    groups: Sequence[OptionGroup],
    stock: Stock,
) -> tuple[Product, tuple[Product, ...]]:
    """The item as the variant that the address names, else the preselected one, else the low end; and all of them."""
    declared = [one for one in subject.declared.variants if one.offer.price] if subject.declared else []
    in_data = joined([*stated, declared], groups)
    variants = in_data or joined([option_variants(context, subject, groups, item)], ())
    variants = variants or linked_variants(context, subject, can_be_bought=stock.has_button)
    url = item_address(context.document, item.name, has_variants=bool(variants))
    item = replace(item, url=address_without_variant(url, variants))
    if not variants:
        return item, ()
    chosen = chosen_variant(context, subject, variants, groups)
    at = variants.index(chosen) if chosen else None
    prices = {variant.offer.price for variant in variants} - {None}
    if in_data or not prices:
        variants = reconciled(variants, chosen, item)
    is_contradicted = bool(in_data and item.price and len(prices) > 1 and item.price not in prices)
    variants = with_stock(variants, item)
    confidence = _CONTRADICTED if is_contradicted else item.confidence
    products = tuple(as_product(context, variant, replace(item, confidence=confidence)) for variant in variants)
    if at is None and not is_contradicted and (cheapest := low_end(variants, item.price)):
        at = variants.index(cheapest)
    if at is None:
        return item, products
    own = products[at]
    # An item on which nothing is chosen goes by its own code, if it has one apart from its variants'.
    is_borrowed = any(item.sku == product.sku for product in products)
    sku = (own.sku or item.sku) if chosen or is_borrowed else (item.sku or own.sku)
    stated_only = {field: getattr(own, field) or getattr(item, field) for field in ("availability", "confidence")}
    return replace(own, name=item.name, url=item.url, sku=sku, **stated_only), products


def _texts(context: Context, subject: Subject) -> list[Text]:
    tree = context.tree
    texts = card_texts(context, Card(subject.spans)) if subject.spans else []
    return [text for text in texts if not tree.facts[text.holder] & facts.NAV and tree.tag[text.holder] != "option"]


def _photo(context: Context, subject: Subject) -> str | None:
    """The picture described most like the product, else the nearest to its title."""
    tree, name = context.tree, words(subject.name)
    pictures = [node for node in subject.nodes(tree.find("img")) if context.document.image(node)]
    best = max(
        pictures,
        key=lambda node: (round(overlap(words(tree.attr(node, "alt")), name)), -abs(node - subject.start)),
        default=None,
    )
    return None if best is None else context.document.image(best)


def _confidence(product: Product, pricing: Pricing, declared: set[Decimal]) -> float:
    if not product.price:
        return 0.6
    if not pricing.price or pricing.price.value != product.price:
        return 0.85  # declared, but not seen
    if product.price in declared:
        return 0.99
    return 0.5 if pricing.is_doubtful else round(min(0.65 + pricing.margin / 12, 0.95) - 0.1 * bool(declared), 3)
