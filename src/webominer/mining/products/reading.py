"""Reading a region's cards as products."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webominer.document import NONE
from webominer.mining.evidence import Evidence
from webominer.mining.products.cards import Card
from webominer.mining.products.confidence import card_doubts, confidence, usual_price
from webominer.mining.products.context import Context
from webominer.mining.products.links import CardLink, link_cards, own_link
from webominer.mining.products.names import Naming, name_cards
from webominer.mining.products.photos import Photo, photo_cards
from webominer.mining.products.pricing import Pricing, price_cards
from webominer.mining.products.stock import availability, stock_signs
from webominer.mining.products.traits import card_traits
from webominer.model import Product


@dataclass(frozen=True, slots=True)
class CardReading:
    """A product, with where it stands and how each main field was chosen."""

    product: Product
    card: Card
    naming: Naming
    pricing: Pricing
    link: CardLink | None
    photo: Photo | None
    doubts: Evidence  # what its confidence rests on
    has_options: bool  # it shows a range, "from" or a choice of options, so its item has several prices or variants

    @property
    def has_price_tag(self) -> bool:
        return bool(self.pricing.price and self.pricing.price.is_tag)

    @property
    def nodes(self) -> Mapping[str, int]:
        """The node behind each main field that the card has."""
        name, price = self.naming.name, self.pricing.price
        found = {
            "name": name.holder if name else None,
            "price": price.mark.first if price else None,
            "regular_price": self.pricing.regular_node,
            "url": self.link.anchors[0] if self.link else None,
            "image": self.photo.node if self.photo and self.photo.url else None,
        }
        return {field: node for field, node in found.items() if node is not None}


def read_cards(context: Context, cards: Sequence[Card]) -> list[CardReading]:
    """Cards in which no name is found are left out."""
    links = link_cards(context, cards)
    likeliest = [own_link(row) for row in links]
    photos = photo_cards(context, cards, likeliest)
    namings = name_cards(context, cards, links, photos)
    pricings = price_cards(context, cards, [naming.name.nodes if naming.name else () for naming in namings])
    readings = []
    traits = card_traits(context, cards, namings)
    signs = stock_signs(context, cards, namings)
    usual = usual_price(pricings)
    for at, card in enumerate(cards):
        row, link, photo, naming, pricing = links[at], likeliest[at], photos[at], namings[at], pricings[at]
        if not naming.name:
            continue
        anchor = context.tree.anchor[naming.name.nodes[0]] if naming.name.nodes else NONE
        link = next((other for other in row if anchor in other.anchors and not _is_doubtful(other)), link)
        price = pricing.price
        doubts = card_doubts(
            context.document.flow,
            card,
            naming,
            pricing,
            has_link=bool(link),
            has_photo=bool(photo),
            cards=len(cards),
            usual=usual,
        )
        has_options = "options" in signs[at] or pricing.is_range or pricing.has_rows
        product = Product(
            name=naming.name.text,
            price=price.value if price else None,
            regular_price=pricing.regular,
            currency=price.currency if price else None,
            url=(context.document.href(anchor) if anchor in link.anchors else link.url) if link else None,
            image=photo.url if photo else None,
            availability=availability(signs[at]),
            confidence=confidence(doubts),
            shipping=pricing.shipping,
            tax_included=pricing.tax_included,
            **traits[at],
        )
        readings.append(CardReading(product, card, naming, pricing, link, photo, doubts, has_options))
    return readings


def _is_doubtful(link: CardLink) -> bool:
    return "shared with other cards" in link.evidence or (link.is_action and "around a heading" not in link.evidence)
