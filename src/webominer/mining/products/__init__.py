"""Products: finding the regions of cards, and reading each card's fields."""

from webominer.mining.products.cards import Card, Span
from webominer.mining.products.context import Context
from webominer.mining.products.listing import Listing, find_listing
from webominer.mining.products.reading import CardReading, read_cards

__all__ = ["Card", "CardReading", "Context", "Listing", "Span", "find_listing", "read_cards"]
