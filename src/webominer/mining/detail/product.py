"""Reading the item of a page from what is visible and what is declared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webominer.document import facts
from webominer.mining.detail.address import id_in_address, number_in_address
from webominer.mining.detail.confidence import confidence, price_doubts
from webominer.mining.detail.options import option_groups
from webominer.mining.detail.price import BEFORE_TITLE, ShownPrice, shown_price
from webominer.mining.detail.reviews import shown_reviews
from webominer.mining.detail.stated_variants import stated_variants
from webominer.mining.detail.stock import read_stock
from webominer.mining.detail.subject import Subject
from webominer.mining.detail.variants import low_end, with_variants
from webominer.mining.embedded import Markup, Variant, fill_gaps, stated_item
from webominer.mining.evidence import Evidence, overlap, words
from webominer.mining.products import Card, Context
from webominer.mining.products.pricing import Pricing
from webominer.mining.products.texts import Text, card_texts
from webominer.mining.products.traits import text_traits
from webominer.model import Product, Review
from webominer.vocabulary.currencies import SIGNS

# Within this many characters before and after the title, stock, seller and rating are the item's.
_TRAITS_BEFORE, _TRAITS_AFTER = 400, 4000


@dataclass(frozen=True, slots=True)
class Detail:
    """`shown` is how the visible price was chosen, and `doubts` is the evidence behind the product's confidence."""

    product: Product
    variants: tuple[Product, ...]
    reviews: tuple[Review, ...]
    shown: ShownPrice
    doubts: Evidence


def read_detail(context: Context, subject: Subject, markup: Markup, kind_odds: float) -> Detail:
    """Visible price and code, else the schema.org product, else OpenGraph, else framework state, else other text.

    `kind_odds` are the log odds that the page is an item's.
    """
    tree, declared = context.tree, subject.declared
    groups, texts = option_groups(context, subject), _texts(context, subject)
    distances = [(text, tree.text_length(subject.start, text.holder)) for text in texts]
    near = [text for text, distance in distances if -_TRAITS_BEFORE < distance < _TRAITS_AFTER]
    in_reach = [text for text, distance in distances if -BEFORE_TITLE < distance < _TRAITS_AFTER]
    stock = read_stock(context, subject, in_reach, groups)
    embedded, offers = _embedded(subject, markup), declared.offers if declared else ()
    prices = {offer.price for offer in (embedded, *offers) if offer.price}
    stated = stated_variants(context, subject, groups, prices)
    if not embedded.price:
        embedded = fill_gaps(embedded, _in_state(context, subject, stated))
    in_state = [variant.offer for variant in stated[0]] if stated else []
    prices |= {offer.price for offer in (embedded, *in_state) if offer.price}
    shown = shown_price(context, subject, groups, stock, prices)
    embedded = _on_shown_terms(embedded, offers, shown.pricing)
    item = _item(context, subject, _priced(subject.name, shown.pricing, embedded), embedded, texts, near)
    doubts = price_doubts(item.price, shown, prices, kind_odds)
    availability = stock.availability(embedded.availability, is_priced=bool(item.price))
    item = replace(item, availability=availability, confidence=confidence(doubts))
    item, variants = with_variants(context, subject, item, stated, groups, can_be_bought=stock.has_button)
    return Detail(item, variants, (declared.reviews if declared else ()) or shown_reviews(context), shown, doubts)


def _embedded(subject: Subject, markup: Markup) -> Product:
    product = subject.declared.product if subject.declared else Product("")
    twins = [other.product for other in markup.products if other.product.name == product.name and not other.listed]
    for other in filter(None, [*twins, markup.open_graph]):
        product = fill_gaps(product, other)
    return product


def _in_state(context: Context, subject: Subject, stated: Sequence[Sequence[Variant]]) -> Product:
    """The item as a framework's state has it: as its cheapest variant, or as a product of its name or number."""
    if stated and (cheapest := low_end(stated[0], None)):
        return replace(cheapest.offer, name="", url=None)
    number = number_in_address(context.document.url)
    return stated_item(context.document, context.money, subject.name, number) or Product("")


def _on_shown_terms(embedded: Product, offers: Sequence[Product], pricing: Pricing) -> Product:
    """Of several declared offers, the one whose price is shown gives the stock, the condition and the codes."""
    price = pricing.price.value if pricing.price else None
    shown = next((offer for offer in offers if price and offer.price == price != embedded.price), None)
    if not shown:
        return embedded
    described = replace(embedded, availability=None, seller=None, shipping=None)
    return fill_gaps(replace(shown, name=embedded.name, variant=None), described)


def _priced(name: str, pricing: Pricing, embedded: Product) -> Product:
    """The item with the price that it shows. The markup says which dollar, and what the page leaves unsaid."""
    if not (price := pricing.price):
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


def _texts(context: Context, subject: Subject) -> list[Text]:
    tree = context.tree
    texts = card_texts(context, Card.over(*subject.spans)) if subject.spans else []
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
